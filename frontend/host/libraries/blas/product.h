#pragma once

#include <cublas_v2.h>

#include <optional>

#include "frontend/host/libraries/algebra/multiply.h"
#include "frontend/host/libraries/call.h"

namespace warpsim::libraries::blas {

/// An alpha or a beta. The host's is read at the call, and the device's when the work runs. cuBLASLt may have one for
/// each row.
class Factor {
 public:
  Factor(Number value) : value_(value) {}
  Factor(Operand place) : place_(std::move(place)) {}

  /// A column: of one number, or of one for each row.
  Matrix load(DeviceMemory& memory, Index member = 0) const {
    return place_ ? memory.load(memory.member(*place_, member)) : column_of({value_});
  }

 private:
  Number value_;
  std::optional<Operand> place_;
};

inline constexpr Number zero{0}, one{1};

/// A scalar argument.
Factor factor_at(host::Context& context, const char* name, Pointer pointer, bool is_on_host);

Precision precision_of(const Operand& operand);

/// D = alpha A B + beta C, for each member of a batch. With operands of the right shape and structure, that is nearly
/// every routine of BLAS.
struct Product {
  Factor alpha;
  Operand a;
  std::optional<Operand> b;  ///< None for the identity.
  Factor beta;
  Operand c;
  Operand d = c;
  Index count = 1;
  Precision precision = precision_of(d);
  /// For the updates of rank 2: alpha A B is joined by its transpose, conjugated if D is Hermitian.
  bool adds_transpose = false;

  /// One member's result. As BLAS promises, an operand whose factor is zero is not read.
  Matrix evaluate(Device& device, Index member) const;
  void run(Device& device) const;
};

/// Replaces B by the X for which A X = alpha B, for each member of a batch.
struct Solution {
  Factor alpha;
  Operand a, b;
  Index count = 1;

  void run(Device& device) const;
};

}  // namespace warpsim::libraries::blas
