#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "frontend/lang/cuda/compiler.h"
#include "frontend/support/process.h"

namespace warpsim::cuda {

/// One run of a compiler. It makes `output`; one that reads source lists what it read in `output` + ".d".
struct BuildStep {
  support::Command command;
  std::string output;
  bool ends_with_null = false;                             ///< A null byte is to be added to the output.
  std::function<std::string(std::string_view)> rewrite{};  ///< Is applied to the output. May be empty.
};

/// The command lines of one compiler.
class Toolchain {
 public:
  virtual ~Toolchain() = default;
  /// The programs whose change makes earlier builds stale, the compiler first.
  virtual std::vector<std::filesystem::path> programs() const = 0;
  /// The last step's output is the PTX.
  virtual std::vector<BuildStep> make_ptx(const std::string& source, const std::string& output) const = 0;
  /// The last step's output is the object file.
  virtual std::vector<BuildStep> make_object(const std::string& source, const std::string& output) const = 0;
  virtual BuildStep link(const std::vector<std::string>& objects, const std::string& output) const = 0;
};

/// With `relocatable`, device code may use that of other files. Throws isa::InputError if the compiler is missing.
std::unique_ptr<Toolchain> find_toolchain(const CompilerOptions& options, bool relocatable);

}  // namespace warpsim::cuda
