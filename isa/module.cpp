#include "isa/module.h"

#include <sstream>

namespace warpsim::isa {

Position Module::position(std::uint32_t line, std::uint32_t column) const {
  Position place{name, line, column, {}};
  std::istringstream lines(text);
  for (std::uint32_t skipped = 0; skipped < line; ++skipped) std::getline(lines, place.line_text);
  if (place.line_text.ends_with('\r')) place.line_text.pop_back();
  return place;
}

}  // namespace warpsim::isa
