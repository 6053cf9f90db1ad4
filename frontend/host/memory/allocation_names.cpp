#include "frontend/host/memory/allocation_names.h"

#include <fmt/core.h>

#include "frontend/lang/cuda/source_scan.h"
#include "frontend/report/elements.h"
#include "frontend/report/tokens.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::host {
namespace {

/// Each look-up is a question to another process.
constexpr std::size_t most_calls_on_a_line = 16;

/// `cells` of `grid->cells[0]`.
std::string_view declared_name(std::string_view expression) {
  std::string_view name;
  for (const std::string_view token : report::tokens_of(expression)) {
    if (report::is_identifier(token)) name = token;
  }
  return name;
}

}  // namespace

std::string AllocationNames::add(std::string_view function, const CallStack& stack) {
  const auto [known, is_new] = by_stack_.try_emplace(stack, origins_.size());
  if (is_new) origins_.push_back({stack});
  Origin& origin = origins_[known->second];
  origin.has_had_several |= ++origin.live > 1;
  std::string label = fmt::format("{}#{}", function, by_label_.size() + 1);
  if (names_eagerly_ && is_new) {
    if (std::string name = find_name(known->second).name; !name.empty() && !by_label_.contains(name))
      label = std::move(name);
  }
  by_label_.emplace(label, known->second);
  return label;
}

void AllocationNames::note_freed(const std::string& label) {
  if (const auto known = by_label_.find(label); known != by_label_.end()) --origins_[known->second].live;
}

Provenance AllocationNames::provenance_of(const std::string& label) {
  const auto known = by_label_.find(label);
  if (known == by_label_.end()) return {isa::variable_name(label)};
  Provenance provenance = find_name(known->second);
  if (provenance.name.empty() || origins_[known->second].has_had_several) provenance.name = label;
  return provenance;
}

Provenance AllocationNames::find_name(std::size_t origin) {
  Provenance found{.sites = sites_.chain(origins_[origin].stack)};
  if (found.sites.empty()) return found;
  found.name = name_on_line(origin);
  const auto [first, end] = origins_alike(origin);
  // A wrapper's own variable means nothing to its callers, so the pointer is followed out to where it stays.
  bool is_handed_out = found.name.empty() && cuda::allocated_variables(text_of(found.sites[0])).size() == 1;
  for (std::size_t level = 0;; ++level) {
    const CallSite& site = found.sites[level];
    if (!found.name.empty()) {
      if (const auto bytes = report::declared_bytes(sources_, site.file, site.line, declared_name(found.name), 1))
        found.element_bytes = bytes;
      const std::string_view text = sources_.text(site.file).value_or("");
      is_handed_out = cuda::is_returned(found.name, text.substr(text_of(site).data() - text.data()));
    }
    if (!is_handed_out) return found;
    const bool is_clear = level + 1 < found.sites.size() && end - first == 1 &&
                          (level > 0 || !found.name.empty() || text_of(site).find('&') == std::string_view::npos);
    found.name = is_clear ? cuda::receiving_variable(text_of(found.sites[level + 1])) : "";
    if (found.name.empty()) return found;
  }
}

// Line tables give no columns here, but the calls of one line first run from left to right.
std::string AllocationNames::name_on_line(std::size_t origin) {
  const std::vector<std::string> names =
      cuda::allocated_variables(text_of(sites_.chain(origins_[origin].stack).front()));
  const auto [first, end] = origins_alike(origin);
  return names.size() == end - first ? names[origin - first] : "";
}

std::pair<std::size_t, std::size_t> AllocationNames::origins_alike(std::size_t origin) {
  const auto is_alike = [&](std::size_t other) {
    return sites_.chain(origins_[other].stack) == sites_.chain(origins_[origin].stack);
  };
  std::size_t first = origin, end = origin + 1;
  while (first > 0 && end - first <= most_calls_on_a_line && is_alike(first - 1)) --first;
  while (end < origins_.size() && end - first <= most_calls_on_a_line && is_alike(end)) ++end;
  return {first, end};
}

std::string_view AllocationNames::text_of(const CallSite& site) {
  return sources_.line(site.file, site.line).value_or("");
}

}  // namespace warpsim::host
