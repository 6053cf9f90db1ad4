#include "frontend/viewer/lane_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "frontend/support/text.h"
#include "frontend/trace/counts.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/wording.h"
#include "frontend/viewer/survey.h"

namespace warpsim::viewer {
namespace {

constexpr std::size_t most_rows = 200, most_threads = 128, most_entries = 6, widest_caption = 60;

/// The source line of an instruction without its comment, or else the instruction.
std::string caption_of(const trace::Program& program, trace::SourceText& source, trace::Pc pc) {
  const trace::CodeLine& code = program.code[pc];
  std::string_view text = source.at(pc);
  text = support::trim(text.substr(0, text.find("//")));
  if (text.empty()) return code.text;
  // PTX is aligned with runs of spaces, which a narrow column has no room for.
  std::string caption;
  std::ranges::unique_copy(text, std::back_inserter(caption), [](char a, char b) { return a == ' ' && b == ' '; });
  return caption;
}

/// What one warp did in a row.
struct Cell {
  trace::Pc pc = 0;
  sim::LaneMask active = 0, executed = 0;
};

struct Row {
  trace::Pc pc = 0;
  std::map<std::uint32_t, Cell> cells;  ///< By warp.
  std::string waiting;
};

class LanePicture {
 public:
  LanePicture(const trace::Launch& launch, const trace::Filter& filter, bool with_stack)
      : launch_(launch), with_stack_(with_stack) {
    for (std::uint32_t warp = 0; warp < launch.warps_per_block(); ++warp) {
      if (!filter.warps.contains(warp)) continue;
      // A stack belongs to one warp.
      const bool fits = with_stack ? warps_.empty() : (warps_.size() + 1) * launch.warp_size <= most_threads;
      if (fits) warps_.push_back(warp);
      hidden_warps_ += fits ? 0 : 1;
    }
  }

  void add(const trace::Event& step, const trace::WarpState& warp, const trace::NumberSet& lines) {
    if (step.kind == trace::Kind::step) flow_ += trace::flow_of(step, *launch_.program);
    if (!lines.contains(code(step.pc).line) || !std::ranges::binary_search(warps_, step.warp)) return;
    if (is_compilers_jump(code(step.pc))) return;
    if (hidden_steps_ != 0 || !continues_row(step)) {
      if (rows_.size() == most_rows) return void(++hidden_steps_);
      rows_.push_back({.pc = step.pc, .waiting = with_stack_ ? entries_below_top(warp.stack) : ""});
    }
    Cell& cell = rows_.back().cells[step.warp];
    cell = {step.pc, step.active, cell.executed | step.executed};
  }

  std::string text() const {
    if (rows_.empty()) return {};
    trace::SourceText source(*launch_.program);
    std::vector<std::string> captions;
    std::size_t width = 0;
    for (const Row& row : rows_) {
      captions.push_back(fmt::format("{:.{}}", caption_of(*launch_.program, source, row.pc), widest_caption));
      width = std::max(width, captions.back().size());
    }
    const std::size_t lanes_width = std::max<std::size_t>(lanes_of(rows_.front()).size(), 5);
    const auto line = [&](std::string_view lanes, std::string_view number, std::string_view caption,
                          std::string_view rest) {
      return std::string(support::trim_end(
                 fmt::format("{:<{}}  {:>4}  {:<{}}  {}", lanes, lanes_width, number, caption, width, rest))) +
             '\n';
    };
    std::string text = line("lanes", "line", "", with_stack_ ? "waiting on the stack, top first" : "");
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      text += line(lanes_of(row), std::to_string(code(row.pc).line), captions[index], row.waiting);
    }
    return text + footer();
  }

 private:
  const trace::CodeLine& code(trace::Pc pc) const { return launch_.program->code[pc]; }

  /// Compilers file these under whatever line is near, which would then seem to run again.
  bool is_compilers_jump(const trace::CodeLine& code) const {
    return (code.text.starts_with("bra") || code.text == "ret") &&
           !launch_.program->files[code.file].name.ends_with(".ptx");
  }

  /// A row holds one pass through a source line, by each warp that makes it before any other line runs.
  bool continues_row(const trace::Event& step) const {
    if (rows_.empty()) return false;
    const Row& row = rows_.back();
    if (code(row.pc).line != code(step.pc).line || code(row.pc).file != code(step.pc).file) return false;
    const auto cell = row.cells.find(step.warp);
    return cell == row.cells.end() || (cell->second.active == step.active && cell->second.pc < step.pc);
  }

  std::string draw_warp(std::uint32_t warp, sim::LaneMask active, sim::LaneMask executed) const {
    const std::uint64_t threads_left = launch_.block.volume() - std::uint64_t{warp} * launch_.warp_size;
    return trace::draw_lanes(active, executed, std::min<std::uint64_t>(launch_.warp_size, threads_left));
  }

  std::string lanes_of(const Row& row) const {
    std::vector<std::string> parts;
    for (const std::uint32_t warp : warps_) {
      const auto cell = row.cells.find(warp);
      const bool ran = cell != row.cells.end();
      parts.push_back(ran ? draw_warp(warp, cell->second.active, cell->second.executed)
                          : std::string(draw_warp(warp, 0, 0).size(), ' '));
    }
    return support::join(parts, launch_.warp_size == 1 ? "" : "|");
  }

  std::string entries_below_top(const std::vector<trace::StackEntry>& stack) const {
    std::vector<std::string> entries;
    for (std::size_t depth = stack.size(); depth > 1 && entries.size() <= most_entries; --depth) {
      const trace::StackEntry& entry = stack[depth - 2];
      const std::string lanes = draw_warp(warps_.front(), entry.mask, entry.mask);
      entries.push_back(entries.size() == most_entries ? fmt::format("and {} more", depth - 1)
                                                       : fmt::format("{} at {}", lanes, code(entry.pc).line));
    }
    return support::join(entries, "  ");
  }

  std::string footer() const {
    std::string text;
    if (hidden_steps_ != 0)
      text +=
          fmt::format("... and {}; LINES narrows the picture\n", support::counted(hidden_steps_, "more instruction"));
    if (hidden_warps_ != 0)
      text += fmt::format("... and {}; --trace-warp chooses\n", support::counted(hidden_warps_, "more warp"));
    const double slots = static_cast<double>(std::max<std::uint64_t>(flow_.warp_instructions, 1)) * launch_.warp_size;
    return text + fmt::format("{}, {:.0f}% of lanes active, divergent branches: {} of {}\n",
                              support::counted(flow_.warp_instructions, "warp instruction"),
                              100 * static_cast<double>(flow_.lane_instructions) / slots,
                              support::grouped(flow_.divergent_branches), support::grouped(flow_.branches));
  }

  trace::Launch launch_;
  bool with_stack_;
  std::vector<std::uint32_t> warps_;
  std::vector<Row> rows_;
  sim::FlowCounts flow_;
  std::uint64_t hidden_warps_ = 0, hidden_steps_ = 0;
};

}  // namespace

std::string draw_lanes_over_time(const trace::Selection& selection, const trace::NumberSet& lines, bool with_stack) {
  std::optional<LanePicture> picture;
  trace::for_each_event(selection, [&](const trace::Event& event, const trace::Reader& reader) {
    if (!is_step(event)) return;
    if (!picture) picture.emplace(reader.launch(), selection.filter, with_stack);
    picture->add(event, reader.warp_of(event), lines);
  });
  return picture ? picture->text() : "";
}

}  // namespace warpsim::viewer
