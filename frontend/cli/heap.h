#pragma once

namespace warpsim::cli {

/// Asks for huge pages under the start of the heap. A large module is many small allocations, and faulting their pages
/// in one by one would be a quarter of the time that it takes to load.
void put_heap_on_huge_pages();

}  // namespace warpsim::cli
