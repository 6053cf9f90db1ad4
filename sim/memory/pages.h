#pragma once

#include <cstddef>
#include <memory>

namespace warpsim::sim {

/// Zeroed, aligned memory. A large one costs nothing until it is touched. Throws std::bad_alloc.
class Pages {
 public:
  /// Dense memory gets huge pages, which are much faster to touch and wasteful if few bytes are.
  enum class Use { dense, sparse };

  Pages() = default;
  explicit Pages(std::size_t size, Use use = Use::dense);

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(bytes_);
  }

 private:
  struct Release {
    std::size_t mapped_size;
    void operator()(void* block) const;
  };

  std::unique_ptr<void, Release> block_;
  std::byte* bytes_ = nullptr;
};

}  // namespace warpsim::sim
