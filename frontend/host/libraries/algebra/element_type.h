#pragma once

#include <library_types.h>

#include <cstddef>

#include "frontend/host/libraries/algebra/number.h"

namespace warpsim::libraries {

/// How numbers are stored.
struct ElementType {
  cudaDataType id;
  const char* name;
  std::size_t bytes;
  bool is_complex;
  Number (*decode)(const std::byte* from);
  void (*encode)(Number value, std::byte* to);
};

/// Null if no routine takes that type.
const ElementType* find_element_type(cudaDataType id);

}  // namespace warpsim::libraries
