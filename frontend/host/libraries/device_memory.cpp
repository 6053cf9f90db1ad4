#include "frontend/host/libraries/device_memory.h"

#include <fmt/core.h>

#include <cstring>

#include "frontend/host/libraries/call.h"

namespace warpsim::libraries {
namespace {

std::byte* element_at(const Operand& operand, Index offset) {
  return static_cast<std::byte*>(host::pointer_to(host::address_of(operand.start) + offset * operand.type->bytes));
}

/// Calls `visit(start, count, earlier)` for each run of neighbouring elements, after `earlier` elements in other runs.
template <class Visit>
void for_each_run(const Operand& operand, Visit visit) {
  std::size_t earlier = 0;
  for (Index column = 0; column < operand.shape.columns; ++column) {
    const Index first = operand.shape.first_row(column), end = operand.shape.end_row(column);
    const Index count = operand.increment == 1 ? end - first : 1;
    for (Index row = first; row < end; row += count, earlier += count)
      visit(element_at(operand, operand.offset_of(row, column)), count, earlier);
  }
}

std::size_t count_of(const Shape& shape) {
  std::size_t count = 0;
  for (Index column = 0; column < shape.columns; ++column)
    count += std::max<Index>(shape.end_row(column) - shape.first_row(column), 0);
  return count;
}

Matrix expanded(Matrix stored, Structure structure) {
  switch (structure) {
    case Structure::as_stored:
      break;
    case Structure::unit_triangle:
      return with_unit_diagonal(stored);
    case Structure::symmetric:
    case Structure::hermitian:
      return mirrored(stored, structure == Structure::hermitian);
    case Structure::diagonal:
      return diagonal_of(stored);
  }
  return stored;
}

}  // namespace

void DeviceMemory::check(const Operand& operand) {
  const std::size_t bytes = operand.bytes_spanned();
  if (bytes == 0) return;
  try {
    const host::MemoryKind kind = memory_.kind_of(operand.start, bytes);
    if (operand.is_on_host) {
      require(kind != host::MemoryKind::device, "that is device memory, where the host's is due");
    } else {
      require(kind != host::MemoryKind::pageable, "that is host memory, where the device's is due");
      const std::size_t part = operand.type->is_complex ? operand.type->bytes / 2 : operand.type->bytes;
      require(host::address_of(operand.start) % part == 0, "the pointer is not aligned for that type");
    }
  } catch (CallFailure& failure) {
    failure.cause = fmt::format("operand {}: {}", operand.description(), failure.cause);
    throw;
  }
}

Elements DeviceMemory::gather(const Operand& operand) {
  check(operand);
  const std::size_t size = operand.type->bytes, total = count_of(operand.shape);
  Elements elements{std::vector<std::byte>(total * size)};
  for_each_run(operand, [&](const std::byte* start, std::size_t count, std::size_t earlier) {
    std::memcpy(&elements.bytes[earlier * size], operand.is_on_host ? start : memory_.read(start, count * size).data(),
                count * size);
    if (operand.is_on_host) return;
    const std::span<const std::byte> defined = memory_.defined_bits(start, count * size);
    for (std::size_t byte = 0; byte < defined.size(); ++byte) {
      if (defined[byte] == std::byte{0xff}) continue;
      elements.undefined.resize(total);
      elements.undefined[earlier + byte / size] = true;
    }
  });
  return elements;
}

void DeviceMemory::scatter(const Operand& operand, const Elements& elements) {
  check(operand);
  const std::size_t size = operand.type->bytes;
  for_each_run(operand, [&](std::byte* start, std::size_t count, std::size_t earlier) {
    std::memcpy(operand.is_on_host ? start : memory_.writable(start, count * size).data(),
                &elements.bytes[earlier * size], count * size);
    if (operand.is_on_host || elements.undefined.empty()) return;
    for (std::size_t index = 0; index < count; ++index) {
      if (elements.undefined[earlier + index]) memory_.undefine(start + index * size, size);
    }
  });
}

Matrix DeviceMemory::load(const Operand& operand) {
  const Elements elements = gather(operand);
  Matrix matrix(operand.shape);
  std::size_t index = 0;
  operand.shape.for_each([&](Index row, Index column) {
    Number value = operand.type->decode(&elements.bytes[index * operand.type->bytes]);
    value.is_undefined = !elements.undefined.empty() && elements.undefined[index];
    if (value.is_undefined && first_undefined_.empty()) first_undefined_ = place_of(operand, row, column);
    matrix.set(row, column, operand.is_conjugated ? conjugate(value) : value);
    ++index;
  });
  matrix = expanded(std::move(matrix), operand.structure);
  if (operand.is_transposed) return transposed(matrix);
  return matrix;
}

void DeviceMemory::store(const Operand& operand, const Matrix& matrix) {
  Elements elements{std::vector<std::byte>(count_of(operand.shape) * operand.type->bytes)};
  operand.shape.for_each([&, index = std::size_t{0}](Index row, Index column) mutable {
    Number value = operand.is_transposed ? matrix(column, row) : matrix(row, column);
    if (operand.structure == Structure::hermitian && row == column) value.imaginary = 0;
    operand.type->encode(value, &elements.bytes[index++ * operand.type->bytes]);
    if (matrix.has_undefined()) elements.undefined.push_back(value.is_undefined);
  });
  scatter(operand, elements);
}

Operand DeviceMemory::member(const Operand& batch, Index index) {
  if (!batch.is_array && batch.stride == 0) return batch;
  Operand operand = batch;
  operand.name = fmt::format("{}[{}]", batch.name, index);
  // A wild stride may wrap the address, which `check` then rejects.
  operand.start = host::pointer_to(host::address_of(batch.start) + batch.type->bytes * index * batch.stride);
  if (batch.is_array) {
    const std::string name = "pointer to " + operand.name;
    const void* const entry = host::pointer_to(host::address_of(batch.start) + index * sizeof(void*));
    const Elements pointer = gather(vector_at(name.c_str(), {entry, CUDA_R_64I}, 1));
    if (!pointer.undefined.empty()) throw CallFailure{Error::invalid_value, "the " + name + " is uninitialised"};
    std::memcpy(static_cast<void*>(&operand.start), pointer.bytes.data(), sizeof operand.start);
  }
  return operand;
}

std::string DeviceMemory::place_of(const Operand& operand, Index row, Index column) {
  const std::string element = operand.shape.columns == 1 ? std::to_string(row) : fmt::format("({}, {})", row, column);
  return fmt::format("element {} of operand {}, in `{}`", element, operand.name,
                     memory_.provenance_of(memory_.label_at(host::address_of(operand.start))).name);
}

}  // namespace warpsim::libraries
