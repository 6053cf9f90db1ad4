#include "frontend/course/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/support/text.h"

namespace warpsim::course {

std::string side_by_side(const std::vector<Listing>& listings) {
  constexpr std::size_t widest_row = 118, gap = 2;
  Words rows, columns;
  std::size_t width = 0;
  for (const Listing& listing : listings) {
    const std::vector<std::string_view> lines =
        support::split(columns.emplace_back(listing.file + '\n' + listing.text), '\n');
    const std::size_t start = width == 0 ? 0 : width + gap;
    rows.resize(std::max(rows.size(), lines.size()));
    for (std::size_t row = 0; row < lines.size(); ++row) {
      rows[row] = support::trim_end(fmt::format("{:<{}}{}", rows[row], start, lines[row]));
      width = std::max(width, rows[row].size());
    }
  }
  return support::join(width <= widest_row ? rows : columns, "\n");
}

}  // namespace warpsim::course
