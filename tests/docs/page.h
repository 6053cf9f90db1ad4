#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::docs {

/// Something that a page tells its reader to type or to save.
struct Step {
  unsigned line = 0;
  std::string command;             ///< Empty for a file.
  std::string file;                ///< The name in the comment on a block's first line.
  std::vector<std::string> shown;  ///< The command's output, or the file's lines.
  bool is_inline = false;
  bool shown_apart = false;  ///< In a `text` block of its own.
};

/// From code blocks, tables and prose, in order.
std::vector<Step> steps_of_page(std::string_view markdown);
/// From the comments of an example: `// $ COMMAND`, and its output indented below.
std::vector<Step> steps_of_example(std::string_view source);

/// Whether it has an upper-case placeholder, or in prose just names a command and perhaps one option.
bool is_synopsis(const Step& step);

/// With single spaces between its words.
std::string squeezed(std::string_view text);

}  // namespace warpsim::docs
