#include "frontend/host/launch.h"

#include <fmt/core.h>
#include <algorithm>

#include "frontend/host/base/python.h"
#include "frontend/host/connection/connection.h"
#include "frontend/host/graph.h"
#include "frontend/host/occupancy.h"
#include "frontend/host/process.h"
#include "frontend/session/core/registers.h"
#include "isa/symbols/names.h"
#include "sim/cluster_shape.h"

namespace warpsim::host {
namespace {

/// Without its arguments.
sim::Launch shape_of(const Kernel& kernel, const KernelLaunch& call) {
  return {.module = kernel.module,
          .kernel = kernel.index,
          .grid = call.grid,
          .block = call.block,
          .dynamic_shared_bytes = call.dynamic_shared_bytes,
          .cooperative = call.cooperative,
          .cluster = call.cluster};
}

void validate_cluster(const Kernel& kernel, const sim::Launch& launch) {
  try {
    sim::check_cluster(launch);
  } catch (const isa::InputError& error) {
    throw CallFailure{Error::invalid_cluster_size, error.what()};
  }
  const std::uint64_t blocks = sim::cluster_of(launch).value_or(sim::Dim3{}).volume();
  if (blocks > largest_cluster_of(kernel)) {
    throw CallFailure{Error::invalid_cluster_size,
                      fmt::format("a cluster has {} blocks, and may have {} until cudaFuncSetAttribute allows more",
                                  blocks, largest_cluster_of(kernel))};
  }
}

void validate(Context& context, Kernel& kernel, const sim::Launch& launch) {
  try {
    sim::check_shape(launch);
  } catch (const isa::InputError& error) {
    throw CallFailure{Error::invalid_value, error.what()};
  }
  validate_cluster(kernel, launch);
  if (launch.dynamic_shared_bytes > kernel.dynamic_shared_limit) {
    throw CallFailure{
        Error::invalid_value,
        fmt::format(
            "it asks for {} bytes of dynamic shared memory, and may have {} until cudaFuncSetAttribute raises that",
            launch.dynamic_shared_bytes, kernel.dynamic_shared_limit)};
  }
  const std::uint64_t threads = launch.block.volume();
  if (threads > session::threads_that_always_fit && threads > largest_block_of(context, kernel))
    throw CallFailure{Error::out_of_resources, session::register_shortage(registers_of(context, kernel), threads)};
  if (!launch.cooperative) return;
  const std::uint64_t resident = std::uint64_t{context.process.hardware().multiprocessors} *
                                 occupancy_of(context, kernel, threads, launch.dynamic_shared_bytes);
  if (launch.grid.volume() > resident) {
    throw CallFailure{
        Error::too_large_to_cooperate,
        fmt::format("the grid has {} blocks, and the device holds {} at once", launch.grid.volume(), resident)};
  }
}

/// A grid that the host has launched, with all that it and its descendants queue.
class Family {
 public:
  Family(Context& context, Image& image, const StackFinder& stack, Activity& activity)
      : context_(context), image_(image), stack_(stack), activity_(activity) {}

  void run(sim::Launch& root) {
    run_grid(root);
    while (!pending_.empty() && context_.sticky_error == Error::none) {
      sim::DeviceRequest request = std::move(pending_.back());
      pending_.pop_back();
      try {
        std::visit([&](auto& work) { serve(work); }, request.work);
      } catch (const CallFailure& failure) {
        context_.process.note("the launch", stack_(), "fails, since it queues work that is refused: " + failure.cause);
        context_.sticky_error = Error::launch_failure;
      }
    }
  }

  /// None also if the search fails, as it does when memory is short: what is to be said matters more than its line.
  std::optional<CallSite> site() const {
    try {
      return context_.process.sites.locate(stack_());
    } catch (const std::bad_alloc&) {
      return std::nullopt;
    }
  }

 private:
  void run_grid(sim::Launch& launch) {
    Process& process = context_.process;
    Context::Settings& settings = context_.settings;
    const Kernel& kernel = context_.modules.kernel(image_, launch.kernel);
    settings.has_used_heap |= kernel.uses_heap;
    settings.has_printed |= kernel.prints;
    process.simulator.set_heap_limit(settings.limits.heap_bytes);
    launch.may_request = true;
    if (process.settings().devices > 1)
      launch.out_of_reach = process.memory.out_of_reach(context_.device, settings.peers);
    if (process.backlog.is_running()) launch.on_host_poll = [&] { process.backlog.let_host_in(); };
    activity_.prepare(launch, image_.module);
    auto [error, requests, touches] = process.connection().launch(
        {launch, image_, process.simulator, process.memory, settings.limits.stack_bytes, [this] { return site(); }});
    activity_.add(touches);
    if (error != Error::none) context_.sticky_error = error;
    std::ranges::stable_sort(requests, {}, &sim::DeviceRequest::is_tail);
    std::move(requests.rbegin(), requests.rend(), std::back_inserter(pending_));
  }

