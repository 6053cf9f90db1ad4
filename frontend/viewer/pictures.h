#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "frontend/trace/selection.h"

/// Pictures for the terminal, each of the one block that a selection holds.
namespace warpsim::viewer {

struct Picture {
  enum class Kind : std::uint8_t { lanes, stack, memory };

  Kind kind = Kind::lanes;
  trace::NumberSet lines;  ///< The source lines that get a row.
};

/// In the order of Picture::Kind.
inline constexpr std::array<std::string_view, 3> picture_names{"lanes", "stack", "memory"};

/// From `PICTURE[:LINES]`. Throws isa::InputError.
Picture parse_picture(const std::string& text);

/// Safe for a terminal.
std::string draw(const Picture& picture, const trace::Selection& selection);

}  // namespace warpsim::viewer
