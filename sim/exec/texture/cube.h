#pragma once

#include <span>

#include "sim/exec/texture/taps.h"

namespace warpsim::sim::texture {

using Vector = std::array<float, 3>;

/// The face that a direction points at. Ties go to z, and then to y.
unsigned face_of(const Vector& direction);
/// A vector in the frame of a face: along its rows, down its columns, and out of the cube.
Vector seen_from(unsigned face, const Vector& vector);

/// Turns the position's directions into coordinates on a face, and its layers into slices.
[[gnu::noinline]] void project_on_faces(Position& position, ChunkMask lanes);

/// Moves those of a filter's four taps that lie beyond an edge of their face to the next face.
[[gnu::noinline]] void cross_edges(std::span<Tap, 4> taps, std::uint32_t size, ChunkMask lanes);

}  // namespace warpsim::sim::texture
