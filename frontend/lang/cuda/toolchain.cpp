#include "frontend/lang/cuda/toolchain.h"

#include <fmt/core.h>

#include "frontend/lang/cuda/inlined_lines.h"
#include "frontend/lang/cuda/installation.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "isa/error.h"

namespace warpsim::cuda {
namespace {

namespace fs = std::filesystem;

support::Command operator+(support::Command first, const support::Command& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

/// Compilers know an extension only in lower case. Each has its own name for CUDA.
support::Command language_of(const std::string& source, const std::string& cuda) {
  const support::FileKind kind = support::kind_of_file(source);
  if (kind == support::FileKind::c) return {"-x", "c"};
  return {"-x", kind == support::FileKind::cuda ? cuda : "c++", "-std=c++17"};
}

support::Command files_of(const std::string& source, const std::string& output) {
  return {"-MD", "-MF", output + ".d", "-o", output, source.starts_with('-') ? "./" + source : source};
}

class Nvcc final : public Toolchain {
 public:
  Nvcc(fs::path program, const CompilerOptions& options, bool relocatable)
      : program_(std::move(program)), relocatable_(relocatable) {
    flags_ = {"-arch=compute_80", "-code=compute_80", options.device_debug ? "-G" : "-lineinfo"};
    // With relocatable code, CUB would launch kernels from kernels.
    if (relocatable) flags_ = flags_ + support::Command{"-rdc=true", "-DCUB_DISABLE_CDP"};
    if (options.optimisation) flags_.push_back(fmt::format("-O{}", *options.optimisation));
    // nvcc's own -I garbles an apostrophe, and it is the host's compiler that reads every header.
    for (const std::string& folder : options.include_folders) {
      flags_.push_back(fmt::format("-Xcompiler=\"-I{}\"", inert(folder)));
    }
    for (const std::string& definition : options.definitions) flags_.push_back("-D" + with_commas_escaped(definition));
    flags_ = flags_ + options.extra_words;
  }

  std::vector<fs::path> programs() const override {
    return {program_, support::find_on_path("gcc").value_or(program_)};
  }

  std::vector<BuildStep> make_ptx(const std::string& source, const std::string& output) const override {
    return {compile({"-ptx"}, source, output)};
  }

  // The host's line tables let findings name the variable that cudaMalloc filled.
  std::vector<BuildStep> make_object(const std::string& source, const std::string& output) const override {
    if (support::kind_of_file(source) == support::FileKind::cuda &&
        fs::path(source).filename().string().find(',') != std::string::npos) {
      throw isa::InputError(fmt::format("nvcc cannot build a file with a comma in its name, such as {}", source),
                            "rename it, or use `--compiler clang`");
    }
    return {compile({"-c", "-Xcompiler=-g1"}, source, output)};
  }

  BuildStep link(const std::vector<std::string>& objects, const std::string& output) const override {
    const support::Command device_link = relocatable_ ? support::Command{} : support::Command{"--no-device-link"};
    return {support::Command{program_, "-cudart=shared", "-o", inert(output)} + device_link + objects + flags_, output};
  }

 private:
  /// nvcc puts these between double quotes and gives them to a shell.
  static const std::string& inert(const std::string& word) {
    if (const std::size_t at = word.find_first_of("$`\"\\\n"); at != std::string::npos) refuse(word, at);
    return word;
  }

  static std::string with_commas_escaped(const std::string& definition) {
    if (const std::size_t at = definition.find_first_of("$`\\\n"); at != std::string::npos) refuse(definition, at);
    std::string escaped;
    for (const char c : definition) escaped += c == ',' ? "\\," : std::string(1, c);
    return escaped;
  }

  [[noreturn]] static void refuse(const std::string& word, std::size_t at) {
    throw isa::InputError(fmt::format("nvcc would let a shell interpret the character {} in {}", word[at], word),
                          "do without that character, or use `--compiler clang`");
  }

  BuildStep compile(const support::Command& mode, const std::string& source, const std::string& output) const {
    inert(fs::absolute(source));
    return {support::Command{program_, "--extended-lambda", "--expt-relaxed-constexpr"} + language_of(source, "cu") +
                mode + flags_ + files_of(source, inert(output)),
            output};
  }

  fs::path program_;
  bool relocatable_;
  support::Command flags_;
};

class Clang final : public Toolchain {
 public:
  Clang(fs::path program, const CompilerOptions& options)
      : program_(std::move(program)),
        host_level_(fmt::format("-O{}", options.optimisation.value_or(1))),
        device_level_(fmt::format("-O{}", options.device_debug ? 0 : options.optimisation.value_or(2))) {
    flags_ = {"-gline-tables-only", "-Qunused-arguments", "-isystem", runtime_ / "include"};
    for (const std::string& folder : options.include_folders) flags_ = flags_ + support::Command{"-I", folder};
    for (const std::string& definition : options.definitions) flags_ = flags_ + support::Command{"-D", definition};
    flags_ = flags_ + options.extra_words;
  }

  std::vector<fs::path> programs() const override { return {program_}; }

  // The PTX is made by way of the IR, since only that says where code was inlined.
  std::vector<BuildStep> make_ptx(const std::string& source, const std::string& output) const override {
    const std::string ir = output + ".ll";
    const support::Command side{"--cuda-device-only", "--cuda-feature=+ptx78", device_level_, "-S", "-emit-llvm"};
    BuildStep front = compile(cuda_mode() + side, source, ir);
    front.rewrite = mark_inlined_lines;
    BuildStep back{back_end() + support::Command{"-o", output, ir}, output};
    back.rewrite = [ir](std::string_view ptx) { return expand_inlined_lines(ptx, support::read_file(ir)); };
    return {front, back};
  }

  std::vector<BuildStep> make_object(const std::string& source, const std::string& output) const override {
    const support::Command host{host_level_, "-gdwarf-4", "-c"};
    if (support::kind_of_file(source) != support::FileKind::cuda) return {compile(host, source, output)};
    // clang embeds the PTX with neither a length nor an end.
    std::vector<BuildStep> steps = make_ptx(source, output + ".ptx");
    steps.back().ends_with_null = true;
    // Both passes see all of the code, so the second keeps its warnings to itself.
    const support::Command side{"--cuda-host-only",         "-w",      "-Xclang",
                                "-fcuda-include-gpubinary", "-Xclang", steps.back().output};
    steps.push_back(compile(cuda_mode() + side + host, source, output));
    return steps;
  }

  BuildStep link(const std::vector<std::string>& objects, const std::string& output) const override {
    const support::Command libraries{runtime_ / "libcudart.so.12", runtime_ / "libwarpsim_runtime.so", "-pthread",
                                     "-Wl,--allow-shlib-undefined"};
    return {support::Command{program_, "-o", output} + objects + libraries + flags_, output};
  }

 private:
  /// The SDK version makes <<<>>> call cudaLaunchKernel.
  static support::Command cuda_mode() {
    return {"-nocudainc",       "-nocudalib",
            "--cuda-path=none", "--cuda-gpu-arch=sm_80",
            "-Xclang",          "-target-sdk-version=12.0",
            "-include",         "cuda_runtime.h"};
  }

  /// Generates the code that one run on the source would have. When it optimises, that fuses products and sums.
  support::Command back_end() const {
    support::Command command{program_,
                             "--target=nvptx64-nvidia-cuda",
                             "-march=sm_80",
                             "--cuda-path=none",
                             "--cuda-feature=+ptx78",
                             "-S",
                             "-w",
                             "-Qunused-arguments",
                             "-gline-tables-only",
                             "-Xclang",
                             "-disable-llvm-passes"};
    std::string level = device_level_;
    bool fuses = true;
    for (const std::string& flag : flags_) {
      if (flag.starts_with("-O")) level = flag;
      if (flag.starts_with("-ffp-contract=")) fuses = flag.starts_with("-ffp-contract=fast");
    }
    command.push_back(level);
    return fuses && level != "-O0" ? command + support::Command{"-mllvm", "-nvptx-fma-level=2"} : command;
  }

  BuildStep compile(const support::Command& mode, const std::string& source, const std::string& output) const {
    return {support::Command{program_} + language_of(source, "cuda") + mode + flags_ + files_of(source, output),
            output};
  }

  fs::path program_, runtime_ = runtime_folder();
  std::string host_level_, device_level_;
  support::Command flags_;
};

}  // namespace

std::unique_ptr<Toolchain> find_toolchain(const CompilerOptions& options, bool relocatable) {
  if (options.compiler != Compiler::clang) {
    if (const auto nvcc = support::find_on_path("nvcc")) return std::make_unique<Nvcc>(*nvcc, options, relocatable);
    if (options.compiler) throw isa::InputError("nvcc is not on the PATH", "add it, or use `--compiler clang`");
  }
  for (const std::string_view name : {"clang++-19", "clang++"}) {
    if (const auto clang = support::find_on_path(name)) return std::make_unique<Clang>(*clang, options);
  }
  throw isa::InputError(options.compiler ? "clang++ is not on the PATH" : "neither nvcc nor clang++ is on the PATH",
                        "install clang 19; on Debian and Ubuntu: sudo apt install clang-19");
}

}  // namespace warpsim::cuda
