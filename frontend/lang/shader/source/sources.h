#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontend/support/temporary_folder.h"

namespace warpsim::shader {

/// Refuses a file that, with `bytes_before`, is past limits::file_bytes.
std::string read_within_limit(const std::string& path, std::size_t bytes_before = 0);

/// glslang garbles the bytes of a string that are not ASCII, so the copies have them escaped. This undoes that.
std::string unescaped(std::string_view text);

/// A copy of a shader and its includes, with the same line numbers, as glslang can read them: without a byte order
/// mark, with includes resolved and with `#pragma once` spelt as a guard.
class StagedSources {
 public:
  StagedSources(const std::string& path, bool is_hlsl, std::vector<std::string> include_folders);

  const std::string& path() const { return originals_[0]; }
  /// Of each file, the shader's first.
  const std::vector<std::string>& texts() const { return texts_; }
  /// Saves the copies: `texts()`, or versions of them.
  void write(const std::vector<std::string>& texts) const;
  void write(std::size_t index, std::string_view text) const;

  const std::filesystem::path& folder() const { return folder_.path(); }
  static std::string staged_name(std::size_t index) { return std::to_string(index) + ".source"; }
  std::string main_file() const { return folder() / staged_name(0); }
  /// The user's path for a file name in the SPIR-V. Empty for a file that was added to `texts()`.
  std::string original_of(const std::string& name) const;
  /// Replaces the paths of the copies with the user's.
  std::string with_original_paths(std::string text) const;

  /// The text of all the files, without comments.
  const std::string& code() const { return code_; }
  /// Whether a line of one of the user's files is, apart from comments and strings.
  bool is_ascii(const std::string& file, std::size_t line) const { return !foreign_lines_.contains({file, line}); }
  bool defines_macro(std::string_view name) const { return macros_.contains(std::string(name)); }
  /// The words after each `#pragma`.
  const std::vector<std::vector<std::string>>& pragmas() const { return pragmas_; }

 private:
  std::size_t index_of(const std::filesystem::path& path);
  void stage(std::size_t index);
  std::string resolve_include(std::string_view line, const std::filesystem::path& includer, std::size_t number);

  support::TemporaryFolder folder_;
  bool is_hlsl_;
  std::vector<std::string> include_folders_, originals_, texts_;
  std::map<std::filesystem::path, std::size_t> indices_;
  std::string code_;
  std::set<std::string> macros_;
  std::set<std::pair<std::string, std::size_t>> foreign_lines_;
  std::size_t includes_ = 0;
  std::vector<std::vector<std::string>> pragmas_;
};

}  // namespace warpsim::shader
