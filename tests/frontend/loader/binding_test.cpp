// How a program's calls reach us. Small C files play NVIDIA's libraries, so these tests need no toolkit.
#include <fmt/core.h>

#include "frontend/cli/workspace.h"

namespace warpsim::loader {
namespace {

using cli::contains;
using cli::Outcome;

/// Each function fails as NVIDIA's would with no driver. `cudaCheck` is the user's.
constexpr const char* runtime = R"(
    #define FAILING(name) int name() { volatile int code[8] = {35}; return code[0]; }
    FAILING(__cudaRegisterFatBinary) FAILING(cudaRuntimeGetVersion) FAILING(cudaGLGetDevices) FAILING(cudaCheck)
    #ifdef MARK
    FAILING(MARK)
    #endif)";
constexpr const char* user = R"(#include <stdio.h>
    int cudaRuntimeGetVersion(int*), cudaGLGetDevices(), cudaCheck();
    __attribute__((visibility("default"))) void use(int all) {
      int version = 0, error = cudaRuntimeGetVersion(&version);
      printf("%d %d\n", error, version / 1000);
      if (all) printf("%d\n", cudaCheck()), cudaGLGetDevices();
    })";

struct Programs : cli::Workspace {
  Programs() {
    write("runtime.c", runtime);
    write("user.c", user);
    write("main.c", "void use(int); int main(int count, char** words) { use(count > 1); }");
    write("open.c", R"(#include <dlfcn.h>
        int main(int count, char** words) {
          for (int i = 1; i < count; i += 2) {
            void* library = dlopen(words[i], RTLD_NOW);
            ((void (*)(int))dlsym(library, words[i + 1]))(0);
            dlclose(library);
          }
        })");
  }

  Outcome exec(const std::string& build, const std::string& command = "./a.out") const {
    const Outcome built = shell(build);
    REQUIRE_MESSAGE(built.status == 0, built.err);
    return shell("warpsim exec -- " + command);
  }
};

void check_refused(const Outcome& outcome, const std::string& text) {
  INFO(outcome.err);
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, text));
}

TEST_CASE_FIXTURE(Programs, "a crash of the program is not blamed on a cause that nobody has seen") {
  write("crash.c", "#include <signal.h>\nint main() { raise(SIGSEGV); }");
  const Outcome crashed = exec("cc crash.c");
  CHECK(contains(crashed.err, "ended by signal 11"));
  CHECK(contains(crashed.err, "one usual cause"));
}

TEST_CASE_FIXTURE(Programs, "a static runtime is replaced in a program, and in linked and opened libraries") {
  CHECK(exec("cc main.c user.c runtime.c").out == "0 13\n");
  CHECK(exec("cc -no-pie main.c user.c runtime.c -DMARK=cudaGetDeviceProperties_v2 && strip -g a.out").out == "0 12\n");
  const std::string library = "cc -shared -fPIC -fvisibility=hidden user.c runtime.c";
  CHECK(exec(library + " -o new.so && cc main.c ./new.so").out == "0 13\n");
  CHECK(exec(library + " -o old.so -DMARK=cudaGetDeviceProperties_v2 && cc open.c",
             "./a.out ./new.so use ./old.so use ./new.so use")
            .out == "0 13\n0 12\n0 13\n");
}

TEST_CASE_FIXTURE(Programs,
                  "a static runtime's unsupported function or version is refused, and no function of the user's") {
  const Outcome outcome = exec("cc main.c user.c runtime.c", "./a.out all");
  CHECK(outcome.out == "0 13\n35\n");
  check_refused(outcome, "calls `cudaGLGetDevices`");
  check_refused(exec("cc main.c user.c runtime.c -DMARK=cudaBindTexture"), "libcudart.so.11");
}

TEST_CASE_FIXTURE(Programs, "a static cuRAND is replaced too") {
  write("random.c", R"(#define FAILING(name) int name() { volatile int code[8] = {203}; return code[0]; }
      FAILING(curandCreateGenerator) FAILING(curandGeneratePoissonMethod)
      int main() { return curandGeneratePoissonMethod(); })");
  check_refused(exec("cc random.c runtime.c"), "calls `curandGeneratePoissonMethod`");
}

TEST_CASE_FIXTURE(Programs, "neither an RPATH nor another file name gets NVIDIA's runtime past ours") {
  write("check.c", "int cudaCheck() { return 0; }");
  for (const std::string name : {"libcudart.so.12", "libcudart-0a1b2c.so.12.4"}) {
    const std::string build = fmt::format(
        "mkdir -p lib && cc -shared -fPIC runtime.c -Wl,-soname,{0} -o lib/{0} && "
        "cc main.c user.c check.c lib/{0} -Wl,--disable-new-dtags,-rpath,'$ORIGIN/lib'",
        name);
    CHECK(exec(build).out == "0 12\n");
  }
}

