#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "frontend/lang/prepared_launch.h"

namespace warpsim::lang {

/// Device code, with what `inspect` shows beside it.
struct Code {
  std::shared_ptr<const isa::Module> module;
  std::string kernel{};     ///< The name by which the module knows the request's kernel.
  std::string resources{};  ///< Lines of unescaped text.
};

/// Builds a program, and gives its path.
using ProgramBuilder = std::function<std::filesystem::path()>;

/// The way from files of one kind to a Module and its arguments. Each function throws isa::InputError.
class Language {
 public:
  virtual ~Language() = default;

  virtual bool reads(const std::string& file) const = 0;
  virtual bool takes_several_files() const { return false; }

  virtual Code compile(const LaunchRequest& request, const CompilerOptions& options) const = 0;

  /// Compiles once. By default the factory then binds one argument to each of the kernel's parameters, in order.
  virtual LaunchFactory load(const LaunchRequest& request, const CompilerOptions& options) const;

  /// Empty unless the request is to run a whole program, with its host code.
  virtual ProgramBuilder whole_program(const Request& /*request*/) const { return {}; }
};

/// Throws isa::InputError unless one language takes these files.
const Language& language_of(const Words& files);

const Language& ptx_language();
const Language& cuda_language();
const Language& shader_language();

}  // namespace warpsim::lang
