#include "frontend/host/loader/audit/stand_ins.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>

#include "frontend/host/loader/audit/loaded_object.h"
#include "frontend/host/loader/refusals.h"
#include "stand_in_names.h"

namespace warpsim::loader {
namespace {

std::string path_of(std::string_view library) {
  Dl_info self{};
  dladdr(&stand_in_files, &self);
  const std::string_view file = self.dli_fname;
  return std::string(file.substr(0, file.rfind('/') + 1)).append(library);
}

/// An auditor has a namespace of its own, so a plain dlopen would not reach the program.
void* load(const char* path) {
  void* const library = dlmopen(LM_ID_BASE, path, RTLD_NOW);
  if (library == nullptr) fail("load its CUDA runtime", dlerror());
  return library;
}

/// The process ends here, unless a test runner in it can go on with other tests. Then this gives a function that fails.
void* refuse(const char* refusal, const std::string& library_or_function) {
  using Refusal = decltype(&__warpsimRefuseFunction);
  constexpr int not_supported = 801;
  const auto tell = reinterpret_cast<Refusal>(dlsym(load(path_of(runtime_library).c_str()), refusal));
  // It may also return in a signal handler that has cut into another call.
  if (tell(library_or_function.c_str()) != not_supported) fail("carry out a call", library_or_function.c_str());
  const bool gives_text = library_or_function.ends_with("String") || library_or_function.ends_with("Name");
  return gives_text ? reinterpret_cast<void*>(+[] { return "not supported"; })
                    : reinterpret_cast<void*>(+[] { return not_supported; });
}

class StandInFunction final : public LazyFunction {
 public:
  StandInFunction(std::string_view library, std::string_view name) : library_(library), name_(name) {}

  void* bind() override {
    if (library_ != runtime_library && !is_stand_in(library_)) return refuse("__warpsimRefuseLibrary", library_);
    void* const function = dlsym(load(path_of(library_).c_str()), name_.c_str());
    if (function == nullptr) return refuse("__warpsimRefuseFunction", name_);
    return keep(function);
  }

 private:
  std::string library_, name_;
};

}  // namespace

bool is_stand_in(std::string_view name) { return std::ranges::find(stand_in_files, name) != stand_in_files.end(); }

const char* stand_in_for(std::string_view file) {
  const std::string_view name = file.substr(file.rfind('/') + 1);
  if (!is_stand_in(name)) return nullptr;
  // The dynamic linker holds its lock while it asks, and has done with one answer before it needs the next.
  static std::string& path = *new std::string;
  return (path = path_of(name)).c_str();
}

LazyFunction& stand_in_function(std::string_view library, std::string_view name) {
  return *new StandInFunction(library, name);
}

}  // namespace warpsim::loader
