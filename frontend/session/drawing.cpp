#include "frontend/session/drawing.h"

#include <algorithm>

#include "frontend/support/text.h"
#include "frontend/support/files.h"

namespace warpsim::session {
namespace {

viewer::Picture parse_picture(const std::string& text) {
  const std::size_t colon = text.find(':');
  const auto name = std::ranges::find(viewer::picture_names, support::lower_case(text.substr(0, colon)));
  if (name == viewer::picture_names.end()) throw isa::InputError("the pictures are `lanes`, `stack` and `memory`");
  viewer::Picture picture{static_cast<viewer::Picture::Kind>(name - viewer::picture_names.begin())};
  if (colon != std::string::npos) picture.lines.add(text.substr(colon + 1));
  return picture;
}

/// The first block that the user chose, or else that of the grid.
trace::Filter one_block(const trace::Filter& chosen) {
  trace::Filter filter{.blocks = chosen.blocks, .warps = chosen.warps};
  if (filter.blocks.empty()) filter.add("block=0");
  filter.blocks.resize(1);
  return filter;
}

}  // namespace

void add_drawing_option(CommandLine& line, std::vector<viewer::Picture>& pictures) {
  line.option(
      "draw", "PICTURE[:LINES]",
      "Draw block 0 in the terminal: its lanes over time, those and the stack, or its memory accesses. PICTURE is "
      "lanes, stack or memory. --trace-block and --trace-warp choose another part.",
      [&](const std::string& text) { pictures.push_back(parse_picture(text)); });
  line.choices({viewer::picture_names.begin(), viewer::picture_names.end()});
}

Drawing::Drawing(const RunOptions& options, lang::PreparedLaunch& prepared)
    : pictures_(options.drawings),
      trace_(folder_.path() / "trace.zst"),
      filter_(one_block(options.recording.filter)),
      recorder_([this](std::string_view bytes) { trace_.write(bytes); }, trace::Compression::zstd, filter_),
      observer_(recorder_.begin_launch(prepared.launch, options.simulation.machine,
                                       prepared.context(options.simulation.machine.model))) {}

void Drawing::print(const sim::LaunchResult& result) {
  recorder_.end_launch(result);
  trace_.commit();
  for (const viewer::Picture& picture : pictures_) {
    support::write_stdout(viewer::draw(picture, {.path = trace_.path(), .filter = filter_}) + '\n');
  }
}

}  // namespace warpsim::session
