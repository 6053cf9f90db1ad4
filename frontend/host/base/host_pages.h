#pragma once

#include <sys/mman.h>
#include <memory>
#include <new>

namespace warpsim::host {

/// Zeroed memory on pages of its own, so that they can be protected. They cost nothing until they are touched.
class HostPages {
 public:
  /// Throws std::bad_alloc.
  explicit HostPages(std::size_t bytes) : start_(nullptr, Unmap{bytes + slack}) {
    void* const start = mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    start_.reset(start);
  }

  void* start() const { return start_.get(); }

 private:
  /// It keeps an overrun out of the next allocation.
  static constexpr std::size_t slack = 256;

  struct Unmap {
    std::size_t bytes;
    void operator()(void* start) const { munmap(start, bytes); }
  };

  std::unique_ptr<void, Unmap> start_;
};

}  // namespace warpsim::host
