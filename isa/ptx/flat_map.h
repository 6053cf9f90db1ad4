#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace warpsim::isa {

/// A hash map for the reader's short keys: names, and arrays of numbers. Nothing is erased, and values never move.
/// With std::unordered_map, a third of the time to read a large kernel goes into allocating and chasing nodes.
template <class Key, class Value>
class FlatMap {
 public:
  FlatMap() = default;
  FlatMap(FlatMap&&) noexcept = default;  // A copy would point into the original.

  /// Null if the key is absent.
  Value* find(const Key& key) const {
    Entry* const entry = slots_.empty() ? nullptr : slots_[place_of(key)];
    return entry == nullptr ? nullptr : &entry->second;
  }

  /// The key's value, and whether that is the one given.
  std::pair<Value&, bool> insert(const Key& key, Value value) {
    if (2 * size_ >= slots_.size()) grow();
    Entry*& slot = slots_[place_of(key)];
    if (slot != nullptr) return {slot->second, false};
    if (pages_.empty() || pages_.back().size() == pages_.back().capacity()) pages_.emplace_back().reserve(size_ + 4);
    slot = &pages_.back().emplace_back(key, std::move(value));
    ++size_;
    return {slot->second, true};
  }

  bool empty() const { return size_ == 0; }
  /// Calls `visit(key, value)` in the order of insertion.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const std::vector<Entry>& page : pages_) {
      for (const auto& [key, value] : page) visit(key, value);
    }
  }

 private:
  using Entry = std::pair<Key, Value>;

  /// The slot that holds the key, or else the empty one where it belongs.
  std::size_t place_of(const Key& key) const {
    std::uint64_t hash = 0;
    for (const auto part : key) hash = (hash + part) * 0x9e3779b97f4a7c15;
    std::size_t place = hash >> shift_;
    while (slots_[place] != nullptr && slots_[place]->first != key) place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  void grow() {
    shift_ -= 2;
    slots_.assign(std::size_t{1} << (64 - shift_), nullptr);
    for (std::vector<Entry>& page : pages_) {
      for (Entry& entry : page) slots_[place_of(entry.first)] = &entry;
    }
  }

  std::vector<std::vector<Entry>> pages_;
  std::vector<Entry*> slots_;
  std::size_t size_ = 0;
  unsigned shift_ = 62;
};

/// The names must outlive it.
template <class Value>
using NameMap = FlatMap<std::string_view, Value>;

}  // namespace warpsim::isa
