#pragma once

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::cli {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

struct Outcome {
  int status = 0;
  std::string out, err;
};

/// A folder of its own, in which shell commands find the program that was built.
class Workspace {
 public:
  Workspace() : folder_(std::filesystem::temp_directory_path() / "warpsim test é-XXXXXX") {
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
    std::filesystem::copy(PROJECT_FOLDER "/examples", folder_, std::filesystem::copy_options::recursive);
  }
  ~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }
  std::string read(const std::string& name) const { return support::read_file(path(name)); }

  Outcome shell(const std::string& command) const {
    const std::string script = "cd " + support::shell_word(folder_) +
                               " && PATH=" + support::shell_word(PROGRAM_FOLDER) +
                               ":$PATH && export XDG_CACHE_HOME=\"$PWD/.cache\" && { " + command + "\n} >.out 2>.err";
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

 private:
  std::string folder_;
};

}  // namespace warpsim::cli
