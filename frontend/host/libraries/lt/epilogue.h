#pragma once

#include "frontend/host/libraries/blas/product.h"
#include "frontend/host/libraries/lt/descriptor.h"

namespace warpsim::libraries::lt {

/// What is done to a product before it is stored: a bias and an activation, or their gradients.
class Epilogue {
 public:
  /// Throws CallFailure where cuBLASLt would refuse.
  Epilogue(const Descriptor& matmul, const blas::Product& product);

  /// Changes one member's result, and writes the epilogue's own outputs.
  void apply(Matrix& result, const blas::Product& product, DeviceMemory& memory, Index member) const;

 private:
  bool has(unsigned step) const { return (steps_ & step) != 0; }

  unsigned steps_;
  /// Each is set only if a step needs it.
  Operand bias_, auxiliary_;
};

}  // namespace warpsim::libraries::lt
