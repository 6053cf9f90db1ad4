#include "frontend/host/loader/audit/nvcc.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <set>

#include "frontend/host/loader/audit/restart.h"

namespace warpsim::loader {
namespace {

using Words = std::vector<std::string>;

/// Leaves out empty parts.
Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = text.find_first_of(separators, start);
    parts.emplace_back(text.substr(start, end - start));
  }
  return parts;
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

/// Quotes are dropped, which is enough to recognise options.
Words words_of(std::string_view text) { return split(text, " \t\r\n\"'"); }

std::string contents_of(const std::string& path) {
  std::string text;
  // A pipe can be read only once, and that is for nvcc to do.
  if (path.starts_with("/dev/") || path.starts_with("/proc/")) return text;
  if (std::FILE* const file = std::fopen(path.c_str(), "r")) {
    for (int c = 0; (c = std::fgetc(file)) != EOF;) text += static_cast<char>(c);
    std::fclose(file);
  }
  return text;
}

struct CommandLine {
  Words words;

  bool has(std::initializer_list<std::string_view> flags) const {
    return std::ranges::find_first_of(words, flags) != words.end();
  }

  /// What follows each `NAME` or `NAME=`.
  Words values_of(std::initializer_list<std::string_view> names) const {
    Words values;
    for (auto word = words.begin(); word != words.end(); ++word) {
      const std::size_t equals = word->find('=');
      if (std::ranges::find(names, word->substr(0, equals)) == names.end()) continue;
      if (equals != std::string::npos) {
        values.push_back(word->substr(equals + 1));
      } else if (word + 1 != words.end()) {
        values.push_back(*++word);
      }
    }
    return values;
  }
};

/// The virtual architectures, such as `compute_80`, that the command compiles for without keeping the PTX.
std::set<std::string> architectures_without_ptx(const CommandLine& command, std::string_view native) {
  std::set<std::string> compiled;
  Words kept;
  const auto add = [&](const std::string& architecture, const Words& codes) {
    if (architecture.starts_with("compute_")) compiled.insert(architecture);
    append(kept, codes);
  };
  constexpr std::string_view punctuation = "=,[]\"\\ ";
  for (const std::string& value : command.values_of({"-gencode", "--generate-code"})) {
    const Words parts = split(value, punctuation);
    const auto arch = std::ranges::find(parts, "arch");
    if (arch == parts.end() || arch + 1 == parts.end()) continue;
    Words codes(parts.begin(), arch);
    codes.insert(codes.end(), arch + 2, parts.end());
    add(arch[1], codes);
  }
  const Words architectures = command.values_of({"-arch", "--gpu-architecture"});
  const std::string architecture = architectures.empty() ? "" : architectures.back();
  for (const std::string& codes : command.values_of({"-code", "--gpu-code"}))
    add(architecture, split(codes, punctuation));
  if (architecture == "native") add("compute_" + std::string(native), {});
  for (const std::string& code : kept) compiled.erase(code);
  return compiled;
}

/// NVIDIA's own host compiler has no `-g1`.
bool host_compiler_is_nvidias(const CommandLine& command) {
  Words compilers = command.values_of({"-ccbin", "--compiler-bindir"});
  if (const char* const named = std::getenv("NVCC_CCBIN")) compilers.emplace_back(named);
  return std::ranges::any_of(compilers, [](const std::string& name) { return name.ends_with("nvc++"); });
}

}  // namespace

std::string nvcc_flags_for(Words words, std::string_view native) {
  CommandLine command{std::move(words)};
  for (const std::string& files : command.values_of({"-optf", "--options-file"})) {
    for (const std::string& file : split(files, ",")) append(command.words, words_of(contents_of(file)));
  }
  if (command.has({"-E", "--preprocess", "-M", "--generate-dependencies", "-MM", "--generate-nonsystem-dependencies"}))
    return {};

  std::string flags;
  if (!command.has({"-G", "--device-debug", "-lineinfo", "--generate-line-info"})) flags += " -lineinfo";
  // These make code for one architecture, and nothing for the host.
  if (command.has({"-ptx", "--ptx", "-cubin", "--cubin", "-optix-ir", "--optix-ir", "-ltoir", "--ltoir"})) return flags;
  if (!command.has({"-g", "--debug"}) && !host_compiler_is_nvidias(command)) flags += " -Xcompiler=-g1";
  for (const std::string& architecture : architectures_without_ptx(command, native))
    flags.append(" -gencode=arch=").append(architecture).append(",code=").append(architecture);
  return flags;
}

void add_nvcc_flags(char** arguments) {
  const char* const prepended = std::getenv("NVCC_PREPEND_FLAGS");
  const char* const native = std::getenv("WARPSIM_NATIVE_ARCH");
  if (prepended == nullptr || native == nullptr || !program_path().ends_with("/nvcc")) return;
  Words words = words_of(prepended);
  for (char** argument = arguments; *argument != nullptr; ++argument) words.emplace_back(*argument);
  if (const char* const appended = std::getenv("NVCC_APPEND_FLAGS")) append(words, words_of(appended));
  // The user's flags come later, and so win. An auditor has a C library of its own, which can change a variable of the
  // program's but not add one. That is why warpsim always sets this one.
  setenv("NVCC_PREPEND_FLAGS", (nvcc_flags_for(words, native) + ' ' + prepended).c_str(), 1);
}

}  // namespace warpsim::loader
