#include "sim/memory/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace warpsim::sim {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t smallest_dense_mapping = std::size_t{256} << 10, smallest_sparse_mapping = std::size_t{64} << 10;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t smallest_to_give_back = std::size_t{16} << 20;

}  // namespace

Pages::Pages(std::uint64_t size, Use use) : use_(use) {
  const bool huge = use == Use::dense && size >= huge_page;
  const std::size_t alignment = huge ? huge_page : cache_line;
  std::size_t space = size + alignment;
  if (size < (use == Use::dense ? smallest_dense_mapping : smallest_sparse_mapping)) {
    block_ = {std::calloc(space, 1), Release{0}};
  } else if (void* mapped =
                 mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
             mapped != MAP_FAILED) {
    block_ = {mapped, Release{space}};
    if (huge) madvise(mapped, space, MADV_HUGEPAGE);
  }
  if (!block_) throw std::bad_alloc();
  void* start = block_.get();
  bytes_ = static_cast<std::byte*>(std::align(alignment, size, start, space));
}

void Pages::clear(std::size_t size) {
  if (use_ == Use::sparse && size >= smallest_to_give_back) {
    madvise(bytes_, size, MADV_DONTNEED);
  } else {
    std::memset(bytes_, 0, size);
  }
}

void PageWarming::add(std::byte* bytes, std::size_t size) {
  if (size < huge_page) return;
  for (std::size_t start = 0; start < size; start += huge_page)
    pages_.emplace_back(bytes + start, std::min(huge_page, size - start));
}

void PageWarming::share() {
  // Only a hint: if it fails, the pages are faulted in when they are used.
  for (std::size_t next = taken_++; next < pages_.size(); next = taken_++)
    madvise(pages_[next].data(), pages_[next].size(), MADV_POPULATE_WRITE);
}

void Pages::Release::operator()(void* block) const {
  if (mapped_size == 0) {
    std::free(block);
  } else {
    munmap(block, mapped_size);
  }
}

}  // namespace warpsim::sim
