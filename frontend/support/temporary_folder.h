#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace warpsim::support {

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

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// As std::tmpfile, which ignores TMPDIR: a file to write and read that has no name.
File temporary_file();

}  // namespace warpsim::support
