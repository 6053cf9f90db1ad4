#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warpsim::isa {

/// In quotes, as `.file` takes it.
std::string string_literal(std::string_view text);

/// Writes the `.debug_str` section, which holds the names of inlined functions.
class InlinedNames {
 public:
  /// What stands for the name after `function_name` in a `.loc`.
  const std::string& label_of(const std::string& name);
  /// Empty if no name was asked for.
  std::string section() const;

 private:
  std::map<std::string, std::string> labels_;
  std::string strings_;
};

}  // namespace warpsim::isa
