// clang's IR knows the call that each inlined instruction came through, but its PTX gives only the innermost line, and
// its DWARF only one range for each call, which overlap once a loop is unrolled. So the IR is compiled with the number
// of each inlined location in place of its line, and those numbers are then spelt out in the PTX as nvcc would have.
#include "frontend/lang/cuda/inlined_lines.h"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <unordered_map>

#include "frontend/support/text.h"
#include "isa/ptx/debug_text.h"

namespace warpsim::cuda {
namespace {

/// Beyond any real line, and any number of a file that clang gives.
constexpr unsigned first_mark = 1U << 28, first_file = 1U << 20;
constexpr std::size_t nowhere = std::string_view::npos;

unsigned leading_number(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// A line of metadata, such as `!21 = !DILocation(line: 4, column: 5, scope: !22, inlinedAt: !23)`.
struct Node {
  std::string_view text;

  bool is(std::string_view kind) const {
    return text.starts_with('!') && text.substr(0, text.find('(')).ends_with(kind);
  }
  /// From the start of a field's value; empty if there is no such field.
  std::string_view field(std::string_view name) const {
    for (const char before : {'(', ' '}) {
      const std::string key = fmt::format("{}{}: ", before, name);
      if (const std::size_t at = text.find(key); at != nowhere) return text.substr(at + key.size());
    }
    return {};
  }
  unsigned number(std::string_view name) const { return leading_number(field(name)); }
  /// The bytes of a string, in which LLVM writes `\\` or two hexadecimal digits after a backslash.
  std::string string(std::string_view name) const {
    const std::string_view value = field(name);
    std::string bytes;
    for (std::size_t at = 1; at + 1 < value.size() && value[at] != '"'; ++at) {
      auto byte = static_cast<unsigned char>(value[at]);
      if (byte == '\\' && value[++at] != '\\') {
        std::from_chars(&value[at], &value[at] + 2, byte, 16);
        ++at;
      }
      bytes += static_cast<char>(byte);
    }
    return bytes;
  }
};

class Expander {
 public:
  explicit Expander(std::string_view ir) {
    for (const std::string_view line : support::split(ir, '\n')) {
      if (line.starts_with('!') && line.find("!DI") != nowhere) nodes_[leading_number(line.substr(1))] = {line};
    }
  }

  std::string chain(unsigned mark) {
    const auto [known, is_new] = chains_.try_emplace(mark);
    if (is_new) known->second = directives(nodes_[mark - first_mark]);
    return known->second;
  }
  unsigned real_line(unsigned mark) { return nodes_[mark - first_mark].number("realLine"); }
  std::string declarations() const { return files_ + names_.section(); }

 private:
  Node link(const Node& node, std::string_view name) {
    const std::string_view value = node.field(name);
    return value.starts_with('!') ? nodes_[leading_number(value.substr(1))] : Node{};
  }

  std::string directives(const Node& location) {
    const Node caller = link(location, "inlinedAt");
    if (caller.text.empty()) return fmt::format("\t.loc\t{}\n", place(location));
    return directives(caller) + fmt::format("\t.loc\t{}, function_name {}, inlined_at {}\n", place(location),
                                            label(location), place(caller));
  }

  std::string place(const Node& location) {
    const Node file = link(link(location, "scope"), "file");
    const auto [known, is_new] = file_numbers_.try_emplace(file.text, first_file + file_numbers_.size());
    if (is_new) {
      files_ += fmt::format(".file {} {} {}\n", known->second, isa::string_literal(file.string("directory")),
                            isa::string_literal(file.string("filename")));
    }
    const unsigned line = location.number(location.field("inlinedAt").empty() ? "line" : "realLine");
    return fmt::format("{} {} {}", known->second, line, location.number("column"));
  }

  std::string label(const Node& location) {
    Node function = link(location, "scope");
    while (!function.text.empty() && !function.is("!DISubprogram")) function = link(function, "scope");
    return names_.label_of(function.string("name"));
  }

  std::unordered_map<unsigned, Node> nodes_;
  std::unordered_map<unsigned, std::string> chains_;
  std::map<std::string_view, unsigned> file_numbers_;
  std::string files_;
  isa::InlinedNames names_;
};

}  // namespace

std::string mark_inlined_lines(std::string_view ir) {
  std::string marked;
  for (const std::string_view line : support::split(ir, '\n')) {
    const Node node{line};
    if (node.is("!DILocation") && !node.field("inlinedAt").empty()) {
      const std::string_view number = node.field("line");
      marked += fmt::format("{}{}{} ; realLine: {}\n", line.substr(0, line.size() - number.size()),
                            first_mark + leading_number(line.substr(1)), number.substr(number.find(',')),
                            leading_number(number));
    } else {
      marked.append(line) += '\n';
    }
  }
  return marked;
}

std::string expand_inlined_lines(std::string_view ptx, std::string_view marked_ir) {
  constexpr std::string_view directive = "\t.loc\t";
  Expander expander(marked_ir);
  std::string expanded;
  for (const std::string_view line : support::split(ptx, '\n')) {
    // DWARF has the mark too, as the line of a call that is itself inlined.
    if (line.ends_with("// DW_AT_call_line") && leading_number(line.substr(line.find(' ') + 1)) >= first_mark) {
      expanded += fmt::format(".b32 {}\n", expander.real_line(leading_number(line.substr(line.find(' ') + 1))));
      continue;
    }
    const unsigned number = line.starts_with(directive) ? leading_number(line.substr(line.find(' ') + 1)) : 0;
    expanded += number >= first_mark ? expander.chain(number) : std::string(line) + '\n';
  }
  return expanded + expander.declarations();
}

}  // namespace warpsim::cuda
