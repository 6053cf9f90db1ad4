#include "frontend/session/source_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "frontend/lang/cuda/compiler.h"
#include "frontend/lang/language.h"
#include "frontend/support/process.h"

namespace warpsim::session {
namespace {

constexpr std::string_view handler_prefix = "__ubsan_handle_";

[[noreturn]] void refuse_unchecked(const std::string& file) {
  throw isa::InputError(fmt::format("`--check source` needs checks in the device code, and `{}` has none", file),
                        fmt::format("give `warpsim run` the .cu files, or compile them with clang and `-Xclang {}`",
                                    cuda::source_check_flag));
}

/// clang keeps a program's PTX as text.
bool declares_handler(std::istream& program) {
  const std::string declaration = fmt::format(".extern .func {}", handler_prefix);
  for (std::string line; std::getline(program, line);) {
    if (line.starts_with(declaration)) return true;
  }
  return false;
}

}  // namespace

Request with_source_checks(Request request) {
  if (!request.machine.checks.source) return request;
  if (&lang::language_of(request.launch.files) == &lang::shader_language())
    throw isa::InputError("`--check source` is for CUDA source", "a shader's array indices are always checked");
  request.compiler.checks_source = true;
  return request;
}

void require_source_checks(const Request& request, const isa::Module& module) {
  // Source that was built here may simply have nothing to check.
  if (!request.machine.checks.source || &lang::language_of(request.launch.files) == &lang::cuda_language()) return;
  const auto is_handler = [](const isa::Function& function) { return function.name.starts_with(handler_prefix); };
  if (std::ranges::none_of(module.functions, is_handler)) refuse_unchecked(request.launch.files.front());
}

void require_source_checks(const Request& request, const std::string& program) {
  if (!request.machine.checks.source) return;
  const std::filesystem::path path =
      program.find('/') != std::string::npos ? program : support::find_on_path(program).value_or("").string();
  // What cannot be run at all is refused as that.
  if (!is_regular_file(path)) return;
  std::ifstream file(path, std::ios::binary);
  if (!declares_handler(file)) refuse_unchecked(program);
}

}  // namespace warpsim::session
