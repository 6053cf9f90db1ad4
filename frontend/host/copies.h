#pragma once

#include <optional>

#include "frontend/host/context.h"

namespace warpsim::host {

/// One side of a copy of rows and layers, as a program describes it: an array, or else pitched memory.
struct Side {
  const void* start = nullptr;
  std::size_t pitch = 0;
  std::size_t rows = 0;  ///< Of a layer; 0 if that is not given.
  Position at{};
  Handle array = nullptr;
};

inline Side side_of_array(Handle array, Position at) { return {.at = at, .array = array}; }

/// Throws CallFailure unless `extent` fits in both sides.
Copy copy_between(Context& context, const Side& to, const Side& from, Extent extent, Direction direction);
/// The copies of `bytes` that run on from one row of an array to the next, as the oldest functions have it.
std::vector<Copy> wrapping_copies(Context& context, Side to, Side from, std::size_t bytes, Direction direction);

/// The stream of an Async call; none for a call that may make the host wait.
using Queue = std::optional<Handle>;

void transfer(Context& context, const Copy& copy, Queue queue);
void transfer(Context& context, const Fill& fill, Queue queue);

}  // namespace warpsim::host
