#pragma once

#include <string_view>
#include <vector>

namespace warpsim::report {

using Tokens = std::vector<std::string_view>;

/// The words, literals and single punctuation marks of C++ source, without its comments and directives.
Tokens tokens_of(std::string_view source);
/// Keywords count too.
bool is_identifier(std::string_view token);

}  // namespace warpsim::report
