// Source files as people save and name them.
#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::cli {
namespace {

/// With a byte order mark, CRLF, and comments in UTF-8 and Latin-1.
constexpr std::string_view program =
    "\xef\xbb\xbf#include \"größe.h\"\r\n"
    "// 線程, caf\xe9\r\n"
    "__global__ void overrun(int* out) {\r\n"
    "  out[threadIdx.x + 1] = LETTER;  // über\r\n"
    "}\r\n"
    "int main() {\r\n"
    "  int* data;\r\n"
    "  cudaMalloc(&data, SIZE * sizeof(int));\r\n"
    "  overrun<<<1, 64>>>(data);\r\n"
    "}\r\n";

struct SavedProgram : Workspace {
  SavedProgram() {
    std::filesystem::create_directory(path("o'brien, é"));
    write("mein Kérnel's 線.CU", program);
    set_size("64");
  }
  void set_size(const std::string& size) const {
    write("o'brien, é/größe.h", "\xef\xbb\xbf#define SIZE \\\r\n  " + size + "\r\n");
  }
  Outcome run(const std::string& compiler, const std::string& options = "") const {
    return shell("warpsim run mein*.CU -I o\\'brien* \"-DLETTER='a'\" --compiler " + compiler + " " + options);
  }

  void check_with(const std::string& compiler) const {
    const Outcome whole = run(compiler);
    INFO(whole.err);
    CHECK(whole.status == 1);
    CHECK(contains(whole.err, "--> mein Kérnel's 線.CU:4\n"));
    CHECK(contains(whole.err, "4 |   out[threadIdx.x + 1] = LETTER;  // über\n"));
    CHECK(contains(whole.err, "`data` was allocated at mein Kérnel's 線.CU:8\n"));
    CHECK(shell("cp .cache/warpsim/builds/*/result/mein* 'built é' && warpsim exec -- './built é' 2>&1 | grep -c CU:")
              .out == "3\n");
    CHECK(run(compiler, "--block 1 --arg 'out=i32[2]:zeros' --print out").out == "out = [0, 97]\n");

    set_size("65");
    CHECK(run(compiler).status == 0);

    write("wide.cu", std::string_view("\xff\xfei\0n\0t\0 \0x\0;\0", 14));
    CHECK(contains(shell("warpsim run wide.cu --compiler " + compiler).err, "UTF-16"));
  }
};

TEST_CASE_FIXTURE(SavedProgram, "clang builds a source however it is saved and named") { check_with("clang"); }

TEST_CASE_FIXTURE(SavedProgram, "nvcc builds a source however it is saved and named" *
                                    doctest::skip(!support::find_on_path("nvcc"))) {
  check_with("nvcc");
  write("a,b.cu", program);
  CHECK(contains(shell("warpsim run a,b.cu --compiler nvcc").err, "a comma in its name"));
}

TEST_CASE_FIXTURE(Workspace, "an installation that the loader cannot be pointed to is refused") {
  const Outcome outcome =
      shell("mkdir -p a:b/lib/warpsim/include && cp \"$(command -v warpsim)\" a:b && a:b/warpsim exec -- true");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "no colon or semicolon"));
}

}  // namespace
}  // namespace warpsim::cli
