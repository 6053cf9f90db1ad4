#pragma once

#include <filesystem>

namespace warpsim::report {

/// A new private folder, removed with its contents.
class TemporaryFolder {
 public:
  /// Throws isa::InputError.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace warpsim::report
