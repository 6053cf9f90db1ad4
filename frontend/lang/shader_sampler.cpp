#include "frontend/lang/shader_sampler.h"

#include <fmt/core.h>

#include <map>

#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::lang {
namespace {

using AddressMode = sim::Sampler::AddressMode;

const std::map<std::string_view, AddressMode>& address_modes() {
  static const auto& modes = *new std::map<std::string_view, AddressMode>{
      {"repeat", AddressMode::wrap},   {"wrap", AddressMode::wrap},     {"clamp", AddressMode::clamp},
      {"mirror", AddressMode::mirror}, {"border", AddressMode::border},
  };
  return modes;
}

/// False if the word is no filter.
bool set_filter(sim::Sampler& sampler, std::string_view word) {
  const bool blends_levels = word == "linear" || word == "trilinear",
             blends_texels = blends_levels || word == "bilinear";
  if (!blends_texels && word != "nearest" && word != "point") return false;
  sampler.blends_texels = blends_texels;
  sampler.blends_levels = blends_levels;
  return true;
}

sim::Sampler plain_sampler() {
  return {.normalised_coordinates = true,
          .blends_texels = true,
          .blends_levels = true,
          .is_seamless = true,
          .is_opaque = true,
          .highest_level = sim::Image::most_levels};
}

}  // namespace

sim::Sampler parse_sampler(std::string_view words) {
  sim::Sampler sampler = plain_sampler();
  std::size_t axis = 0;
  for (const std::string_view piece : support::split(words, ',')) {
    const std::string word = support::lower_case(support::trim(piece));
    if (const auto mode = address_modes().find(word); mode != address_modes().end()) {
      if (axis == sampler.address_modes.size()) throw isa::InputError("a sampler has at most three address modes");
      std::fill(sampler.address_modes.begin() + axis++, sampler.address_modes.end(), mode->second);
    } else if (word == "black" || word == "white") {
      sampler.border.fill(word == "white" ? 1 : 0);
      sampler.border.back() = 1;
    } else if (!set_filter(sampler, word)) {
      throw isa::InputError(
          fmt::format("`{}` is no filter or address mode", word),
          "write `nearest`, `bilinear` or `linear`, and `clamp`, `repeat`, `mirror` or `border`, as in "
          "`nearest,repeat`");
    }
  }
  return sampler;
}

sim::Sampler default_sampler(std::string_view name) {
  const std::string lower = support::lower_case(name);
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  sim::Sampler sampler = plain_sampler();
  if (!(has("point") || has("linear")) || !(has("clamp") || has("repeat") || has("mirror"))) return sampler;
  if (has("mirroronce")) {
    throw isa::InputError(fmt::format("the address mode MirrorOnce of `{}` is not supported", name),
                          fmt::format("choose another, as in `--arg {}=linear,mirror`", name));
  }
  set_filter(sampler, has("trilinear") ? "trilinear" : has("linear") ? "bilinear" : "point");
  // A mode is for all axes, unless U, V or W follows it, as in `ClampU_RepeatV`.
  std::array<std::optional<AddressMode>, 3> by_axis;
  for (const std::string_view word : {"clamp", "repeat", "mirror"}) {
    for (std::size_t at = lower.find(word); at != std::string::npos; at = lower.find(word, at + 1)) {
      const std::size_t axis = std::string_view("uvw").find(lower[at + word.size()]);
      if (axis == std::string_view::npos) sampler.address_modes.fill(address_modes().at(word));
      if (axis != std::string_view::npos) by_axis[axis] = address_modes().at(word);
    }
  }
  for (std::size_t axis = 0; axis < by_axis.size(); ++axis)
    sampler.address_modes[axis] = by_axis[axis].value_or(sampler.address_modes[axis]);
  return sampler;
}

}  // namespace warpsim::lang
