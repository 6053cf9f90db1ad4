#include "frontend/cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace warpsim::cli {

void put_heap_on_huge_pages() {
  constexpr int huge_page = 2 << 20, reserved = 28 << 20, largest_in_heap = 32 << 20;
  // With these, the block comes from the heap and stays in it once freed. Only pages that are touched cost memory.
  mallopt(M_MMAP_THRESHOLD, largest_in_heap);
  mallopt(M_TRIM_THRESHOLD, 2 * largest_in_heap);
  void* block = std::aligned_alloc(huge_page, reserved);
  madvise(block, reserved, MADV_HUGEPAGE);
  std::free(block);
}

}  // namespace warpsim::cli
