#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// A folder with a lesson.md and its kernels. docs/lessons.md describes the format.
struct Lesson {
  struct Part {
    enum class Kind : std::uint8_t { heading, prose, code, command };

    Kind kind = Kind::prose;
    std::string text;  ///< One line; of code, all of them, with their numbers.
    Words words;       ///< Of a command, those after `warpsim`.
    isa::Position origin;
  };

  std::filesystem::path folder;
  std::string question;
  std::vector<Part> parts;
};

/// Throws isa::InputError.
Lesson read_lesson(const std::filesystem::path& folder);

/// One of the lessons that come with warpsim, in the folder NUMBER-NAME.
struct CourseEntry {
  std::string number, name;
  std::filesystem::path folder;
};

/// In order; empty if they are not installed beside this executable.
std::vector<CourseEntry> course();

}  // namespace warpsim::cli
