#pragma once

#include <forward_list>
#include <string>

#include "isa/ptx/flat_map.h"

namespace warpsim::isa {

/// Flattens nested scopes: a name that is taken gets a number.
class UniqueNames {
 public:
  /// The names of `outer` count as taken too.
  explicit UniqueNames(const UniqueNames* outer = nullptr) : outer_(outer) {}

  /// `wanted` must outlive this object.
  std::string claim(std::string_view wanted) {
    const auto [repeats, is_new] = repeats_.insert(wanted, 0);
    if (is_new && (outer_ == nullptr || !outer_->is_taken(wanted))) return std::string(wanted);
    std::string& name = numbered_.emplace_front();
    do name = std::string(wanted) + '_' + std::to_string(++repeats);
    while (is_taken(name));
    repeats_.insert(name, 0);
    return name;
  }

  /// Nothing that is claimed later gets this name, which must outlive this object.
  void reserve(std::string_view name) { repeats_.insert(name, 0); }

 private:
  bool is_taken(std::string_view name) const {
    return repeats_.find(name) != nullptr || (outer_ != nullptr && outer_->is_taken(name));
  }

  const UniqueNames* outer_;
  NameMap<unsigned> repeats_;
  std::forward_list<std::string> numbered_;
};

}  // namespace warpsim::isa
