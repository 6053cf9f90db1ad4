#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "frontend/host/libraries/operand.h"
#include "frontend/host/memory/memory.h"

namespace warpsim::libraries {

/// An operand's stored elements, column by column with nothing between them.
struct Elements {
  std::vector<std::byte> bytes;
  std::vector<bool> undefined;  ///< For each element; empty if all are initialised.
};

/// The one way in which the libraries reach memory. It touches an operand's elements, and never what lies between
/// them. Each function throws CallFailure, before it writes, for an operand that does not lie in one allocation.
class DeviceMemory {
 public:
  explicit DeviceMemory(host::Memory& memory) : memory_(memory) {}

  void check(const Operand& operand);

  /// For moving elements as they are.
  Elements gather(const Operand& operand);
  void scatter(const Operand& operand, const Elements& elements);

  /// For computing: the whole matrix as the routine sees it.
  Matrix load(const Operand& operand);
  /// Takes those elements that the operand stores.
  void store(const Operand& operand, const Matrix& matrix);

  /// Of a batch.
  Operand member(const Operand& batch, Index index);

  /// Names the first uninitialised element that was loaded; empty if there was none.
  const std::string& first_undefined() const { return first_undefined_; }

 private:
  std::string place_of(const Operand& operand, Index row, Index column);

  host::Memory& memory_;
  std::string first_undefined_;
};

}  // namespace warpsim::libraries
