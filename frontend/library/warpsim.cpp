#include "warpsim/warpsim.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "frontend/library/parameters.h"
#include "frontend/support/files.h"
#include "frontend/report/kernels.h"
#include "frontend/report/mistakes.h"
#include "frontend/report/render.h"
#include "frontend/support/text.h"
#include "sim/default_arithmetic.h"
#include "sim/device.h"
#include "isa/symbols/names.h"

namespace warpsim {

/// A module on its device.
struct detail::Code {
  std::shared_ptr<sim::Device> device;
  std::shared_ptr<const isa::Module> module;
  sim::LoadedModule* loaded;
};

namespace {

std::string report_of(const std::vector<sim::Finding>& findings, const isa::Module& module, sim::Model model) {
  if (findings.empty()) return {};
  report::SourceFiles sources(module);
  const report::LaunchContext context{module, sources, model};
  const std::vector<report::Diagnostic> diagnostics = report::describe(findings, context);
  std::string text;
  for (const report::Mistake& mistake : report::find_mistakes(diagnostics))
    text += report::render(report::fold(mistake), /*colour=*/false) + '\n';
  return text;
}

std::uint32_t find_variable(const isa::Module& module, std::string_view name) {
  std::vector<std::uint32_t> matches;
  std::vector<std::string> symbols;
  for (std::uint32_t index = 0; index < module.variables.size(); ++index) {
    const isa::Variable& variable = module.variables[index];
    if (variable.space != isa::Space::global && variable.space != isa::Space::constant) continue;
    if (variable.name == name) return index;
    if (isa::variable_name(variable.name) != name && isa::demangle(variable.name) != name) continue;
    matches.push_back(index);
    symbols.push_back(variable.name);
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) throw Error(fmt::format("{} has no global or constant variable `{}`", module.name, name));
  throw Error(fmt::format("{} has {} variables called `{}`", module.name, matches.size(), name),
              "name one of " + support::join(symbols, ", "));
}

void release(const detail::Memory* memory) {
  // The user may have freed it through Gpu::device().
  const std::optional<sim::AllocationInfo> allocation = memory->device->find(memory->address);
  if (allocation && allocation->base == memory->address && !allocation->freed) memory->device->free(memory->address);
  delete memory;
}

}  // namespace

std::string describe(const Error& error) { return report::render(error, /*colour=*/false); }

bool Result::passed() const {
  return end == End::finished && std::ranges::count(findings, sim::Severity::error, &sim::Finding::severity) == 0;
}

Result Kernel::launch_with(const LaunchConfig& config, std::span<const Argument> arguments) const {
  const DefaultArithmetic arithmetic;
  const sim::Launch launch{.module = code_->loaded,
                           .kernel = function_,
                           .grid = config.grid,
                           .block = config.block,
                           .dynamic_shared_bytes = config.dynamic_shared_bytes,
                           .arguments = detail::bind_parameters(*code_->device, *code_->module, function_, arguments),
                           .cooperative = config.cooperative || sim::uses_grid_workspace(*code_->module, function_)};
  Result result;
  sim::Options options = config.options;
  if (!options.print) options.print = [&](std::string_view text) { result.printed += text; };
  static_cast<sim::LaunchResult&>(result) = code_->device->launch(launch, options);
  result.report = report_of(result.findings, *code_->module, options.model);
  return result;
}

Kernel Module::kernel(std::string_view name) const {
  return {code_, report::find_kernel(code(), name, "give Module::kernel one of these names")};
}

const isa::Module& Module::code() const { return *code_->module; }

std::shared_ptr<const detail::Memory> Module::memory_of(std::string_view name, std::size_t element_bytes) const {
  const std::uint32_t variable = find_variable(code(), name);
  const std::uint64_t size = code().variables[variable].size;
  if (size % element_bytes != 0) {
    throw Error(fmt::format("`{}` has {}, which is no whole number of elements of {} bytes", name,
                            support::counted(size, "byte"), element_bytes));
  }
  const sim::Address address = code_->device->address_of(*code_->loaded, variable);
  return std::make_shared<detail::Memory>(
      detail::Memory{code_->device, std::string(name), address, size / element_bytes, element_bytes});
}

Module Gpu::load_ptx(std::string text, std::string name) {
  const DefaultArithmetic arithmetic;
  const auto module = std::make_shared<const isa::Module>(isa::parse_ptx(std::move(text), std::move(name)));
  return Module(std::make_shared<detail::Code>(detail::Code{device_, module, &device_->load(module)}));
}

Module Gpu::load_file(const std::filesystem::path& path) {
  if (support::extension_of(path.native()) == ".cu") {
    throw Error(fmt::format("{} is CUDA source, and the library reads PTX", path.native()),
                "compile it first, with `nvcc -ptx -lineinfo`");
  }
  return load_ptx(support::read_file(path), path);
}

std::shared_ptr<const detail::Memory> Gpu::allocate_memory(std::string name, std::size_t count,
                                                           std::size_t element_bytes) {
  if (count > std::numeric_limits<std::size_t>::max() / element_bytes) throw std::bad_array_new_length();
  const sim::Address address = device_->allocate(count * element_bytes, name, element_bytes);
  return {new detail::Memory{device_, std::move(name), address, count, element_bytes}, release};
}

}  // namespace warpsim
