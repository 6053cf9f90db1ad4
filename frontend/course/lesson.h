#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "frontend/request.h"
#include "isa/error.h"

namespace warpsim::course {

/// Lines of a file, with their numbers.
struct Listing {
  std::string file, text;
};

/// A folder with a lesson.md and its kernels. docs/lessons.md describes the format.
struct Lesson {
  struct Part {
    enum class Kind : std::uint8_t { heading, prose, code, command };

    Kind kind = Kind::prose;
    std::string text;  ///< One line.
    Words words;       ///< Of a command, those after `warpsim`.
    isa::Position origin;
    std::vector<Listing> listings;  ///< Of code: those that stand side by side.
  };

  std::filesystem::path folder;
  std::string question;
  std::vector<Part> parts;
};

/// Throws isa::InputError.
Lesson read_lesson(const std::filesystem::path& folder);

/// Splits at spaces, except inside quotes. Throws isa::InputError.
Words shell_words(std::string_view line);

/// One of the lessons that come with warpsim, in the folder NUMBER-NAME.
struct CourseEntry {
  std::string number, name;
  std::filesystem::path folder;
};

/// In order; empty if they are not installed beside this executable.
std::vector<CourseEntry> course_entries();

}  // namespace warpsim::course
