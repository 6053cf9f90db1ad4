// Takes the PTX out of nvcc's container.

#include "frontend/host/code/fat_binary.h"

#include "fuzz/target.h"

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::accepts([&] { host::fat_binary::extract_ptx(fuzz::text_of(data, size)); });
  return 0;
}
