#pragma once

#include <string>
#include <unordered_map>

namespace warpsim::isa {

/// Flattens nested scopes: a name that is taken gets a number.
class UniqueNames {
 public:
  /// The names of `outer` count as taken too.
  explicit UniqueNames(const UniqueNames* outer = nullptr) : outer_(outer) {}

  std::string claim(const std::string& wanted) {
    std::string name = wanted;
    while (is_taken(name)) name = wanted + '_' + std::to_string(++repeats_[wanted]);
    repeats_.emplace(name, 0);
    return name;
  }

 private:
  bool is_taken(const std::string& name) const {
    return repeats_.contains(name) || (outer_ != nullptr && outer_->is_taken(name));
  }

  const UniqueNames* outer_;
  std::unordered_map<std::string, unsigned> repeats_;
};

}  // namespace warpsim::isa
