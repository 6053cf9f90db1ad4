#include "frontend/course/copies.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/course/exercise.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::course {
namespace {

namespace fs = std::filesystem;
using Part = Lesson::Part;

/// In a copy of a lesson from outside the course, this file holds the path of the original.
constexpr const char* origin_file = ".copied-from";

void write_file(const fs::path& path, std::string_view text) {
  support::OutputFile file(path);
  file.write(text);
  file.commit();
}

/// Line endings apart. A file that the original lacks is no different.
bool differs(const fs::path& original, const fs::path& copy) {
  std::error_code missing;
  if (!is_regular_file(original, missing) || !is_regular_file(copy, missing)) return false;
  std::string before = support::read_file(original), after = support::read_file(copy);
  std::erase(before, '\r');
  std::erase(after, '\r');
  return support::without_byte_order_mark(before) != support::without_byte_order_mark(after);
}

/// The lesson that has the same text, if there is one.
std::optional<fs::path> original_of(const fs::path& folder) {
  std::vector<fs::path> candidates;
  for (const CourseEntry& entry : course_entries()) candidates.push_back(entry.folder);
  std::error_code missing;
  if (exists(folder / origin_file, missing)) candidates.emplace_back(support::read_file(folder / origin_file));
  for (const fs::path& candidate : candidates) {
    if (exists(candidate / "lesson.md", missing) && !differs(candidate / "lesson.md", folder / "lesson.md"))
      return candidate;
  }
  return std::nullopt;
}

Words files_named_in(std::span<const Part> section) {
  Words files;
  for (const Part& part : section) {
    files.insert(files.end(), part.words.begin(), part.words.end());
    for (const Listing& listing : part.listings) files.push_back(listing.file);
  }
  return files;
}

void append_without_prose(std::vector<Part>& parts, std::span<const Part> section, const std::string& changed) {
  const Part blank;
  const std::string note = fmt::format("You have changed {}, so the text about the original is left out.", changed);
  parts.insert(parts.end(), {section.front(), blank, {Part::Kind::prose, note}, blank});
  for (const Part& part : section.subspan(1)) {
    if (part.kind != Part::Kind::prose) parts.insert(parts.end(), {part, blank});
  }
}

}  // namespace

Words copy_lesson(const fs::path& from, const fs::path& to) {
  std::vector<fs::path> names;
  for (const fs::directory_entry& file : fs::directory_iterator(from)) {
    if (file.is_regular_file() && file.path().filename() != origin_file) names.push_back(file.path().filename());
  }
  std::ranges::sort(names);
  std::error_code error;
  for (const fs::path& name : names) {
    if (!exists(symlink_status(to / name, error))) continue;
    throw isa::InputError(fmt::format("{} exists already, so nothing was copied", (to / name).string()),
                          "name a new folder");
  }
  create_directories(to, error);
  if (error) throw isa::InputError(fmt::format("cannot make the folder {}: {}", to.string(), error.message()));
  Words paths;
  // Written anew, since the installed files may be read-only.
  for (const fs::path& name : names) write_file(paths.emplace_back(to / name), support::read_file(from / name));
  if (!original_of(to)) write_file(to / origin_file, original_of(from).value_or(fs::absolute(from)).string());
  return paths;
}

void withdraw_stale_prose(Lesson& lesson) {
  const std::optional<fs::path> original = original_of(lesson.folder);
  if (!original) return;
  // The task of the exercise stays true of an answer to it.
  const std::string starter = has_exercise(lesson.folder) ? read_exercise(lesson.folder).starter : "";
  const auto is_changed = [&](const std::string& file) {
    return file != starter && differs(*original / file, lesson.folder / file);
  };
  std::vector<Part> parts;
  for (auto start = lesson.parts.begin(); start != lesson.parts.end();) {
    const std::span section(start, std::ranges::find(start + 1, lesson.parts.end(), Part::Kind::heading, &Part::kind));
    const Words files = files_named_in(section);
    if (const auto changed = std::ranges::find_if(files, is_changed); changed != files.end()) {
      append_without_prose(parts, section, *changed);
    } else {
      parts.insert(parts.end(), section.begin(), section.end());
    }
    start += std::ssize(section);
  }
  lesson.parts = std::move(parts);
}

}  // namespace warpsim::course
