#include "frontend/support/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "isa/error.h"

namespace warpsim::support {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "warpsim-XXXXXX";
  if (error || mkdtemp(pattern.data()) == nullptr) {
    throw isa::InputError("cannot make a temporary folder: " + (error ? error.message() : std::strerror(errno)),
                          "set TMPDIR to a folder that can be written");
  }
  path_ = fs::absolute(pattern);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

File temporary_file() {
  // The open file outlives its folder.
  const TemporaryFolder folder;
  File file(std::fopen((folder.path() / "file").c_str(), "w+be"), std::fclose);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  return file;
}

}  // namespace warpsim::support
