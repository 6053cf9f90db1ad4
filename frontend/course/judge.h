#pragma once

#include <functional>
#include <string>

#include "frontend/course/exercise.h"
#include "frontend/data/buffer.h"

namespace warpsim::course {

struct Verdict {
  bool is_right = false;
  std::string text;  ///< What was met, or why not. Safe for a terminal.
};

/// From the words that follow `warpsim run`. Throws isa::InputError.
using RequestReader = std::function<Request(const Words&)>;

/// Runs the answer in each trial, and holds it to what the solution gives there. An answer that does not compile is
/// wrong. Throws isa::InputError if it cannot be read, or if the exercise itself is at fault.
Verdict judge(const Exercise& exercise, const std::string& answer, const RequestReader& read_request);

/// Whether all bits of an element are initialised.
bool is_written(const sim::Device& device, const data::Buffer& buffer, std::uint64_t index);

}  // namespace warpsim::course
