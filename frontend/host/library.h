#pragma once

#include <map>
#include <span>

#include "frontend/host/context.h"

namespace warpsim::host {

/// Device code that a program has loaded while it runs. The driver API's modules are libraries that one context owns.
struct Library {
  static constexpr const char* noun = "module or library";

  // These throw CallFailure for an unknown name.
  Handle kernel(const std::string& name) const;
  DeviceVariable variable(Context& context, const std::string& name) const;

  std::shared_ptr<Image> image;  ///< When it goes, every context unloads it.
  std::map<std::string, Handle> kernels{};
};

Handle load_library(Process& process, const void* code, Context* owner = nullptr);
void unload_library(Process& process, Handle library);
/// The contents of a file of PTX, or of a fat binary.
std::string read_code(const char* path);

/// Links pieces of PTX. What it gives is only good for `load_library`.
class Linker {
 public:
  void add(Process& process, std::string_view code);
  std::string& complete(Process& process);

 private:
  std::string whole_;
};

/// Where a program wants to read what the driver's compiler has to say. Its other options only tune machine code.
class JitLogs {
 public:
  JitLogs(const int* options, void** values, unsigned count);

  /// Does the work, and logs why it has failed if it does.
  void around(const std::function<void()>& work) const;

 private:
  std::span<char> errors_;
};

}  // namespace warpsim::host
