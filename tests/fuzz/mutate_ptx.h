#pragma once

#include "fuzz/mutate.h"

namespace warpsim::fuzz {

/// Inserts a random form of the instruction table, with a function's own registers, variables and labels as operands.
/// Changes a line or a token instead at times, and always if the text does not parse.
std::string mutate_ptx(std::string text, Random& random);

}  // namespace warpsim::fuzz
