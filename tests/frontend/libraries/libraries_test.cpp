#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::cli {
namespace {

/// One for all the tests, so that each program is built once.
const Workspace& workspace() {
  static const Workspace shared;
  static const Outcome copied =
      shared.shell("cp " + support::shell_word(PROJECT_FOLDER "/tests/frontend/libraries/programs") + "/* .");
  return shared;
}

Outcome run(const std::string& words) {
  return workspace().shell(
      "warpsim run --compiler clang -O0 --compiler-option=-lcublas --compiler-option=-lcublasLt "
      "--compiler-option=-lcurand " +
      words);
}

Outcome fault(const std::string& name) { return run("faults.cu -- " + name); }

TEST_CASE("cuBLAS and cuBLASLt compute what the textbook does") {
  for (const std::string program : {"routines.cu", "products.cu", "epilogues.cu"}) {
    const Outcome outcome = run(program);
    INFO(program, outcome.err);
    CHECK(outcome.out == "done\n");
    CHECK(outcome.status == 0);
    CHECK(!contains(outcome.err, "uninitialised"));
  }
}

TEST_CASE("cuRAND gives the numbers that it gives on a GPU") {
  const Outcome outcome = run("random.cu");
  INFO(outcome.err);
  CHECK(outcome.out == workspace().read("random.txt"));
}

TEST_CASE("padding, and C under a beta of zero, raise no alarm") {
  const Outcome outcome = fault("padding");
  CHECK(outcome.out == "22\ndone\n");
  CHECK(outcome.err.starts_with("warpsim: no findings"));
}

TEST_CASE("exactly what is computed from uninitialised elements is uninitialised") {
  const Outcome spoilt = fault("spoilt");
  INFO(spoilt.err);
  CHECK(contains(spoilt.err, "warpsim: cublasSgemm at faults.cu:"));
  CHECK(contains(spoilt.err, "reads uninitialised memory: element (0, 1) of operand A, in `a`"));
  CHECK(contains(spoilt.err, "[uninitialized]"));
  CHECK(!contains(fault("unspoilt").err, "[uninitialized]"));
  CHECK(contains(fault("sum").err, "reads uninitialised memory: element 2 of operand x"));
}

TEST_CASE("cublasScopy carries what is uninitialised in silence, as a copy does") {
  const Outcome outcome = fault("copied");
  CHECK(!contains(outcome.err, "cublasScopy"));
  CHECK(contains(outcome.err, "[uninitialized]"));
}

TEST_CASE("a wrong operand gets a status, and a note that names it") {
  const Outcome outcome = fault("operands");
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  for (const char* note :
       {"CUBLAS_STATUS_INVALID_VALUE: operand B (2 x 2 of CUDA_R_32F, leading dimension 4): 24 bytes at offset 0",
        "operand C[2] (2 of CUDA_R_32F): 8 bytes at offset 16 do not fit in `c`",
        "operand x (2 of CUDA_R_32F): that is host memory", "operand alpha (1 of CUDA_R_32F): that is device memory",
        "operand x is absurdly large", "the pointer to C[0] is uninitialised", "that matrix layout was never created",
        "that cuBLAS handle was never created", "CURAND_STATUS_OUT_OF_RANGE: operand output (6 of"}) {
    INFO(std::string(note));
    CHECK(contains(outcome.err, note));
  }
}

TEST_CASE("what only NVIDIA's library does is refused, with the call's line") {
  const Outcome outcome = fault("fp8");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "cublasGemmEx at faults.cu:"));
  CHECK(contains(outcome.err, "needs a product of 8-, 6- or 4-bit floating-point numbers"));
}

/// A program that prints the value of each constant in our headers, the type of each function that we export, and the
/// layouts of the structs.
std::string interface_printer() {
  const Outcome names =
      workspace().shell("ln -sfn " + support::shell_word(PROJECT_FOLDER "/frontend/lang/cuda/include") +
                        " ours && "
                        "printf '#include <%s.h>\\n' cublas_v2 cublasLt curand > headers.h && "
                        "c++ -xc++ -E -P -Iours headers.h | grep -Eo '\\b(CUBLAS|CURAND|CUDA_[RC]_)\\w+' | sort -u | "
                        "sed 's/.*/VALUE(&)/' && "
                        "nm -D --defined-only " +
                        support::shell_word(PROGRAM_FOLDER "/lib/warpsim/libwarpsim_runtime.so") +
                        " | grep -Eo '\\b(cublas|curand)\\w+' | grep -Ev '^cublasGemm.*Ex$' | sed 's/.*/TYPE(&)/'");
  return R"(#include <cstddef>
#include <cstdio>
#include <typeinfo>
#include "headers.h"
#define VALUE(name) std::printf(#name " %ld\n", long(name));
#define TYPE(function) std::printf(#function " %s\n", typeid(function).name());
int main() {
  VALUE(sizeof(cublasLtMatmulHeuristicResult_t)) VALUE(offsetof(cublasLtMatmulHeuristicResult_t, wavesCount))
  VALUE(sizeof(cublasLtMatmulDescOpaque_t)) VALUE(sizeof(cublasLtMatrixLayoutOpaque_t))
  VALUE(sizeof(cublasLtMatmulPreferenceOpaque_t)) VALUE(sizeof(cublasLtMatrixTransformDescOpaque_t))
)" + names.out +
         "}";
}

TEST_CASE("our headers agree with the toolkit's" * doctest::skip(!support::find_on_path("nvcc"))) {
  workspace().write("interface.cpp", interface_printer());
  const Outcome outcome = workspace().shell(
      "nvcc -cudart none --no-device-link interface.cpp -o theirs && ./theirs > theirs.txt && "
      "c++ -Iours interface.cpp && ./a.out | diff theirs.txt -");
  INFO(outcome.out, outcome.err);
  CHECK(outcome.status == 0);
  CHECK(contains(workspace().read("theirs.txt"), "cublasZhpr2_v2_64 "));
}

}  // namespace
}  // namespace warpsim::cli
