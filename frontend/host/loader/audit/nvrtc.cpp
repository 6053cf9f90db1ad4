#include "frontend/host/loader/audit/nvrtc.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

namespace warpsim::loader {
namespace {

using Compile = int (*)(void* program, int count, const char* const* options);

/// A process may hold several versions of NVRTC. This is the one that the thread is calling.
thread_local Compile real_compile = nullptr;

int compile_with_lines(void* program, int count, const char* const* given) {
  // NVRTC has the error codes for these.
  if (count < 0 || (count > 0 && (given == nullptr || std::count(given, given + count, nullptr) != 0)))
    return real_compile(program, count, given);
  std::vector<const char*> options(given, given + count);
  const auto is_one_of = [](std::initializer_list<std::string_view> words) {
    return [words](std::string_view option) { return std::ranges::find(words, option) != words.end(); };
  };
  // With link-time optimisation there would be no PTX.
  std::erase_if(options, is_one_of({"-dlto", "--dlink-time-opt"}));
  if (std::ranges::none_of(options, is_one_of({"-lineinfo", "--generate-line-info", "-G", "--device-debug"})))
    options.push_back("-lineinfo");
  return real_compile(program, static_cast<int>(options.size()), options.data());
}

class CompileWithLines final : public LazyFunction {
 public:
  explicit CompileWithLines(void* real) : real_(reinterpret_cast<Compile>(real)) {}
  void* bind() override {
    real_compile = real_;
    return reinterpret_cast<void*>(compile_with_lines);
  }

 private:
  Compile real_;
};

class Alias final : public LazyFunction {
 public:
  explicit Alias(void* function) : function_(function) {}
  void* bind() override { return keep(function_); }

 private:
  void* function_;
};

}  // namespace

LazyFunction* nvrtc_replacement(const LoadedObject& nvrtc, std::string_view name) {
  const auto real = [&](std::string_view function) {
    const Elf64_Sym* const symbol = nvrtc.file.dynamic_symbols().function(function);
    if (symbol == nullptr) fail("use NVRTC", "it gives no PTX");
    return nvrtc.at(symbol->st_value);
  };
  if (name == "nvrtcCompileProgram") return new CompileWithLines(real(name));
  if (name == "nvrtcGetCUBIN" || name == "nvrtcGetLTOIR") return new Alias(real("nvrtcGetPTX"));
  if (name == "nvrtcGetCUBINSize" || name == "nvrtcGetLTOIRSize") return new Alias(real("nvrtcGetPTXSize"));
  return nullptr;
}

}  // namespace warpsim::loader
