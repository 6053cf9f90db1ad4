#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warpsim::shader {

/// A new private folder, removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// A copy of a shader and its includes, with the same line numbers, as glslang can read them: without a byte order
/// mark, with includes resolved and with `#pragma once` spelt as a guard.
class StagedSources {
 public:
  StagedSources(const std::string& path, bool is_hlsl, std::vector<std::string> include_folders);

  const std::filesystem::path& folder() const { return folder_.path(); }
  std::string main_file() const { return folder() / staged_name(0); }
  /// Replaces the paths of the copies with the user's.
  std::string with_original_paths(std::string text) const;

  /// The text of all the files, without comments.
  const std::string& code() const { return code_; }
  /// The words after each `#pragma`.
  const std::vector<std::vector<std::string>>& pragmas() const { return pragmas_; }

 private:
  static std::string staged_name(std::size_t index) { return std::to_string(index) + ".source"; }
  std::size_t index_of(const std::filesystem::path& path);
  void stage(std::size_t index);
  std::string resolve_include(std::string_view line, const std::filesystem::path& includer);

  TemporaryFolder folder_;
  bool is_hlsl_;
  std::vector<std::string> include_folders_, originals_;
  std::map<std::filesystem::path, std::size_t> indices_;
  std::string code_;
  std::vector<std::vector<std::string>> pragmas_;
};

}  // namespace warpsim::shader
