#include "frontend/viewer/pictures.h"

#include "frontend/support/text.h"
#include "frontend/viewer/lane_picture.h"
#include "frontend/viewer/memory_picture.h"
#include "isa/error.h"

#include <algorithm>

namespace warpsim::viewer {

Picture parse_picture(const std::string& text) {
  const std::size_t colon = text.find(':');
  const auto name = std::ranges::find(picture_names, support::lower_case(text.substr(0, colon)));
  if (name == picture_names.end()) throw isa::InputError("the pictures are `lanes`, `stack` and `memory`");
  Picture picture{static_cast<Picture::Kind>(name - picture_names.begin())};
  if (colon != std::string::npos) picture.lines.add(text.substr(colon + 1));
  return picture;
}

std::string draw(const Picture& picture, const trace::Selection& selection) {
  const std::string text = picture.kind == Picture::Kind::memory
                               ? draw_accesses(selection, picture.lines)
                               : draw_lanes_over_time(selection, picture.lines, picture.kind == Picture::Kind::stack);
  return text.empty() ? "Nothing that ran is in this picture.\n" : support::terminal_safe_lines(text);
}

}  // namespace warpsim::viewer
