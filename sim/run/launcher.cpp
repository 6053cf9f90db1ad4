#include "sim/run/launcher.h"

#include <fmt/core.h>

#include <chrono>

#include "isa/analysis/call_graph.h"
#include "isa/ptx/special_registers.h"
#include "sim/bits.h"
#include "sim/check/profile/memory_profile.h"
#include "sim/check/touch/touch_recorder.h"
#include "sim/decode/decoder.h"
#include "sim/exec/libc/builtins.h"
#include "sim/run/checkers.h"
#include "sim/run/grid.h"
#include "sim/run/host_wait.h"
#include "sim/run/launch_validation.h"
#include "sim/workers.h"

namespace warpsim::sim {
namespace {

using isa::InputError;

std::uint64_t shared_bytes(const Hardware& gpu, const Launch& launch, const Program& program) {
  std::uint64_t bytes = std::min<std::uint64_t>(launch.dynamic_shared_bytes, std::uint64_t{1} << 62);
  for (const Window& window : program.shared) bytes += isa::is_reserved_shared(window.name) ? 0 : window.size;
  if (bytes > gpu.shared_bytes_per_block) {
    throw InputError(fmt::format("a block needs {} bytes of shared memory, past the {}'s limit of {}", bytes, gpu.name,
                                 gpu.shared_bytes_per_block));
  }
  return bytes;
}

/// Only cooperative groups use the reserved shared memory. They let all lanes store one result there, and rely on a
/// shuffle to order accesses. That is meant, and not the user's to mend.
bool is_system_race(const Finding& finding) {
  return (finding.kind == FindingKind::race || finding.kind == FindingKind::lockstep_race) && finding.place &&
         isa::is_reserved_shared(finding.place->name);
}

std::vector<std::byte> pack_arguments(const Launch& launch, const Program& program) {
  const isa::Function& kernel = program.module->functions[launch.kernel];
  if (launch.arguments.size() != kernel.parameters.size()) {
    throw InputError(
        fmt::format("`{}` takes {} arguments, not {}", kernel.name, kernel.parameters.size(), launch.arguments.size()));
  }
  // Whole words, since a parameter may be passed on in words.
  std::vector<std::byte> packed((program.parameter_bytes + 7) / 8 * 8);
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const isa::Variable& parameter = program.module->variables[kernel.parameters[index].index];
    if (launch.arguments[index].size() != parameter.size) {
      throw InputError(
          fmt::format("`{}` takes {} bytes, not {}", parameter.name, parameter.size, launch.arguments[index].size()));
    }
    std::ranges::copy(launch.arguments[index], packed.begin() + program.parameter_offsets[index]);
  }
  return packed;
}

unsigned worker_count(const LaunchContext& context) {
  const Options& options = context.options;
  const std::uint64_t useful = std::min(context.clusters.count(), context.resident_clusters);
  if (!options.observers.empty() || useful == 1) return 1;
  return std::min<std::uint64_t>(thread_count(options.threads), useful);
}

/// Adds up what the blocks have counted of each instruction.
void finish_profile(Stats& stats) {
  std::map<isa::CodePoint, InstructionCounts> totals;
  MemoryCounts memory;
  for (const InstructionCounts& counts : stats.instructions) {
    InstructionCounts& total = totals[counts.code];
    total.code = counts.code;
    total.flow += counts.flow;
    total.memory += counts.memory;
    memory += counts.memory;
  }
  stats.memory = memory;
  stats.instructions.clear();
  for (const auto& [code, total] : totals) stats.instructions.push_back(total);
}

LaunchResult run_checked(LaunchContext& context) {
  const Options& options = context.options;
  const Checkers checkers = make_checkers(context);
  if (context.workers > 1 && options.shortcuts) plan_warming(context, checkers);
  std::optional<TouchRecorder> touches;
  if (context.launch.wants_touches) touches.emplace(context.program);
  LaunchResult result = run_grid(context, [&](Interpreter& interpreter) {
    Block& block = interpreter.block();
    for (const auto& checker : checkers) interpreter.add_monitor(checker->make_monitor(block, block.findings));
    if (options.profile) interpreter.add_monitor(make_memory_profile(block));
    if (touches) interpreter.add_monitor(touches->make_monitor(block));
    if (context.launch.on_host_poll) interpreter.add_monitor(make_poll_watch(context.launch));
  });
  if (touches) result.touches = touches->take();
  return result;
}

/// Hides other GPUs' memory for as long as a launch runs.
class Hiding {
 public:
  Hiding(GlobalMemory& memory, std::span<const Address> starts) : memory_(memory) {
    for (const Address start : starts) {
      if (Allocation* const allocation = memory.find(start)) memory.set_hidden(*hidden_.emplace_back(allocation), true);
    }
  }
  ~Hiding() {
    for (Allocation* allocation : hidden_) memory_.set_hidden(*allocation, false);
  }

