#include "frontend/host/libraries/operand.h"

#include <fmt/core.h>

#include "frontend/host/libraries/call.h"

namespace warpsim::libraries {
namespace {

/// More elements than any memory has. Below it, no offset overflows.
constexpr double absurd = 0x1p48;

[[noreturn]] void reject(const char* name, std::string_view fault) {
  throw CallFailure{Error::invalid_value, fmt::format("operand {} {}", name, fault)};
}

}  // namespace

Index Operand::offset_of(Index row, Index column) const {
  switch (storage) {
    case Storage::full:
      break;
    case Storage::band:
      return column * leading + std::max<Index>(shape.upper, 0) + row - column;
    case Storage::packed:
      return row + column * (shape.lower <= 0 ? column + 1 : 2 * shape.rows - column - 1) / 2;
  }
  return column * leading + (increment < 0 ? row - (shape.rows - 1) : row) * increment;
}

std::size_t Operand::bytes_spanned() const {
  const Index column = std::min(shape.columns - 1, shape.rows - 1 + shape.upper);
  if (column < 0 || shape.first_row(column) >= shape.end_row(column)) return 0;
  return (offset_of(increment < 0 ? 0 : shape.end_row(column) - 1, column) + 1) * type->bytes;
}

std::string Operand::description() const {
  const std::string size =
      shape.columns == 1 ? std::to_string(shape.rows) : fmt::format("{} x {}", shape.rows, shape.columns);
  std::string layout;
  if (increment != 1) layout = fmt::format(", increment {}", increment);
  if (shape.columns != 1)
    layout = storage == Storage::packed ? ", packed" : fmt::format(", leading dimension {}", leading);
  return fmt::format("{} ({} of {}{})", name, size, type->name, layout);
}

Operand Operand::transposed(bool conjugates) const {
  Operand result = *this;
  result.is_transposed = !is_transposed;
  result.is_conjugated = is_conjugated != conjugates;
  return result;
}

Operand Operand::strided(Index distance) const {
  Operand result = *this;
  result.stride = distance;
  return result;
}

Operand Operand::with(Structure meaning) const {
  Operand result = *this;
  result.structure = meaning;
  return result;
}

const ElementType& element_type(cudaDataType id) {
  if (const ElementType* const type = find_element_type(id)) return *type;
  throw CallFailure{Error::not_supported, fmt::format("it does not take data type {}", int{id})};
}

Operand vector_at(const char* name, Pointer pointer, Index count, Index increment) {
  Operand operand = matrix_at(name, pointer, {count, 1}, std::max<Index>(count, 1));
  if (std::abs(static_cast<double>(increment)) * static_cast<double>(count) >= absurd)
    reject(name, "is absurdly large");
  operand.increment = increment;
  return operand;
}

Operand matrix_at(const char* name, Pointer pointer, Shape shape, Index leading, Storage storage) {
  if (shape.rows < 0 || shape.columns < 0) reject(name, "has a negative size");
  if (storage == Storage::packed) leading = std::max<Index>(shape.rows, 1);
  const auto most = static_cast<double>(std::max({leading, shape.rows, shape.columns, shape.lower, shape.upper}));
  if (most >= absurd || static_cast<double>(leading) * static_cast<double>(shape.columns) >= absurd)
    reject(name, "is absurdly large");
  const Index least = storage == Storage::band ? shape.lower + shape.upper + 1 : std::max<Index>(shape.rows, 1);
  if (leading < least)
    reject(name, fmt::format("has a leading dimension of {}, and needs at least {}", leading, least));
  return {.name = name,
          .start = pointer.start,
          .type = &element_type(pointer.type),
          .shape = shape,
          .leading = leading,
          .storage = storage,
          .is_array = pointer.is_array};
}

}  // namespace warpsim::libraries
