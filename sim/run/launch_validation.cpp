#include "sim/run/launch_validation.h"

#include <fmt/core.h>

#include <bit>

#include "isa/ptx/constant.h"
#include "isa/symbols/names.h"
#include "sim/cluster_shape.h"
#include "sim/device.h"
#include "sim/hardware.h"
#include "sim/ir/loaded_module.h"
#include "sim/limits.h"

namespace warpsim::sim {
namespace {

using isa::InputError;

std::string text_of(Dim3 shape) { return fmt::format("{},{},{}", shape.x, shape.y, shape.z); }

void check_extent(std::string_view what, Dim3 shape, Dim3 largest) {
  if (shape.x == 0 || shape.y == 0 || shape.z == 0)
    throw InputError(fmt::format("the {} {} is empty", what, text_of(shape)));
  if (shape.x > largest.x || shape.y > largest.y || shape.z > largest.z) {
    throw InputError(fmt::format("the {} {} is past CUDA's limit of {}", what, text_of(shape), text_of(largest)));
  }
}

void check_block(const Launch& launch, const isa::Module& module, const isa::Function& kernel) {
  check_extent("block", launch.block, hardware::largest_block);
  if (launch.block.volume() > hardware::threads_per_block) {
    throw InputError(fmt::format("the block {} has {} threads, past CUDA's limit of {}", text_of(launch.block),
                                 launch.block.volume(), hardware::threads_per_block));
  }
  const auto shape_of = [](const std::array<std::uint32_t, 3>& sizes) { return Dim3{sizes[0], sizes[1], sizes[2]}; };
  if (kernel.required_block && shape_of(*kernel.required_block) != launch.block) {
    throw InputError(fmt::format("`{}` needs a block of {}, not {}", isa::function_name(kernel.name),
                                 text_of(shape_of(*kernel.required_block)), text_of(launch.block)),
                     {}, module.position(kernel.line));
  }
  if (kernel.largest_block && shape_of(*kernel.largest_block).volume() < launch.block.volume()) {
    throw InputError(fmt::format("`{}` allows {} threads in a block, not {}", isa::function_name(kernel.name),
                                 shape_of(*kernel.largest_block).volume(), launch.block.volume()),
                     {}, module.position(kernel.line));
  }
}

void check_options(const Options& options) {
  if (!std::has_single_bit(options.warp_size) || options.warp_size > 64) {
    throw InputError(fmt::format("a warp cannot have {} lanes", options.warp_size), "choose 1, 2, 4, 8, 16, 32 or 64");
  }
  if (options.threads > limits::threads)
    throw InputError(fmt::format("at most {} CPU threads can be used", limits::threads));
  if (options.resident_blocks == 0) throw InputError("at least one block must be resident");
}

void check_warp_size(const isa::Module& module, unsigned warp_size) {
  if (warp_size == 32) return;
  if (const std::optional<isa::Position> folded = isa::find_folded_warp_size(module)) {
    throw InputError("`WARP_SZ` in an expression or a declaration needs warps of 32 lanes",
                     "move it to a register first, and compute with that", *folded);
  }
}

}  // namespace

void validate(const Launch& launch, const Options& options) {
  const isa::Module& module = launch.module->module();
  if (launch.kernel >= module.functions.size() || !module.functions[launch.kernel].is_kernel ||
      !module.functions[launch.kernel].is_defined) {
    throw InputError("the function to launch is not a kernel that the module defines");
  }
  check_options(options);
  check_warp_size(module, options.warp_size);
  check_shape(launch);
  check_cluster(launch);
}

void check_cluster(const Launch& launch) {
  const isa::Module& module = launch.module->module();
  const isa::Function& kernel = module.functions[launch.kernel];
  const std::optional<Dim3> shape = cluster_of(launch);
  const auto fail = [&](const std::string& what) {
    throw InputError(fmt::format("`{}` {}", isa::function_name(kernel.name), what), {}, module.position(kernel.line));
  };
  if (!shape) {
    if (kernel.needs_cluster) fail("must be launched with the size of a cluster");
    return;
  }
  constexpr unsigned most = hardware::blocks_per_cluster;
  check_extent("cluster", *shape, {most, most, most});
  const unsigned allowed = std::min(kernel.largest_cluster.value_or(most), most);
  if (shape->volume() > allowed) fail(fmt::format("allows {} blocks in a cluster, not {}", allowed, shape->volume()));
  if (const auto& sizes = kernel.required_cluster; sizes && *sizes != std::array{shape->x, shape->y, shape->z})
    fail(fmt::format("needs a cluster of {}, not {}", text_of({(*sizes)[0], (*sizes)[1], (*sizes)[2]}),
                     text_of(*shape)));
  if (launch.grid.x % shape->x != 0 || launch.grid.y % shape->y != 0 || launch.grid.z % shape->z != 0)
    throw InputError(
        fmt::format("the grid {} is not a multiple of the cluster {}", text_of(launch.grid), text_of(*shape)));
}

void check_shape(const Launch& launch) {
  const isa::Module& module = launch.module->module();
  check_extent("grid", launch.grid, hardware::largest_grid);
  check_block(launch, module, module.functions[launch.kernel]);
}

}  // namespace warpsim::sim
