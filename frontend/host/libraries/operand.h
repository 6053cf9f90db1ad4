#pragma once

#include <string>

#include "frontend/host/libraries/algebra/element_type.h"
#include "frontend/host/libraries/algebra/matrix.h"

namespace warpsim::libraries {

/// A pointer argument, and what it points to.
struct Pointer {
  const void* start;
  cudaDataType type;
  bool is_array = false;  ///< It leads to a pointer for each member of a batch.
};

/// BLAS's three ways to lay out the columns of a matrix.
enum class Storage : std::uint8_t { full, band, packed };

/// How the stored elements stand for a whole matrix.
enum class Structure : std::uint8_t { as_stored, unit_triangle, symmetric, hermitian, diagonal };

/// Where the elements of a scalar, vector or matrix lie. Distances are in elements.
struct Operand {
  std::string name;  ///< As in NVIDIA's manual.
  const void* start = nullptr;
  const ElementType* type = nullptr;
  Shape shape;                       ///< Of what is stored.
  Index leading = 0, increment = 1;  ///< From column to column, and from row to row.
  Storage storage = Storage::full;
  Structure structure = Structure::as_stored;
  bool is_transposed = false, is_conjugated = false;  ///< What the routine sees, compared with what is stored.
  bool is_on_host = false;

  // Of a batch.
  bool is_array = false;
  Index stride = 0;

  /// As the routine sees it.
  Index rows() const { return is_transposed ? shape.columns : shape.rows; }
  Index columns() const { return is_transposed ? shape.rows : shape.columns; }

  /// Of a stored element.
  Index offset_of(Index row, Index column) const;
  /// From `start` to the end of the last element; 0 if there is none.
  std::size_t bytes_spanned() const;
  /// `A (13 x 17 of CUDA_R_32F, leading dimension 20)`.
  std::string description() const;

  Operand transposed(bool conjugates = false) const;
  Operand strided(Index distance) const;
  Operand with(Structure meaning) const;
};

// These throw CallFailure for a type, size or distance that cannot be.
const ElementType& element_type(cudaDataType id);
/// A negative increment puts the first element last.
Operand vector_at(const char* name, Pointer pointer, Index count, Index increment = 1);
/// Packed storage ignores `leading`.
Operand matrix_at(const char* name, Pointer pointer, Shape shape, Index leading, Storage storage = Storage::full);

}  // namespace warpsim::libraries