 private:
  GlobalMemory& memory_;
  std::vector<Allocation*> hidden_;
};

std::vector<DeviceRequest> take_requests(LaunchContext& context) {
  DeviceRuntime& runtime = context.device_runtime;
  for (const auto& [buffer, launch] : runtime.prepared) context.memory.free(*context.memory.find(buffer));
  for (const auto& [text, address] : runtime.texts) context.memory.free(*context.memory.find(address));
  if (!runtime.requests.empty() && !context.launch.may_request) {
    throw InputError("the kernel queues work from device code, which needs a whole program",
                     "run it from a `main()` that launches it");
  }
  std::ranges::stable_sort(runtime.requests, {}, &DeviceRequest::block);
  return std::move(runtime.requests);
}

void settle_memory(const LaunchContext& context) {
  context.memory.release_freed();
  if (!context.options.checks.init) return context.memory.define_everything();
  context.memory.settle_definedness(
      {reinterpret_cast<const Address*>(context.parameters.data()), context.parameters.size() / sizeof(Address)});
}

}  // namespace

std::uint64_t static_shared_bytes(const isa::Module& module, std::uint32_t kernel) {
  std::uint64_t bytes = 0, dynamic_alignment = 1;
  for (const std::uint32_t variable : isa::CallGraph(module, kernel).variables) {
    const isa::Variable& declared = module.variables[variable];
    if (declared.space != isa::Space::shared || isa::is_reserved_shared(declared.name)) continue;
    bytes += declared.size;
    if (declared.size == 0) dynamic_alignment = std::max<std::uint64_t>(dynamic_alignment, declared.alignment);
  }
  return round_up(bytes, dynamic_alignment);
}

bool may_poll(const isa::Module& module, std::uint32_t kernel) {
  bool reads = false, loops = false;
  for (const std::uint32_t function : isa::CallGraph(module, kernel).functions) {
    const isa::Function& code = module.functions[function];
    for (std::size_t index = 0; index < code.body.size(); ++index) {
      const isa::Instruction& instruction = code.body[index];
      const isa::Category category = instruction.category();
      const bool is_strong = instruction.has(Modifier::volatile_) || instruction.has(Modifier::relaxed) ||
                             instruction.has(Modifier::acquire);
      reads |= instruction.space() != isa::Space::shared &&
               (category == isa::Category::atomic || (category == isa::Category::load && is_strong));
      if (category != isa::Category::branch) continue;
      const isa::Operand& target = instruction.operands[0];
      loops |= target.kind != isa::Operand::Kind::label || target.index <= index;
    }
  }
  return reads && loops;
}

bool supplies(std::string_view function) { return find_builtin(function).has_value(); }

LaunchResult launch_kernel(const Hardware& gpu, GlobalMemory& memory, const Launch& launch, const Options& options) {
  const auto started = std::chrono::steady_clock::now();
  const isa::Module& module = launch.module->module();
  validate(launch, options);
  const unsigned chunks = (launch.block.volume() + chunk_lanes - 1) / chunk_lanes;
  // A NaN may be made by any step, also one that the optimiser would hoist out of the monitors' sight.
  const bool needs_every_step = !options.observers.empty() || options.checks.nan;
  const Decoding decoding = options.shortcuts && !needs_every_step ? Decoding::optimised : Decoding::literal;
  std::unique_ptr<Program>& decoded = launch.module->program(launch.kernel, chunks, decoding);
  if (!decoded) decoded = decode(*launch.module, launch.kernel, chunks, decoding);
  const Program& program = *decoded;
  if (program.needs_warps_of_32 && options.warp_size != chunk_lanes) {
    throw InputError("matrix instructions need warps of 32 lanes", {},
                     module.position(module.functions[launch.kernel].line));
  }
  if (options.checks.nan && (program.has_async_work || (program.reaches_peers && cluster_of(launch)))) {
    throw InputError("`--check nan` cannot follow values through bulk copies, `wgmma` or another block's shared memory",
                     "leave that check out for this kernel", module.position(module.functions[launch.kernel].line));
  }

  LaunchContext context{program, launch, options, gpu, memory};
  const std::uint64_t fitting =
      std::uint64_t{gpu.multiprocessors} * gpu.occupancy(launch.block.volume(), shared_bytes(gpu, launch, program));
  context.resident_clusters =
      std::max<std::uint64_t>(options.resident_blocks.value_or(fitting) / context.clusters.size(), 1);
  context.workers = worker_count(context);
  context.parameters = pack_arguments(launch, program);
  Allocation* workspace = nullptr;
  if (launch.cooperative) {
    constexpr std::uint64_t workspace_bytes = 64;
    workspace = &memory.allocate(workspace_bytes, "grid barrier", 4, Allocation::Owner::module);
    workspace->definedness.define_all();
    context.grid_workspace = workspace->region.base;
  }
  if (options.progress != nullptr) options.progress->finished_blocks = 0;

  const Hiding hiding(memory, launch.out_of_reach);
  LaunchResult result = run_checked(context);
  std::erase_if(result.findings, is_system_race);
  if (options.profile) finish_profile(result.stats);
  result.stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  if (workspace != nullptr) memory.free(*workspace);
  result.requests = take_requests(context);
  settle_memory(context);
  return result;
}

}  // namespace warpsim::sim
