#include "frontend/cli/workspace.h"
#include "frontend/host/loader/audit/nvcc.h"

namespace warpsim::loader {
namespace {

std::string flags_for(std::string_view command) {
  const std::vector<std::string_view> words = support::split(command, ' ');
  return nvcc_flags_for({words.begin(), words.end()}, "86");
}

std::string ptx_for(const std::string& architectures) { return flags_for("-g -G -c a.cu " + architectures); }

TEST_CASE("nvcc gets line information where it has none, and would not warn") {
  CHECK(flags_for("a.cu") == " -lineinfo -Xcompiler=-g1");
  CHECK(flags_for("-G a.cu") == " -Xcompiler=-g1");
  CHECK(flags_for("-g a.cu") == " -lineinfo");
  CHECK(flags_for("-ccbin /opt/bin/nvc++ a.cu") == " -lineinfo");
  CHECK(flags_for("-cubin -gencode arch=compute_80,code=sm_80 a.cu") == " -lineinfo");
  CHECK(flags_for("-E -arch=native a.cu") == "");

  const cli::Workspace folder;
  CHECK(nvcc_flags_for({"--options-file", folder.write("flags", "-G\n\"-g\""), "a.cu"}, "80") == "");
}

TEST_CASE("nvcc keeps the PTX of each architecture that it compiles for, and of no other") {
  const std::string for_80 = " -gencode=arch=compute_80,code=compute_80";
  CHECK(ptx_for("-gencode arch=compute_80,code=sm_80") == for_80);
  CHECK(ptx_for("--generate-code=arch=compute_80,code=[sm_80,sm_86]") == for_80);
  CHECK(ptx_for("-gencode=code=sm_80,arch=compute_80") == for_80);
  CHECK(ptx_for("-arch compute_80 -code sm_80") == for_80);
  CHECK(ptx_for("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=\"sm_90,compute_90\"") == for_80);
  CHECK(ptx_for("-gencode arch=compute_90a,code=sm_90a") == " -gencode=arch=compute_90a,code=compute_90a");
  CHECK(ptx_for("-arch=native") == " -gencode=arch=compute_86,code=compute_86");
  CHECK(ptx_for("-arch=sm_80") == "");
  CHECK(ptx_for("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_80,code=compute_80") == "");
  CHECK(ptx_for("-gencode arch -code") == "");
}

}  // namespace
}  // namespace warpsim::loader
