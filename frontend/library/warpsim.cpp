#include "warpsim/warpsim.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "frontend/lang/cuda/compiler.h"
#include "frontend/library/parameters.h"
#include "frontend/report/kernels.h"
#include "frontend/report/render.h"
#include "frontend/session/core/launch.h"
#include "frontend/session/core/library_races.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"
#include "sim/default_arithmetic.h"
#include "sim/device.h"

namespace warpsim {

/// A module on its device.
struct detail::Code {
  std::shared_ptr<sim::Device> device;
  std::shared_ptr<const isa::Module> module;
  sim::LoadedModule* loaded;
};

namespace {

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
  report::Report report(report::parse_suppressions(config.suppress));
  static_cast<sim::LaunchResult&>(result) = session::launch(*code_->device, launch, options);
  if (result.findings.empty()) return result;

  report::SourceFiles sources(*code_->module);
  const report::LaunchContext context{*code_->module, sources, options.model};
  for (const report::Diagnostic& diagnostic : session::tell(report, result, {context, launch}))
    result.report += report::render(diagnostic, /*colour=*/false) + '\n';
  for (sim::Finding& finding : std::exchange(result.findings, {})) {
    const bool is_meant = session::is_library_look_back(finding, context.module.functions[function_]) ||
                          report.is_suppressed(report::describe(finding, context));
    (is_meant ? result.suppressed : result.findings).push_back(std::move(finding));
  }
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
  return load(isa::parse_ptx(std::move(text), std::move(name)));
}

Module Gpu::load_cuda(const std::vector<std::string>& files, const CompilerOptions& options) {
  if (files.empty()) throw Error("no input file was given");
  const DefaultArithmetic arithmetic;
  const support::CapturedStreams messages;
  try {
    return load(cuda::compile_kernels(files, options));
  } catch (const Error& error) {
    throw Error(error.what(), messages.errors + error.help(), error.position());
  }
}

Module Gpu::load_file(const std::filesystem::path& path) {
  return support::is_cuda_source(path.native()) ? load_cuda({path}) : load_ptx(support::read_file(path), path);
}

Module Gpu::load(isa::Module code) {
  const auto module = std::make_shared<const isa::Module>(std::move(code));
  return Module(std::make_shared<detail::Code>(detail::Code{device_, module, &device_->load(module)}));
}

std::shared_ptr<const detail::Memory> Gpu::allocate_memory(std::string name, std::size_t count,
                                                           std::size_t element_bytes) {
  if (count > std::numeric_limits<std::size_t>::max() / element_bytes) throw std::bad_array_new_length();
  const sim::Address address = device_->allocate(count * element_bytes, name, element_bytes);
  return {new detail::Memory{device_, std::move(name), address, count, element_bytes}, release};
}

}  // namespace warpsim