  void serve(sim::Launch& child) {
    validate(context_, context_.modules.kernel(image_, child.kernel), child);
    run_grid(child);
  }
  void serve(const sim::DeviceRequest::Copy& copy) {
    context_.memory().copy({pointer_to(copy.to)}, {pointer_to(copy.from)}, {copy.bytes}, Direction::on_device);
  }
  void serve(const sim::DeviceRequest::Fill& fill) {
    context_.memory().fill({{pointer_to(fill.to)}, {fill.bytes}, static_cast<std::uint32_t>(fill.value)});
  }
  void serve(const sim::DeviceRequest::SetCondition& set) {
    context_.objects().get<Condition>(pointer_to(set.handle)).value = set.value;
  }

  Context& context_;
  Image& image_;
  const StackFinder& stack_;
  Activity& activity_;
  std::vector<sim::DeviceRequest> pending_;  // A stack, so that a child's own requests come before its siblings.
};

}  // namespace

std::vector<std::vector<std::byte>> arguments_of(const Kernel& kernel, void* const* pointers, void* const* extra) {
  constexpr sim::Address buffer_key = 1, size_key = 2;
  const std::byte* buffer = nullptr;
  std::size_t buffer_bytes = 0;
  for (void* const* pair = extra; pair != nullptr && pair[0] != nullptr; pair += 2) {
    require(address_of(pair[0]) <= size_key, "`extra` has an unknown key");
    if (address_of(pair[0]) == buffer_key) buffer = static_cast<const std::byte*>(pair[1]);
    if (address_of(pair[0]) == size_key) buffer_bytes = pointee(static_cast<const std::size_t*>(pair[1]));
  }
  if (buffer != nullptr) {
    require(pointers == nullptr, "the arguments are given both by pointers and in a buffer");
    require(buffer_bytes >= kernel.parameters.bytes, "the buffer is too small for the kernel's arguments");
    return kernel.parameters.split(buffer);
  }
  std::vector<std::vector<std::byte>> arguments;
  for (const sim::ParameterLayout::Place& place : kernel.parameters.places) {
    require(pointers != nullptr && pointers[arguments.size()] != nullptr, "an argument is missing");
    const auto* const bytes = static_cast<const std::byte*>(pointers[arguments.size()]);
    arguments.emplace_back(bytes, bytes + place.bytes);
  }
  return arguments;
}

void check_launch(Context& context, const KernelLaunch& launch) {
  Kernel& kernel = context.kernel(launch.function);
  validate(context, kernel, shape_of(kernel, launch));
}

void submit_launch(Context& context, const void* function,
                   const std::function<std::pair<KernelLaunch, Handle>()>& describe, const StackFinder& stack,
                   bool is_returned) {
  Process& process = context.process;
  const Symbol* symbol = nullptr;
  try {
    symbol = &process.registry.kernel(function);
    auto [launch, stream] = describe();
    submit(context, stream, std::move(launch), stack);
    process.refused_launches.note_success();
  } catch (CallFailure& failure) {
    failure.stack = stack();
    const std::string kernel = symbol == nullptr ? "" : isa::function_name(symbol->name);
    if (!failure.cause.empty())
      process.refused_launches.add(process.this_thread(), *failure.stack, kernel, failure.cause, is_returned);
    throw;
  } catch (const isa::InputError& error) {
    if (symbol == nullptr || !python::is_frameworks_code(function)) throw;
    const std::optional<CallSite> site = process.sites.locate(stack());
    throw isa::InputError(
        fmt::format("a framework launches its own kernel `{}`{}, which cannot be simulated",
                    isa::shortened(isa::function_name(symbol->name)), site ? ' ' + site->phrase() : ""),
        fmt::format("{}; do that step on the CPU", error.what()));
  }
}

std::uint64_t run_launch(Context& context, const KernelLaunch& call, const Turn& turn) {
  Kernel& kernel = context.kernel(call.function);
  sim::Launch launch = shape_of(kernel, call);
  launch.arguments = call.arguments;
  Activity activity(context.process.order, turn, kernel.function().name);
  Family family(context, *kernel.image, turn.stack, activity);
  try {
    family.run(launch);
    return activity.number();
  } catch (const std::bad_alloc&) {
    // This is no error of CUDA's: the program might ignore that, and pass with its kernel unchecked.
    const std::optional<CallSite> site = family.site();
    throw isa::InputError(
        fmt::format("cannot run the launch{}: this machine is out of memory", site ? ' ' + site->phrase() : ""),
        "use smaller inputs, fewer `--threads`, or `--check none`");
  } catch (const sim::AddressError& error) {
    // Nor is this: only a bug of ours makes a launch name memory that is not there.
    throw std::logic_error(error.what());
  }
}

}  // namespace warpsim::host
