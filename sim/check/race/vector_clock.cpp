#include "sim/check/race/vector_clock.h"

#include <array>
#include <bit>

namespace warpsim::sim {

/// A binary trie with the chains of only children left out.
struct VectorClock::Node {
  std::uint64_t key;   // Any key below this node: they agree above `fork`.
  std::uint64_t fork;  // The bit that picks a child; 0 in a leaf.
  std::uint64_t time;
  std::array<Tree, 2> children;

  bool side_of(std::uint64_t other) const { return (other & fork) != 0; }
};

VectorClock::VectorClock(std::uint64_t key, std::uint64_t time)
    : root_(std::make_shared<Node>(Node{key, 0, time, {}})) {}

std::uint64_t VectorClock::time_of(std::uint64_t key) const {
  const Node* node = root_.get();
  while (node != nullptr && node->fork != 0) node = node->children[node->side_of(key)].get();
  return node != nullptr && node->key == key ? node->time : 0;
}

VectorClock& VectorClock::operator|=(const VectorClock& other) {
  if (other.root_ != nullptr && other.root_ != root_) root_ = root_ == nullptr ? other.root_ : join(root_, other.root_);
  return *this;
}

VectorClock::Tree VectorClock::join(const Tree& a, const Tree& b) {
  if (a == b) return a;
  if (a->fork < b->fork) return join(b, a);
  const std::uint64_t difference = std::bit_floor(a->key ^ b->key);
  std::array<Tree, 2> children;
  if (difference > a->fork) {
    const bool side = (a->key & difference) != 0;
    children[side] = a;
    children[!side] = b;
    return std::make_shared<Node>(Node{a->key, difference, 0, std::move(children)});
  }
  if (a->fork == 0) return a->time > b->time ? a : b;
  if (a->fork == b->fork) {
    children = {join(a->children[0], b->children[0]), join(a->children[1], b->children[1])};
    if (children == b->children) return b;
  } else {
    children = a->children;
    Tree& side = children[a->side_of(b->key)];
    side = join(side, b);
  }
  return children == a->children ? a : std::make_shared<Node>(Node{a->key, a->fork, 0, std::move(children)});
}

}  // namespace warpsim::sim
