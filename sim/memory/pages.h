#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace warpsim::sim {

/// Zeroed, aligned memory. A large one costs nothing until it is touched. Throws std::bad_alloc.
class Pages {
 public:
  /// Dense memory gets huge pages, which are much faster to touch and wasteful if few bytes are.
  enum class Use { dense, sparse };

  Pages() = default;
  explicit Pages(std::uint64_t size, Use use = Use::dense);

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(bytes_);
  }

  /// Zeroes the first `size` bytes. Much sparse memory is given back instead of being written.
  void clear(std::size_t size);

 private:
  struct Release {
    std::size_t mapped_size;
    void operator()(void* block) const;
  };

  std::unique_ptr<void, Release> block_;
  std::byte* bytes_ = nullptr;
  Use use_ = Use::dense;
};

/// Memory that a launch is about to fill. Neighbouring blocks run at once, so left to themselves all workers would
/// fault on the same huge page and wait for each other. Here each takes pages of its own.
class PageWarming {
 public:
  void add(std::byte* bytes, std::size_t size);
  /// Every worker calls it, and it returns when no page is left to take.
  void share();

 private:
  std::vector<std::span<std::byte>> pages_;
  std::atomic<std::size_t> taken_ = 0;
};

}  // namespace warpsim::sim
