#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/request.h"
#include "isa/error.h"
#include "sim/stats.h"

namespace warpsim::course {

/// A count of `--stats` that an exercise can limit.
struct Measure {
  std::string_view key, noun;
  std::uint64_t (*of)(const sim::Stats&);
};

/// A lesson's exercise.cfg. docs/lessons.md describes the format.
struct Exercise {
  /// One launch that an answer must get right.
  struct Trial {
    std::string text;
    Words words;  ///< Options of `warpsim run`.
    isa::Position origin;
  };
  struct Bound {
    Measure measure;
    std::uint64_t most = 0;
    std::string hint;  ///< For an answer that is right but for this.
  };

  std::filesystem::path folder;
  std::string starter, solution;  ///< Files in the folder.
  std::vector<Trial> trials;
  Words outputs;  ///< The buffers that must come out as the solution's do.
  double tolerance = 0;
  std::vector<Bound> bounds;
};

bool has_exercise(const std::filesystem::path& folder);

/// Throws isa::InputError.
Exercise read_exercise(const std::filesystem::path& folder);

/// What an answer must meet, a line each.
Words terms_of(const Exercise& exercise);

}  // namespace warpsim::course
