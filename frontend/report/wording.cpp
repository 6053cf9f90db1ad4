#include "frontend/report/wording.h"

#include <algorithm>
#include <array>

#include "isa/ptx/printer.h"

namespace warpsim::report {
namespace {

Language language_for(const sim::Finding& finding, const LaunchContext& context) {
  if (context.language) return *context.language;
  return language_of(finding.sites.empty() ? context.module.name : finding.sites.front().source.file);
}

}  // namespace

Wording::Wording(const sim::Finding& finding, const LaunchContext& context)
    : finding(finding),
      context(context),
      language(language_for(finding, context)),
      diagnostic{std::string(name_of(finding.kind)), finding.severity, function_name(finding.kernel), finding.count} {
  for (const sim::Site& site : finding.sites) {
    diagnostic.labels.push_back({site, who(diagnostic.labels.size()),
                                 std::string(context.sources.line(site.source.file, site.source.line).value_or("")),
                                 isa::print_instruction(context.module, site.code)});
  }
}

std::string Wording::translate(std::string_view pattern) const {
  const Vocabulary& words = vocabulary_of(language);
  const std::array<std::pair<std::string_view, std::string_view>, 10> terms{{
      {"{kernel}", words.kernel},
      {"{thread}", words.thread},
      {"{warp}", words.warp},
      {"{block}", words.block},
      {"{shared}", words.shared},
      {"{global}", words.global},
      {"{barrier}", words.barrier},
      {"{warp_barrier}", words.warp_barrier},
      {"{device_fence}", words.device_fence},
      {"{atomic_add}", words.atomic_add},
  }};
  std::string text(pattern);
  for (const auto& [term, word] : terms) {
    for (std::size_t at = 0; (at = text.find(term, at)) != std::string::npos;) text.replace(at, term.size(), word);
  }
  return text;
}

const sim::Site& Wording::site(std::size_t index) const {
  return finding.sites.at(std::min(index, finding.sites.size() - 1));
}

std::string Wording::who(std::size_t index) const {
  const sim::Site& self = site(index);
  const auto any_site = [&](auto test) { return std::ranges::any_of(finding.sites, test); };
  const std::string thread = say("{thread} {}", coordinates(self.thread));
  if (any_site([&](const sim::Site& other) { return other.block != self.block; })) {
    return say("{} of {block} {}", thread, coordinates(self.block));
  }
  if (finding.kind == sim::FindingKind::warp_sync ||
      any_site([&](const sim::Site& other) { return other.warp == self.warp && other.lane != self.lane; })) {
    return say("{}, lane {} of {warp} {}", thread, self.lane, self.warp);
  }
  return say("{}, {warp} {}", thread, self.warp);
}

std::string Wording::element() const {
  if (!finding.place) return "memory";
  sim::MemoryPlace place = *finding.place;
  // PTX declares shared arrays as bytes. Where two accesses differ in width, the wider is likelier to be an element.
  if (finding.kind == sim::FindingKind::race && place.space == isa::Space::shared && !is_shader() &&
      place.element_bytes < 4) {
    for (const sim::Site& site : finding.sites) {
      const std::vector<isa::Type>& types = context.module.at(site.code).mnemonic->types;
      if (!types.empty()) place.element_bytes = std::max(place.element_bytes, isa::bytes_of(types.back()));
    }
  }
  if (is_stack_frame(place)) return say("byte {} of the {thread}'s local variables", place.offset);
  const Vocabulary& words = vocabulary_of(language);
  const std::string_view space = place.space == isa::Space::shared     ? words.shared
                                 : place.space == isa::Space::global   ? words.global
                                 : place.space == isa::Space::constant ? "constant"
                                 : place.space == isa::Space::param    ? "parameter"
                                                                       : "local";
  const std::optional<std::string> name = context.name_place ? context.name_place(place) : std::nullopt;
  return fmt::format("{} `{}`", space, name.value_or(element_name(place)));
}

void Wording::note_launch(std::string_view tally) {
  // The template arguments of a library's kernel can run to thousands of characters.
  constexpr std::size_t longest_name = 100;
  const std::string& name = diagnostic.kernel;
  const std::size_t cut = name.size() > longest_name ? name.find('<') : std::string::npos;
  std::string text = say("in {kernel} `{}{}`", name.substr(0, cut), cut == std::string::npos ? "" : "<...>");
  const auto in_first_block = [&](const sim::Site& other) { return other.block == site(0).block; };
  if (!finding.sites.empty() && std::ranges::all_of(finding.sites, in_first_block)) {
    text += say(", {block} {}", coordinates(site(0).block));
  }
  note("{}{}{}", text, tally.empty() ? "" : "; ", tally);
}

std::string Wording::times() const {
  return finding.count > 1 ? fmt::format("it happened {} times", grouped(finding.count)) : "";
}

std::string_view participle(sim::Action action) {
  if (action == sim::Action::writes) return "written";
  if (action == sim::Action::updates_atomically) return "updated atomically";
  return action == sim::Action::reads ? "read" : "accessed";
}

bool is_stack_frame(const sim::MemoryPlace& place) { return place.name.starts_with("__local_depot"); }

}  // namespace warpsim::report
