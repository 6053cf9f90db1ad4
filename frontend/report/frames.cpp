// A site is shown as rustc shows a macro's expansion: the line itself, and then the calls that lead there. The
// toolkit's and the system's headers are not quoted, and of a long chain only the calls that tell the most.
#include "frontend/report/frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "frontend/report/wording.h"
#include "isa/symbols/names.h"

namespace warpsim::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_whole_chain = 3;
/// An intrinsic such as `atomicAdd` is no deeper, and where its header defines it helps nobody.
constexpr std::size_t deepest_intrinsic = 2;

bool is_installed_header(const std::string& file) {
  const fs::path path = fs::path(file).lexically_normal();
  if (path.extension() == ".py") return true;
  if (path.string().starts_with("/usr/include/") || path.string().starts_with("/usr/lib/")) return true;
  std::error_code ignored;
  for (fs::path folder = path.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename() == "include" && fs::exists(folder / "cuda_runtime.h", ignored)) return true;
  }
  return false;
}

/// The outermost frame in which a site differs from one of the others; beyond its frames if there is none.
std::size_t parting_frame(const Label& label, const std::vector<Label>& labels) {
  const sim::Chain own = sim::chain_of(label.site);
  std::size_t common = own.size();
  for (const Label& other : labels) {
    const sim::Chain chain = sim::chain_of(other.site);
    common = std::min<std::size_t>(common, std::ranges::mismatch(own, chain).in1 - own.begin());
  }
  return common == own.size() ? own.size() : own.size() - 1 - common;
}

Mark site_mark(const Label& label) {
  const std::vector<std::size_t> quoted = quoted_frames(label);
  if (quoted.empty()) return {&label, label.site.source, label.source_text, label.text};
  const std::size_t index = quoted.front();
  Mark mark{&label, label.site.frames[index].source, label.frame_texts[index], label.text};
  if (index > deepest_intrinsic) {
    const isa::SourceLine& innermost = label.site.frames.front().source;
    mark.text += fmt::format(", {} calls deep at {}:{}", index, support::base_name(innermost.file), innermost.line);
  }
  return mark;
}

/// `in this call of `f``
std::string call_text(const Label& label, std::size_t frame, std::size_t last_shown) {
  const std::string& callee = label.site.frames[frame - 1].function;
  std::string text = callee.empty() ? "in this call" : fmt::format("in this call of `{}`", callee);
  if (frame - last_shown > 1)
    text += fmt::format(", through {}", support::counted(frame - last_shown - 1, "further call"));
  return text;
}

void add_call_marks(std::vector<Mark>& marks, const Label& label, const std::vector<Label>& labels) {
  const std::vector<std::size_t> quoted = quoted_frames(label);
  const std::size_t parting = parting_frame(label, labels);
  const bool action_tells =
      std::ranges::count(labels, label.site.action, [](const Label& l) { return l.site.action; }) == 1 &&
      (label.site.action == sim::Action::reads || label.site.action == sim::Action::writes);
  for (std::size_t next = 1, last_shown = quoted.empty() ? 0 : quoted.front(); next < quoted.size(); ++next) {
    const std::size_t frame = quoted[next];
    const isa::SourceLine& source = label.site.frames[frame].source;
    if (quoted.size() > longest_whole_chain && frame != parting && frame != quoted.back() &&
        !is_same_line(source, label.site.source)) {
      continue;
    }
    std::string text = call_text(label, frame, std::exchange(last_shown, frame));
    if (frame <= parting && parting < label.site.frames.size() && action_tells)
      text = fmt::format("{} {}", participle(label.site.action), text);
    const auto says_the_same = [&](const Mark& mark) {
      return is_same_line(mark.source, source) &&
             (mark.text == text || frame > parting || parting == label.site.frames.size());
    };
    if (std::ranges::none_of(marks, says_the_same))
      marks.push_back({&label, source, label.frame_texts[frame], std::move(text)});
  }
}

}  // namespace

void word_frames(Label& label, SourceFiles& sources) {
  for (isa::CallFrame& frame : label.site.frames) {
    frame.function = isa::shortened(isa::function_name(frame.function));
    const bool is_quoted = frame.source.in_user_code || !is_installed_header(frame.source.file);
    label.frame_texts.emplace_back(is_quoted ? sources.line(frame.source.file, frame.source.line).value_or("") : "");
  }
}

std::vector<std::size_t> quoted_frames(const Label& label) {
  std::vector<std::size_t> frames;
  for (std::size_t index = 0; index < std::min(label.frame_texts.size(), label.site.frames.size()); ++index) {
    if (!support::trim(label.frame_texts[index]).empty()) frames.push_back(index);
  }
  return frames;
}

std::vector<Mark> marks_of(const std::vector<Label>& labels) {
  std::vector<Mark> marks(labels.size());
  std::ranges::transform(labels, marks.begin(), site_mark);
  if (!marks.empty()) marks.front().is_primary = true;
  for (const Label& label : labels) add_call_marks(marks, label, labels);
  return marks;
}

}  // namespace warpsim::report
