#include "frontend/host/launch.h"

#include <fmt/core.h>

#include "frontend/host/connection.h"

namespace warpsim::host {
namespace {

void validate(const sim::Launch& launch, const Kernel& kernel, const sim::Hardware& gpu) {
  try {
    sim::check_shape(launch);
  } catch (const isa::InputError& error) {
    throw CallFailure{Error::invalid_value, error.what()};
  }
  if (launch.dynamic_shared_bytes > kernel.dynamic_shared_limit) {
    throw CallFailure{
        Error::invalid_value,
        fmt::format(
            "it asks for {} bytes of dynamic shared memory, and may have {} until cudaFuncSetAttribute raises that",
            launch.dynamic_shared_bytes, kernel.dynamic_shared_limit)};
  }
  const std::uint64_t resident = std::uint64_t{gpu.multiprocessors} *
                                 occupancy_of(gpu, kernel, launch.block.volume(), launch.dynamic_shared_bytes);
  if (launch.cooperative && launch.grid.volume() > resident) {
    throw CallFailure{
        Error::too_large_to_cooperate,
        fmt::format("the grid has {} blocks, and the device holds {} at once", launch.grid.volume(), resident)};
  }
}

std::vector<std::vector<std::byte>> arguments_of(const Kernel& kernel, void** pointers) {
  std::vector<std::vector<std::byte>> arguments;
  for (const isa::Operand& parameter : kernel.function().parameters) {
    require(pointers != nullptr && pointers[arguments.size()] != nullptr, "an argument is missing");
    const auto* const bytes = static_cast<const std::byte*>(pointers[arguments.size()]);
    arguments.emplace_back(bytes, bytes + kernel.image->module->variables[parameter.index].size);
  }
  return arguments;
}

/// None also if the search fails, as it does when memory is short: what is to be said matters more than its line.
std::optional<CallSite> site_of(Context& context, const LaunchCall& call) {
  try {
    return context.sites.locate(call.stack());
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

}  // namespace

unsigned occupancy_of(const sim::Hardware& gpu, const Kernel& kernel, std::uint64_t threads,
                      std::uint64_t dynamic_shared_bytes) {
  if (threads > kernel.largest_block() || dynamic_shared_bytes > kernel.dynamic_shared_limit) return 0;
  return gpu.occupancy(threads, kernel.static_shared_bytes + dynamic_shared_bytes);
}

void launch(Context& context, const LaunchCall& call) {
  const auto find_site = [&] { return site_of(context, call); };
  try {
    context.stream(call.stream);
    const Kernel& kernel = context.kernel(call.stub);
    const sim::Launch launch{.module = kernel.image->loaded,
                             .kernel = kernel.index,
                             .grid = call.grid,
                             .block = call.block,
                             .dynamic_shared_bytes = call.dynamic_shared_bytes,
                             .arguments = arguments_of(kernel, call.arguments),
                             .cooperative = call.cooperative};
    validate(launch, kernel, context.state().device.hardware());
    context.sticky_error = context.connection().launch(launch, *kernel.image, context.state(), find_site);
  } catch (CallFailure& failure) {
    failure.stack = call.stack();
    throw;
  } catch (const std::bad_alloc&) {
    // This is no error of CUDA's: the program might ignore that, and pass with its kernel unchecked.
    const std::optional<CallSite> site = find_site();
    throw isa::InputError(
        fmt::format("cannot run the launch{}: this machine is out of memory", site ? " at " + site->text() : ""),
        "use smaller inputs, fewer `--threads`, or `--check none`");
  } catch (const sim::AddressError& error) {
    // Nor is this: only a bug of ours makes a launch name memory that is not there.
    throw std::logic_error(error.what());
  }
}

}  // namespace warpsim::host
