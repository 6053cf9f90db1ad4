#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::cuda {

/// What making one file involved.
struct BuildRecord {
  std::vector<std::string> inputs;  ///< Every file that was read.
  std::string messages;             ///< The compiler's warnings.
};

struct Recipe {
  std::string key;   ///< Everything that decides the result, apart from the contents of the inputs.
  std::string name;  ///< Of the file that is made.
  /// Where a new header would be found in place of one that was read.
  std::vector<std::filesystem::path> include_folders;
  /// Makes `output`, which lies in an empty scratch folder.
  std::function<BuildRecord(const std::filesystem::path& output)> make;
};

struct CachedFile {
  std::filesystem::path path;
  std::string messages;
};

/// `warpsim` in XDG_CACHE_HOME, or else in ~/.cache.
std::filesystem::path default_cache_folder();

/// Follows the recipe, unless its result is there and no input has changed. Any number of processes may call it at
/// once. Results that have not been used for a month are removed.
CachedFile build_or_reuse(const std::filesystem::path& cache, const Recipe& recipe);

/// The prerequisites in a make rule, as compilers write them with -MD.
std::vector<std::string> parse_dependencies(std::string_view rule);

}  // namespace warpsim::cuda
