#include "frontend/report/wording.h"

#include <algorithm>
#include <array>

#include "frontend/report/elements.h"
#include "frontend/report/frames.h"
#include "isa/ptx/printer.h"
#include "isa/symbols/names.h"

namespace warpsim::report {
namespace {

Language language_for(const sim::Finding& finding, const LaunchContext& context) {
  if (context.language) return *context.language;
  return language_of(finding.sites.empty() ? context.module.name : finding.sites.front().source.file);
}

std::optional<sim::MemoryPlace> place_of(const sim::Finding& finding, const LaunchContext& context, Language language) {
  std::optional<sim::MemoryPlace> place = finding.place;
  // Whoever writes PTX by hand thinks in the widths of its accesses, and a shader has its own namer.
  if (place && place->element_is_guessed && language == Language::cuda)
    place->element_bytes = element_bytes_of(*place, finding.sites, context);
  return place;
}

}  // namespace

Wording::Wording(const sim::Finding& finding, const LaunchContext& context)
    : finding(finding),
      context(context),
      language(language_for(finding, context)),
      place(place_of(finding, context, language)),
      diagnostic{std::string(name_of(finding.kind)), finding.severity, isa::function_name(finding.kernel),
                 finding.count} {
  for (const sim::Site& site : finding.sites) {
    Label label{site, who(diagnostic.labels.size()),
                std::string(context.sources.line(site.source.file, site.source.line).value_or("")),
                isa::print_instruction(context.module, site.code)};
    word_frames(label, context.sources);
    diagnostic.labels.push_back(std::move(label));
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
  // A statement of Python ends with no semicolon.
  if (language == Language::numba || language == Language::triton) {
    for (std::size_t at = 0; (at = text.find(";`", at)) != std::string::npos;) text.erase(at, 1);
  }
  return text;
}

const sim::Site& Wording::site(std::size_t index) const {
  return finding.sites.at(std::min(index, finding.sites.size() - 1));
}

const isa::SourceLine& Wording::line(std::size_t index) const {
  const Label& label = diagnostic.labels.at(std::min(index, diagnostic.labels.size() - 1));
  const std::vector<std::size_t> frames = quoted_frames(label);
  return frames.empty() ? label.site.source : label.site.frames[frames.front()].source;
}

std::string Wording::who(std::size_t index) const {
  const sim::Site& self = site(index);
  const auto any_site = [&](auto test) { return std::ranges::any_of(finding.sites, test); };
  const std::string thread = say("{thread} {}", support::coordinates(self.thread));
  if (any_site([&](const sim::Site& other) { return other.block != self.block; })) {
    return say("{} of {block} {}", thread, support::coordinates(self.block));
  }
  if (finding.kind == sim::FindingKind::warp_sync ||
      any_site([&](const sim::Site& other) { return other.warp == self.warp && other.lane != self.lane; })) {
    return say("{}, lane {} of {warp} {}", thread, self.lane, self.warp);
  }
  return say("{}, {warp} {}", thread, self.warp);
}

std::string Wording::element() const {
  if (!place) return "memory";
  std::optional<std::string> name = context.name_place ? context.name_place(*place) : std::nullopt;
  if (!name && language == Language::cuda)
    name = context.debug_info().name_place(place->name, place->offset, place->access_bytes);
  if (!name && is_stack_frame(*place)) return say("byte {} of the {thread}'s local variables", place->offset);
  const Vocabulary& words = vocabulary_of(language);
  const std::string_view space = place->space == isa::Space::shared     ? words.shared
                                 : place->space == isa::Space::global   ? words.global
                                 : place->space == isa::Space::constant ? "constant"
                                 : place->space == isa::Space::param    ? "parameter"
                                                                        : "local";
  if (!name && place->element_bytes == 0)
    return fmt::format("byte {} of {} `{}`", place->offset, space, isa::variable_name(place->name));
  return fmt::format("{} `{}`", space, name.value_or(element_name(*place)));
}

void Wording::note_launch(std::string_view tally) {
  std::string text = say("in {kernel} `{}`", isa::shortened(diagnostic.kernel));
  const auto in_first_block = [&](const sim::Site& other) { return other.block == site(0).block; };
  if (!finding.sites.empty() && std::ranges::all_of(finding.sites, in_first_block)) {
    text += say(", {block} {}", support::coordinates(site(0).block));
  }
  note("{}{}{}", text, tally.empty() ? "" : "; ", tally);
}

std::string Wording::times() const {
  return finding.count > 1 ? fmt::format("it happened {} times", support::grouped(finding.count)) : "";
}

std::string_view participle(sim::Action action) {
  if (action == sim::Action::writes) return "written";
  if (action == sim::Action::updates_atomically) return "updated atomically";
  return action == sim::Action::reads ? "read" : "accessed";
}

bool is_stack_frame(const sim::MemoryPlace& place) { return place.name.starts_with("__local_depot"); }

}  // namespace warpsim::report
