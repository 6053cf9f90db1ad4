#pragma once

#include "frontend/course/lesson.h"

// A learner changes a copy of a lesson. Its text then still speaks of the kernels as they were.
namespace warpsim::course {

/// Copies a lesson's files, and gives their new paths. Overwrites nothing. Throws isa::InputError.
Words copy_lesson(const std::filesystem::path& from, const std::filesystem::path& to);

/// In a copy, replaces the prose of each section that shows or runs a changed file with a note that says so.
/// A copy whose lesson.md has been rewritten is a new lesson, and stays as it is.
void withdraw_stale_prose(Lesson& lesson);

}  // namespace warpsim::course
