#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::trace {

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
/// A JSON array of items that are JSON already.
std::string json_list(const std::vector<std::string>& items);

}  // namespace warpsim::trace
