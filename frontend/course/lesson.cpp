#include "frontend/course/lesson.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>

#include "frontend/support/files.h"
#include "frontend/support/text.h"
#include "frontend/trace/filter.h"

namespace warpsim::course {
namespace {

namespace fs = std::filesystem;
using Kind = Lesson::Part::Kind;

constexpr const char* lessons_folder = "share/warpsim/examples/lessons";

/// The lines that a link such as `loop.ptx` or `loop.ptx#L4-L8` names. Declarations of registers teach nothing.
Listing listing_at(const fs::path& folder, std::string_view link) {
  const std::size_t mark = std::min(link.find('#'), link.size());
  const std::string name(link.substr(0, mark)), text = support::read_file(folder / name);
  trace::NumberSet shown;
  if (std::string range(link.substr(mark)); !range.empty()) {
    std::erase_if(range, [](char letter) { return letter == '#' || letter == 'L'; });
    shown.add(range);
  }
  std::string code;
  std::uint64_t number = 0;
  for (const std::string_view line : support::split(support::trim_end(support::without_byte_order_mark(text)), '\n')) {
    if (!shown.contains(++number) || support::trim(line).starts_with(".reg ")) continue;
    code += fmt::format("{}\n", support::trim_end(fmt::format("{:>3} | {}", number, line)));
  }
  return {name, code};
}

Words words_of(std::string_view command) {
  Words words = shell_words(command);
  if (words.size() < 2 || words[0] != "warpsim" || (words[1] != "run" && words[1] != "inspect" && words[1] != "isa")) {
    throw isa::InputError("a lesson's commands are `warpsim run`, `warpsim inspect` and `warpsim isa`");
  }
  words.erase(words.begin());
  return words;
}

/// The targets of a line that holds only links; otherwise none.
std::vector<std::string_view> links_of(std::string_view line) {
  std::vector<std::string_view> targets;
  while (!line.empty()) {
    const std::size_t middle = line.find("]("), end = line.find(')', middle);
    if (!line.starts_with('[') || end == std::string_view::npos) return {};
    targets.push_back(line.substr(middle + 2, end - middle - 2));
    line = support::trim(line.substr(end + 1));
  }
  return targets;
}

Lesson::Part part_outside_block(const fs::path& folder, std::string_view line) {
  if (line.starts_with('#')) return {Kind::heading, std::string(support::trim(line.substr(line.find(' ') + 1)))};
  Lesson::Part code{Kind::code};
  for (const std::string_view link : links_of(line)) code.listings.push_back(listing_at(folder, link));
  return code.listings.empty() ? Lesson::Part{Kind::prose, std::string(line)} : code;
}

}  // namespace

Words shell_words(std::string_view line) {
  try {
    return boost::program_options::split_unix(std::string(line));
  } catch (const std::runtime_error& error) {
    throw isa::InputError(error.what());
  }
}

Lesson read_lesson(const fs::path& folder) {
  Lesson lesson{fs::absolute(folder)};
  isa::Position place{folder / "lesson.md"};
  const std::string text = support::read_file(place.file);
  std::optional<std::string_view> block;  // The language of the fenced block that is open.
  for (const std::string_view raw : support::split(support::trim_end(support::without_byte_order_mark(text)), '\n')) {
    const std::string_view line = support::trim_end(raw);
    ++place.line;
    try {
      if (line.starts_with("```")) {
        block = block ? std::nullopt : std::optional(line.substr(3));
      } else if (!block) {
        lesson.parts.push_back(part_outside_block(folder, line));
      } else if (block != "sh") {
        lesson.parts.push_back({Kind::prose, fmt::format("    {}", line)});
      } else if (!line.empty()) {
        lesson.parts.push_back({Kind::command, std::string(line), words_of(line), place});
      }
    } catch (const isa::InputError& error) {
      throw isa::InputError(error.what(), error.help(), place);
    } catch (const std::runtime_error& error) {
      throw isa::InputError(error.what(), "", place);
    }
  }
  const auto title = std::ranges::find(lesson.parts, Kind::heading, &Lesson::Part::kind);
  if (title != lesson.parts.end()) lesson.question = title->text;
  return lesson;
}

std::vector<CourseEntry> course_entries() {
  std::vector<CourseEntry> entries;
  // A build tree has the program at its top, and an installation has it in bin/.
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path prefix = is_directory(programs / lessons_folder) ? programs : programs.parent_path();
  std::error_code missing;
  for (const fs::path& folder : fs::directory_iterator(prefix / lessons_folder, missing)) {
    const std::string name = folder.filename();
    const std::size_t dash = name.find('-');
    if (exists(folder / "lesson.md", missing)) entries.push_back({name.substr(0, dash), name.substr(dash + 1), folder});
  }
  std::ranges::sort(entries, {}, [](const CourseEntry& entry) { return std::pair(entry.number.size(), entry.number); });
  return entries;
}

}  // namespace warpsim::course
