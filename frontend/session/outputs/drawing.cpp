#include "frontend/session/outputs/drawing.h"

#include <algorithm>

#include "frontend/support/streams.h"

namespace warpsim::session {
namespace {

/// The first block that the user chose, or else that of the grid.
trace::Filter one_block(const trace::Filter& chosen) {
  trace::Filter filter{.blocks = chosen.blocks, .warps = chosen.warps};
  if (filter.blocks.empty()) filter.add("block=0");
  filter.blocks.resize(1);
  return filter;
}

}  // namespace

Drawing::Drawing(const Request& request)
    : pictures_(request.drawings.size()),
      trace_(folder_.path() / "trace.zst"),
      filter_(one_block(trace::Filter::of(request.recording.filter))),
      recorder_([this](std::string_view bytes) { trace_.write(bytes); }, trace::Compression::zstd, filter_) {
  std::ranges::transform(request.drawings, pictures_.begin(), viewer::parse_picture);
}

void Drawing::print() {
  trace_.commit();
  for (const viewer::Picture& picture : pictures_) {
    support::write_stdout(viewer::draw(picture, {.path = trace_.path(), .filter = filter_}) + '\n');
  }
}

}  // namespace warpsim::session
