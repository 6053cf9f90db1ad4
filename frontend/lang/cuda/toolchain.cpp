#include "frontend/lang/cuda/toolchain.h"

#include <fmt/core.h>

#include <algorithm>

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

/// Such as `80` or `90a`.
std::string architecture_of(const CompilerOptions& options) {
  return options.architecture.empty() ? "80" : options.architecture.substr(options.architecture.find('_') + 1);
}

/// Takes nvcc's option for relocatable device code out of `words`. True if that turns it on.
bool take_rdc_option(support::Command& words) {
  bool is_on = false;
  for (auto word = words.begin(); word != words.end();) {
    const std::string name = word->substr(0, word->find('='));
    if (name != "-rdc" && name != "--relocatable-device-code") {
      ++word;
      continue;
    }
    const auto value = name == *word && word + 1 != words.end() ? word + 1 : word;
    is_on = value->ends_with("true");
    word = words.erase(word, value + 1);
  }
  return is_on;
}

class Nvcc final : public Toolchain {
 public:
  Nvcc(fs::path program, const CompilerOptions& options, bool relocatable)
      : program_(std::move(program)), relocatable_(relocatable) {
    const std::string architecture = "compute_" + architecture_of(options);
    flags_ = {"-arch=" + architecture, "-code=" + architecture, options.device_debug ? "-G" : "-lineinfo"};
    support::Command extra_words = options.extra_words;
    if (take_rdc_option(extra_words)) {
      relocatable_ = true;
    } else if (relocatable) {
      // With relocatable code, CUB would launch kernels from kernels, which the user has not asked for.
      flags_.emplace_back("-DCUB_DISABLE_CDP");
    }
    if (relocatable_) flags_.emplace_back("-rdc=true");
    if (options.optimisation) flags_.push_back(fmt::format("-O{}", *options.optimisation));
    // nvcc's own -I garbles an apostrophe, and it is the host's compiler that reads every header.
    for (const std::string& folder : options.include_folders) {
      flags_.push_back(fmt::format("-Xcompiler=\"-I{}\"", inert(folder)));
    }
    for (const std::string& definition : options.definitions) flags_.push_back("-D" + with_commas_escaped(definition));
    flags_ = flags_ + extra_words;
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
    support::Command command{program_, "-cudart=shared", "-o", inert(output)};
    if (!relocatable_) command.emplace_back("--no-device-link");
    // A toolkit may lack libcuda.so, cuBLAS or cuRAND, and ours are the ones that will run.
    if (std::ranges::any_of(flags_, [](const std::string& flag) { return flag.starts_with("-lcu"); }))
      command.push_back(fmt::format("-Xcompiler=\"-L{}\"", inert(runtime_folder())));
    return {command + objects + flags_, output};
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
        architecture_("sm_" + architecture_of(options)),
        host_level_(fmt::format("-O{}", options.optimisation.value_or(1))),
        device_level_(fmt::format("-O{}", options.device_debug ? 0 : options.optimisation.value_or(2))) {
    flags_ = {"-gline-tables-only", "-Qunused-arguments", "-isystem", runtime_ / "include"};
    for (const std::string& folder : options.include_folders) flags_ = flags_ + support::Command{"-I", folder};
    for (const std::string& definition : options.definitions) flags_ = flags_ + support::Command{"-D", definition};
    flags_ = flags_ + options.extra_words;
    if (options.checks_source) {
      // Code that goes on after a failed check keeps its own flow of control, and so its lanes rejoin where they did.
      device_flags_ = {"-Xclang", std::string(source_check_flag), "-Xclang",
                       "-fsanitize-recover=array-bounds,signed-integer-overflow"};
    }
    if (options.device_debug) device_flags_.emplace_back("-g");
    // All device code is linked as PTX, and our runtime is always there.
    take_rdc_option(flags_);
    std::erase_if(flags_, [](const std::string& flag) { return flag == "-lcudart" || flag == "-lcudadevrt"; });
  }

  std::vector<fs::path> programs() const override { return {program_}; }

  // The PTX is made by way of the IR, since only that says where code was inlined.
  std::vector<BuildStep> make_ptx(const std::string& source, const std::string& output) const override {
    const std::string ir = output + ".ll";
    const support::Command side{"--cuda-device-only", ptx_version(), device_level_, "-S", "-emit-llvm"};
    BuildStep front = compile(cuda_mode() + side, source, ir);
    front.command = front.command + device_flags_;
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
    const support::Command libraries{runtime_ / "libcudart.so.12",
                                     runtime_ / "libwarpsim_runtime.so",
                                     "-pthread",
                                     "-Wl,--allow-shlib-undefined",
                                     "-L",
                                     runtime_};
    return {support::Command{program_, "-o", output} + objects + libraries + flags_, output};
  }

 private:
  /// PTX 7.8, or the first version that has the architecture.
  std::string ptx_version() const {
    const int number = std::stoi(architecture_.substr(3));
    return fmt::format("--cuda-feature=+ptx{}", number >= 100 ? 87 : architecture_ == "sm_90a" ? 80 : 78);
  }

  /// The SDK version makes <<<>>> call cudaLaunchKernel.
  support::Command cuda_mode() const {
    return {"-nocudainc",       "-nocudalib",
            "--cuda-path=none", "--cuda-gpu-arch=" + architecture_,
            "-Xclang",          "-target-sdk-version=12.0",
            "-include",         "cuda_runtime.h"};
  }

  /// Generates the code that one run on the source would have. When it optimises, that fuses products and sums.
  support::Command back_end() const {
    support::Command command{program_,
                             "--target=nvptx64-nvidia-cuda",
                             "-march=" + architecture_,
                             "--cuda-path=none",
                             ptx_version(),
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
  std::string architecture_, host_level_, device_level_;
  support::Command flags_, device_flags_;
};

}  // namespace

std::unique_ptr<Toolchain> find_toolchain(const CompilerOptions& options, bool relocatable) {
  if (options.checks_source && options.compiler == Compiler::nvcc) {
    throw isa::InputError("`--check source` builds with clang, since nvcc cannot put the checks in",
                          "leave out `--compiler nvcc`");
  }
  const bool needs_clang = options.compiler == Compiler::clang || options.checks_source;
  if (!needs_clang) {
    if (const auto nvcc = support::find_on_path("nvcc")) return std::make_unique<Nvcc>(*nvcc, options, relocatable);
    if (options.compiler) throw isa::InputError("nvcc is not on the PATH", "add it, or use `--compiler clang`");
  }
  for (const std::string_view name : {"clang++-19", "clang++"}) {
    if (const auto clang = support::find_on_path(name)) return std::make_unique<Clang>(*clang, options);
  }
  throw isa::InputError(needs_clang ? "clang++ is not on the PATH" : "neither nvcc nor clang++ is on the PATH",
                        "install clang 19; on Debian and Ubuntu: sudo apt install clang-19");
}

}  // namespace warpsim::cuda