TEST_CASE_FIXTURE(Programs, "each stand-in can be bound at once or opened, and refuses only what is called") {
  const std::string folder = support::shell_word(PROGRAM_FOLDER "/lib/warpsim");
  REQUIRE(shell("cc open.c -o open").status == 0);
  for (const auto& [library, function] :
       std::initializer_list<std::pair<std::string, std::string>>{{"libcuda.so", "cuGLInit"},
                                                                  {"libcuda.so.1", "cuEGLStreamConsumerConnect"},
                                                                  {"libcudart.so.12", "cudaGLGetDevices"},
                                                                  {"libcudart.so.13", "cudaGLGetDevices"},
                                                                  {"libcublas.so.12", "cublasXtCreate"},
                                                                  {"libcublas.so.13", "cublasXtCreate"},
                                                                  {"libcublasLt.so.12", "cublasLtCtxInit"},
                                                                  {"libcublasLt.so.13", "cublasLtCtxInit"},
                                                                  {"libcurand.so.10", "curandGeneratePoissonMethod"}}) {
    write("call.c", "int f(); int main(int count, char** words) { return count > 1 ? f() : 0; }");
    CHECK(exec(fmt::format("cc call.c -Df={} -Wl,-z,now -L{} -l:{}", function, folder, library)).status == 0);
    const std::string refusal = fmt::format("calls `{}`", function);
    check_refused(shell("warpsim exec -- ./a.out call"), refusal);
    check_refused(shell(fmt::format("warpsim exec -- ./open {} {}", library, function)), refusal);
  }
}

TEST_CASE_FIXTURE(Programs, "a process that has lost the auditor is told so") {
  check_refused(exec("cc open.c", "env -u LD_AUDIT ./a.out libcuda.so cuInit"), "LD_AUDIT");
}

TEST_CASE_FIXTURE(Programs, "another of NVIDIA's libraries may be linked, but not called") {
  write("fft.c", "int cufftPlan1d() { return 0; }");
  write("call.c", "int cufftPlan1d(); int main(int count, char** words) { return count > 1 ? cufftPlan1d() : 0; }");
  const auto build = [](const std::string& name) {
    return "cc -shared -fPIC fft.c -Wl,-soname," + name + " -o " + name + " && cc call.c -fno-plt ./" + name +
           " -Wl,-rpath,'$ORIGIN'";
  };
  CHECK(exec(build("libcufft.so.12")).status == 0);
  check_refused(shell("warpsim exec -- ./a.out call"), "calls `cufftPlan1d`");
  check_refused(exec("cc open.c", "./a.out ./libcufft.so.12 cufftPlan1d"), "calls `cufftPlan1d`");
  CHECK(exec(build("libcufft_of_mine.so.1"), "./a.out call").status == 0);
}

TEST_CASE_FIXTURE(Programs, "the driver's private tables are refused to a stripped runtime, and denied to a compiler") {
  write("private.c", R"(#include <dlfcn.h>
      int f() { void* table; return ((int (*)(void*, void*))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetExportTable"))(&table, &table); }
      int main() { return f() == 0; })");
  check_refused(exec("cc -s private.c"), "-cudart shared");
  CHECK(exec("cc private.c -Df=nvrtcCreateProgram").status == 0);
}

TEST_CASE_FIXTURE(Programs, "a program that uses no CUDA gets no simulator") {
  const Outcome outcome = shell("warpsim exec -- cat /proc/self/maps");
  CHECK(contains(outcome.out, "libwarpsim_audit.so"));
  CHECK(!contains(outcome.out, "libwarpsim_runtime.so"));
}

TEST_CASE_FIXTURE(Programs, "a library may have much static thread-local storage") {
  write("large.c", R"(#include <stdio.h>
      __thread char text[100000] __attribute__((tls_model("initial-exec"))) = "kept";
      void use(int all) { printf("%s %d\n", text, all); })");
  CHECK(exec("cc -shared -fPIC large.c -o large.so && cc main.c ./large.so", "./a.out all").out == "kept 1\n");
  write("auditor.c", "unsigned la_version(unsigned version) { return version; }");
  CHECK(exec("cc -shared -fPIC auditor.c -o auditor.so", R"(sh -c 'LD_AUDIT=$LD_AUDIT:./auditor.so ./a.out')").out ==
        "kept 0\n");
}

TEST_CASE_FIXTURE(Programs, "a program with AddressSanitizer runs") {
  const Outcome outcome = exec("cc -fsanitize=address main.c user.c runtime.c", "env -u ASAN_OPTIONS ./a.out");
  CHECK(outcome.out == "0 13\n");
  CHECK(outcome.status == 0);
}

}  // namespace
}  // namespace warpsim::loader
