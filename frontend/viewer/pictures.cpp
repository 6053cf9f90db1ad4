#include "frontend/viewer/pictures.h"

#include "frontend/support/text.h"
#include "frontend/viewer/lane_picture.h"
#include "frontend/viewer/memory_picture.h"

namespace warpsim::viewer {

std::string draw(const Picture& picture, const trace::Selection& selection) {
  const std::string text = picture.kind == Picture::Kind::memory
                               ? draw_accesses(selection, picture.lines)
                               : draw_lanes_over_time(selection, picture.lines, picture.kind == Picture::Kind::stack);
  return text.empty() ? "Nothing that ran is in this picture.\n" : support::terminal_safe_lines(text);
}

}  // namespace warpsim::viewer
