#pragma once

#include <cstdint>
#include <memory>

namespace warpsim::sim {

/// A sparse vector clock: the latest time known of each key. It is immutable, and its copies and joins share what they
/// have in common, so that a chain of n releases through one counter costs n log n and not n squared.
class VectorClock {
 public:
  VectorClock() = default;
  VectorClock(std::uint64_t key, std::uint64_t time);

  bool empty() const { return root_ == nullptr; }
  bool is_same_as(const VectorClock& other) const { return root_ == other.root_; }
  /// 0 if nothing is known.
  std::uint64_t time_of(std::uint64_t key) const;
  VectorClock& operator|=(const VectorClock& other);

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree join(const Tree& a, const Tree& b);

  Tree root_;
};

inline VectorClock operator|(VectorClock a, const VectorClock& b) { return a |= b; }

}  // namespace warpsim::sim
