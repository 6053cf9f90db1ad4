#pragma once

#include "frontend/course/lesson.h"

namespace warpsim::course {

/// Listings under their files' names, for a terminal: in columns, or one below another if those would be too wide.
std::string side_by_side(const std::vector<Listing>& listings);

}  // namespace warpsim::course
