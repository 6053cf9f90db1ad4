#include "frontend/lang/cuda/compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lang/cuda/build_cache.h"
#include "frontend/lang/cuda/toolchain.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/symbols/link.h"

namespace warpsim::cuda {
namespace {

namespace fs = std::filesystem;

/// The steps that make a given output.
using Plan = std::function<std::vector<BuildStep>(const std::string& output)>;

std::vector<std::string> cuda_sources(std::vector<std::string> sources) {
  std::erase_if(sources,
                [](const std::string& source) { return support::kind_of_file(source) != support::FileKind::cuda; });
  return sources;
}

std::string key_of(const Toolchain& toolchain, const Plan& plan) {
  support::Command words{fs::current_path()};
  for (const BuildStep& step : plan("output")) {
    words.insert(words.end(), step.command.begin(), step.command.end());
    if (step.ends_with_null) words.emplace_back();
  }
  for (const fs::path& program : toolchain.programs()) {
    words.push_back(fmt::format("{} {} {}", canonical(program).string(), file_size(program),
                                last_write_time(program).time_since_epoch().count()));
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_CCBIN",
                           "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    const char* const value = std::getenv(name);
    words.emplace_back(value == nullptr ? "" : value);
  }
  return support::join(words, std::string(1, '\0'));
}

/// What to do about the errors that are due to warpsim's way of building, not to the code.
std::string help_for(const std::string& compiler, std::string_view messages) {
  const auto mentions = [&](std::string_view text) { return messages.find(text) != std::string_view::npos; };
  if (mentions("UTF-16") || mentions("null character(s) ignored")) return "save the source as UTF-8, not UTF-16";
  if (mentions("undefined reference")) return "name every source file of the program on the command line";
  if (compiler != "nvcc" && mentions("file not found")) {
    return "`-I FOLDER` adds a folder of headers; the toolkit's own, such as Thrust and CUB, need nvcc";
  }
  return {};
}

BuildRecord run_steps(const std::vector<BuildStep>& steps) {
  BuildRecord record;
  for (const BuildStep& step : steps) {
    const support::Finished finished = support::run_to_end(step.command);
    record.messages += finished.output;
    if (finished.status != 0) {
      support::write_stderr(support::terminal_safe_lines(record.messages));
      const std::string compiler(support::base_name(step.command.front()));
      throw isa::InputError(fmt::format("{} could not build the code", compiler), help_for(compiler, finished.output));
    }
    if (step.rewrite) {
      support::OutputFile file(step.output);
      file.write(step.rewrite(support::read_file(step.output)));
      file.commit();
    }
    if (step.ends_with_null) fs::resize_file(step.output, fs::file_size(step.output) + 1);
    if (!fs::exists(step.output + ".d")) continue;
    for (std::string& input : parse_dependencies(support::read_file(step.output + ".d"))) {
      const bool is_intermediate = std::ranges::find(steps, input, &BuildStep::output) != steps.end();
      if (!is_intermediate) record.inputs.push_back(std::move(input));
    }
  }
  return record;
}

fs::path build(const Toolchain& toolchain, const Plan& plan, const std::string& name,
               const std::vector<std::string>& sources, const CompilerOptions& options) {
  Recipe recipe{.key = key_of(toolchain, plan),
                .name = name,
                .include_folders = {options.include_folders.begin(), options.include_folders.end()}};
  for (const fs::path source : sources) recipe.include_folders.push_back(source.parent_path());
  recipe.make = [&](const fs::path& output) {
    BuildRecord record = run_steps(plan(output));
    // An extra word may name an object file or a library.
    std::ranges::copy_if(options.extra_words, std::back_inserter(record.inputs),
                         [](const std::string& word) { return !word.starts_with('-') && fs::is_regular_file(word); });
    return record;
  };
  const CachedFile file = build_or_reuse(default_cache_folder(), recipe);
  support::write_stderr(support::terminal_safe_lines(file.messages));
  return file.path;
}

}  // namespace

void check_sources(const std::vector<std::string>& sources, const CompilerOptions& options) {
  if (options.compiler == Compiler::slang)
    throw isa::InputError("`--compiler slang` is for HLSL", "CUDA's compilers are nvcc and clang");
  for (const std::string& file : sources) {
    if (!support::is_cuda_source(file)) {
      throw isa::InputError(fmt::format("`{}` is not a .cu, .cpp, .cc, .cxx or .c file", file),
                            "the program's own arguments follow `--`, and each kernel argument needs its own `--arg`");
    }
    support::require_regular_file(file);
    support::read_file(file);
  }
}

isa::Module compile_kernels(const std::vector<std::string>& sources, const CompilerOptions& options) {
  check_sources(sources, options);
  const std::vector<std::string> units = cuda_sources(sources);
  if (units.empty())
    throw isa::InputError(fmt::format("`{}` is host code", sources.at(0)), "kernels must be in a .cu file");
  const std::unique_ptr<Toolchain> toolchain = find_toolchain(options, units.size() > 1);
  std::vector<std::string> texts;
  for (const std::string& unit : units) {
    const Plan plan = [&](const std::string& output) { return toolchain->make_ptx(unit, output); };
    texts.push_back(support::read_file(build(*toolchain, plan, "code.ptx", {unit}, options)));
  }
  return isa::link_ptx(texts, units.at(0) + ".ptx").module;
}

fs::path compile_program(const std::vector<std::string>& sources, const CompilerOptions& options) {
  const std::unique_ptr<Toolchain> toolchain = find_toolchain(options, cuda_sources(sources).size() > 1);
  const Plan plan = [&](const std::string& output) {
    std::vector<BuildStep> steps;
    std::vector<std::string> objects;
    for (const std::string& source : sources) {
      objects.push_back(fmt::format("{}.{}.o", output, objects.size()));
      std::ranges::move(toolchain->make_object(source, objects.back()), std::back_inserter(steps));
    }
    steps.push_back(toolchain->link(objects, output));
    return steps;
  };
  return build(*toolchain, plan, fs::path(sources.at(0)).stem(), sources, options);
}

}  // namespace warpsim::cuda
