// Launching kernels, and asking about them.
#include <unwind.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/launch.h"
#include "frontend/host/occupancy.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

struct PushedLaunch {
  cudaLaunchConfig_t config;
  void* caller;
  PushedLaunch* outer;  ///< The launch in whose arguments this one stands.
};

/// What <<<>>> has pushed last. A container would be destroyed before the exit handlers run, and those may launch.
thread_local PushedLaunch* pushed_launch = nullptr;
/// Of the <<<>>> that is under way. Its call of the runtime comes from a stub, which has the kernel's line.
thread_local void* popped_caller = nullptr;

/// The calls that lead to a launch. For a <<<>>> at `caller`, the frames of its stub are left out.
CallStack stack_of_launch(void* caller) {
  CallStack stack = current_call_stack();
  if (caller == nullptr || is_python(stack)) return stack;
  const auto own_frame = std::ranges::find(stack, _Unwind_FindEnclosingFunction(caller), _Unwind_FindEnclosingFunction);
  CallStack outward{caller};
  if (own_frame != stack.end()) std::copy(own_frame + 1, stack.end(), outward.begin() + 1);
  return outward;
}

cudaError_t launch(const void* function, const cudaLaunchConfig_t* config, void** arguments, bool cooperative,
                   void* caller = nullptr) {
  const auto work = [&](Context& context) {
    const auto describe = [&] {
      KernelLaunch call{function,
                        shape_of(pointee(config).gridDim),
                        shape_of(config->blockDim),
                        config->dynamicSmemBytes,
                        arguments_of(context.kernel(function), arguments),
                        cooperative};
      set_attributes(call, elements(config->attrs, config->numAttrs));
      return std::pair<KernelLaunch, Handle>(std::move(call), config->stream);
    };
    submit_launch(
        context, function, describe, [caller] { return stack_of_launch(caller); }, caller == nullptr);
  };
  return api_call(work, "the launch");
}

std::size_t bytes_in(const isa::Module& module, isa::Space space, std::optional<std::uint32_t> owner) {
  std::size_t bytes = 0;
  for (const isa::Variable& variable : module.variables) {
    if (variable.space == space && variable.owner == owner) bytes += variable.size;
  }
  return bytes;
}

}  // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  pushed_launch = new PushedLaunch{{grid, block, shared_bytes, stream}, __builtin_return_address(0), pushed_launch};
  return 0;
}

WARPSIM_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                      cudaStream_t* stream) {
  if (pushed_launch == nullptr) return cudaErrorMissingConfiguration;
  const std::unique_ptr<PushedLaunch> popped(std::exchange(pushed_launch, pushed_launch->outer));
  const cudaLaunchConfig_t& config = popped->config;
  popped_caller = popped->caller;
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(config.gridDim, config.blockDim, config.dynamicSmemBytes, config.stream);
  return cudaSuccess;
}

// A kernel's handle is the address of its stub.
WARPSIM_EXPORT cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  return api_query([&](Process& process) {
    process.registry.kernel(kernel);
    pointee(handle) = handle_as<cudaKernel_t>(kernel);
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* handle, const void* kernel) {
  return api_call([&](Context& context) {
    context.kernel(kernel);
    pointee(handle) = handle_as<cudaFunction_t>(kernel);
  });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream};
  return launch(kernel, &config, arguments, false, std::exchange(popped_caller, nullptr));
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream};
  return launch(kernel, &config, arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return launch(kernel, config, arguments, false);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api_call([&](Context& context) {
    Kernel& found = context.kernel(kernel);
    const isa::Module& module = *found.image->module;
    pointee(attributes) = {
        .sharedSizeBytes = found.static_shared_bytes,
        .constSizeBytes = bytes_in(module, isa::Space::constant, std::nullopt),
        .localSizeBytes = bytes_in(module, isa::Space::local, found.index),
        .maxThreadsPerBlock = static_cast<int>(largest_block_of(context, found)),
        .numRegs = static_cast<int>(registers_of(context, found)),
        .ptxVersion = static_cast<int>(found.image->architecture()),
        .binaryVersion = static_cast<int>(std::max(found.image->architecture(), context.process.compute_capability())),
        .maxDynamicSharedSizeBytes = static_cast<int>(found.dynamic_shared_limit),
        .preferredShmemCarveout = found.shared_carveout};
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api_call([&](Context& context) { set_attribute(context, context.kernel(kernel), attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return api_call([&](Context& context) {
    context.kernel(kernel);
    require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual, "there is no such preference");
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig bank_size) {
  return api_call([&](Context& context) {
    context.kernel(kernel);
    require(static_cast<unsigned>(bank_size) <= cudaSharedMemBankSizeEightByte, "there is no such bank size");
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return api_query([&](Process& process) { pointee(name) = process.registry.kernel(kernel).name.c_str(); });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return api_call([&](Context& context) {
    const std::vector<sim::ParameterLayout::Place>& places = context.kernel(kernel).parameters.places;
    // Programs count the parameters by asking until this fails, so it needs no note.
    require(index < places.size(), "");
    pointee(offset) = places[index].offset;
    give_if_wanted(bytes, places[index].bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_threads, shared_bytes,
                                                                cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_threads,
                                                                   size_t shared_bytes, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaOccupancyDisableCachingOverride);
    require(block_threads > 0, "the block is empty");
    pointee(blocks) = static_cast<int>(occupancy_of(context, context.kernel(kernel), block_threads, shared_bytes));
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel, int blocks,
                                                      int block_threads) {
  return api_call([&](Context& context) {
    Kernel& found = context.kernel(kernel);
    const auto fits = [&](std::size_t bytes) {
      return static_cast<int>(occupancy_of(context, found, block_threads, bytes)) >= blocks;
    };
    require(blocks > 0 && block_threads > 0 && fits(0), "a multiprocessor cannot hold that many such blocks");
    std::size_t most = 0;
    for (std::size_t step = std::bit_floor(found.dynamic_shared_limit); step != 0; step /= 2)
      most += fits(most + step) ? step : 0;
    pointee(shared_bytes) = most;
  });
}

WARPSIM_EXPORT cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                                          const cudaLaunchConfig_t* config) {
  return api_call([&](Context& context) {
    KernelLaunch call{kernel, shape_of(pointee(config).gridDim), shape_of(config->blockDim), config->dynamicSmemBytes};
    set_attributes(call, elements(config->attrs, config->numAttrs));
    pointee(clusters) = static_cast<int>(resident_clusters_of(context, call));
  });
}

WARPSIM_EXPORT cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                                const cudaLaunchConfig_t* /*config*/) {
  return api_call(
      [&](Context& context) { pointee(blocks) = static_cast<int>(largest_cluster_of(context.kernel(kernel))); });
}
