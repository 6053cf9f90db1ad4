#include "frontend/report/diagnostic.h"

#include <algorithm>
#include <array>

#include "frontend/report/wording.h"
#include "frontend/support/files.h"
#include "isa/symbols/names.h"

namespace warpsim::report {
namespace {

std::string_view race_cause_name(sim::Cause cause) {
  using enum sim::Cause;
  constexpr std::array<std::pair<sim::Cause, std::string_view>, 13> names{{
      {no_barrier, "no-barrier"},
      {different_blocks, "different-blocks"},
      {branch_sides, "branch-sides"},
      {one_instruction, "one-instruction"},
      {lockstep, "lockstep"},
      {same_value, "same-value"},
      {narrow_scope, "narrow-scope"},
      {volatile_only, "volatile-only"},
      {async_copy, "async-copy"},
      {async_source, "async-source"},
      {barrier_setup, "barrier-setup"},
      {unnamed_memory, "unnamed-memory"},
      {swap_probe, "swap-probe"},
  }};
  const auto found = std::ranges::find(names, cause, [](const auto& entry) { return entry.first; });
  return found == names.end() ? "" : found->second;
}

}  // namespace

Diagnostic describe(const sim::Finding& finding, const LaunchContext& context) {
  Wording wording(finding, context);
  switch (finding.kind) {
#define WARPSIM_KIND(name, spelling) \
  case sim::FindingKind::name:       \
    word_##name(wording);            \
    break;
#include "sim/checks.def"
  }
  if (finding.place) wording.diagnostic.memory = isa::variable_name(finding.place->name);
  wording.diagnostic.cause = race_cause_name(finding.cause);
  wording.diagnostic.launch = context.launch;
  if (context.launch && !context.launch->file.empty()) {
    wording.note("launched at {}:{}, as launch {} of the program", support::short_path(context.launch->file),
                 context.launch->line, support::grouped(context.launch->number));
  } else if (context.launch && !context.launch->function.empty()) {
    wording.note("launched in `{}`, as launch {} of the program", context.launch->function,
                 support::grouped(context.launch->number));
  }
  return std::move(wording.diagnostic);
}

std::vector<Diagnostic> describe(const std::vector<sim::Finding>& findings, const LaunchContext& context) {
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(findings.size());
  for (const sim::Finding& finding : findings) diagnostics.push_back(describe(finding, context));
  return diagnostics;
}

std::optional<std::string> name_through_parameter(const isa::debug::Info& info, std::uint32_t kernel,
                                                  std::size_t parameter, const sim::MemoryPlace& place) {
  using Kind = isa::debug::Type::Kind;
  const isa::debug::Variable* const variable = info.parameter(kernel, parameter);
  if (variable == nullptr || info.types[variable->type].kind != Kind::pointer) return std::nullopt;
  const isa::debug::TypeId element = info.types[variable->type].element;
  if (info.types[element].kind < Kind::array || info.types[element].bytes == 0) return std::nullopt;
  return info.name_element(place.name, element, info.types[element].bytes, place.offset, place.access_bytes);
}

std::string element_name(const sim::MemoryPlace& place) {
  std::string name = isa::variable_name(place.name);
  const std::int64_t width = std::max(place.element_bytes, 1U);
  const std::int64_t index = (place.offset < 0 ? place.offset - width + 1 : place.offset) / width;
  if (index == 0 && place.size == place.element_bytes) return name;
  return fmt::format("{}[{}]", name, index);
}

}  // namespace warpsim::report
