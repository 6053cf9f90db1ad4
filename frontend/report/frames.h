#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/report/diagnostic.h"

namespace warpsim::report {

/// Gives a label's frames the names that the source has, and the text of those that are the user's to edit.
void word_frames(Label& label, SourceFiles& sources);
/// The indices of the frames that have a text, innermost first.
std::vector<std::size_t> quoted_frames(const Label& label);

/// A line of source with something to say under it.
struct Mark {
  const Label* label = nullptr;
  isa::SourceLine source;
  std::string_view source_text;
  std::string text;
  bool is_primary = false;
};

/// A mark for each label, the primary one first, and then for the calls that lead there.
std::vector<Mark> marks_of(const std::vector<Label>& labels);

inline bool is_same_line(const isa::SourceLine& a, const isa::SourceLine& b) {
  return a.line == b.line && a.file == b.file;
}

}  // namespace warpsim::report
