#include <algorithm>

#include "frontend/lang/cuda/compiler.h"
#include "frontend/lang/cuda/source_scan.h"
#include "frontend/lang/language.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"

namespace warpsim::lang {
namespace {

bool describes_launch(const LaunchRequest& request) {
  return !request.arguments.empty() || !request.globals.empty() || request.block || request.grid != sim::Dim3{} ||
         request.shared_bytes != 0;
}

class Cuda final : public Language {
 public:
  bool reads(const std::string& file) const override { return support::is_cuda_source(file); }
  bool takes_several_files() const override { return true; }

  Code compile(const LaunchRequest& request, const CompilerOptions& options) const override {
    return {std::make_shared<isa::Module>(cuda::compile_kernels(request.files, options)), request.kernel};
  }

  ProgramBuilder whole_program(const Request& request) const override {
    const Words& files = request.launch.files;
    cuda::check_sources(files, request.compiler);
    const auto has_main = [](const std::string& file) { return cuda::defines_main(support::read_file(file)); };
    if (describes_launch(request.launch)) return {};
    if (request.program_arguments.empty() && std::ranges::none_of(files, has_main)) return {};
    return [files, options = request.compiler] { return cuda::compile_program(files, options); };
  }
};

}  // namespace

const Language& cuda_language() {
  static const Cuda language;
  return language;
}

}  // namespace warpsim::lang
