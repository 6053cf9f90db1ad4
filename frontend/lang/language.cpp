#include "frontend/lang/language.h"

#include <fmt/core.h>

namespace warpsim::lang {

LaunchFactory Language::load(const LaunchRequest& request, const CompilerOptions& options) const {
  return [request, module = compile(request, options).module](const sim::Options&) {
    return prepare_kernel(module, request);
  };
}

const Language& language_of(const Words& files) {
  if (files.empty()) throw isa::InputError("no input file was given", "`--help` has examples");
  for (const Language* language : {&ptx_language(), &cuda_language(), &shader_language()}) {
    if (!language->reads(files.front())) continue;
    if (files.size() == 1 || language->takes_several_files()) return *language;
    throw isa::InputError(fmt::format("`{}` is a second input file, but only CUDA source may have several", files[1]),
                          files[1].find('=') == std::string::npos ? "" : "each argument needs its own `--arg`");
  }
  throw isa::InputError(fmt::format("{} is not a kind of file that warpsim reads", files.front()),
                        "it reads .ptx, .cu, .comp, .glsl, .hlsl, .compute and .spv files");
}

}  // namespace warpsim::lang
