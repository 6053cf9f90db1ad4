#include "frontend/lang/shader/source/tools.h"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

support::Finished run_tool(const support::Command& command, std::string_view package) {
  if (!support::find_on_path(command[0])) {
    throw isa::InputError(fmt::format("shaders need {}, which is not on the PATH", command[0]),
                          fmt::format("run ./bootstrap, or install Debian's package {}", package));
  }
  return support::run_to_end(command);
}

}  // namespace

std::vector<std::string> with_defines(std::vector<std::string> words, const std::vector<std::string>& defines) {
  for (const std::string& define : defines) words.push_back("-D" + define + (boost::contains(define, "=") ? "" : "=1"));
  return words;
}

isa::InputError located_message(std::string_view text, const std::string& path, const std::string& help) {
  for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    std::uint32_t line = 0;
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), line);
    std::string_view message = text.substr(end - text.data());
    if (error != std::errc{} || !message.starts_with(": ")) continue;
    message.remove_prefix(message.starts_with(": '' : ") ? 7 : 2);
    return isa::InputError(std::string(support::trim(message)), help, {std::string(text.substr(0, colon)), line});
  }
  return isa::InputError(std::string(text), help, {.file = path});
}

GlslangResult run_glslang(const StagedSources& sources, std::vector<std::string> options,
                          const std::vector<std::string>& defines) {
  const std::string output = sources.folder() / "compiled.spv";
  options.insert(options.begin(), "glslangValidator");
  options = with_defines(std::move(options), defines);
  options.insert(options.end(), {"--quiet", "-S", "comp", "-g", "--amb", "-o", output, sources.main_file()});
  const support::Finished finished = run_tool(options, "glslang-tools");
  // It leaves out what it cannot translate, says so, and still succeeds.
  const bool is_whole = finished.status == 0 && !boost::contains(finished.output, "Missing functionality");
  const std::string crash =
      finished.status > 128 ? fmt::format("it crashed with signal {}", finished.status - 128) : "";
  return {is_whole ? support::read_file(output) : "", sources.with_original_paths(finished.output) + crash};
}

std::string run_glslang_preprocessor(const StagedSources& sources, const std::vector<std::string>& defines) {
  const support::Finished finished = run_tool(
      with_defines({"glslangValidator", "-E", "-D", "-S", "comp", sources.main_file()}, defines), "glslang-tools");
  if (finished.status != 0) throw compile_error(sources, sources.with_original_paths(finished.output));
  // Warnings follow the text.
  return finished.output.substr(0, finished.output.find("\nWARNING: "));
}

isa::InputError compile_error(const StagedSources& sources, const std::string& messages) {
  const std::string& path = sources.path();
  constexpr std::size_t most_errors = 8;
  constexpr std::string_view prefix = "ERROR: ";
  std::vector<std::string> errors;
  for (const std::string_view line : support::split(messages, '\n')) {
    const bool is_summary =
        boost::contains(line, "compilation errors.") || boost::contains(line, "compilation terminated");
    if (line.starts_with(prefix) && !is_summary && errors.size() < most_errors) {
      errors.emplace_back(support::trim(line.substr(prefix.size())));
    }
  }
  if (errors.empty()) {
    return isa::InputError("glslang cannot compile this shader", std::string(support::trim(messages)), {.file = path});
  }
  const std::string first = errors.front();
  errors.erase(errors.begin());
  if (boost::contains(first, "Could not process include"))
    return located_message(first, path, "name its folder with `-I`");
  isa::InputError error =
      located_message(first, path, errors.empty() ? "" : "glslang goes on:\n" + support::join(errors, "\n"));
  if (sources.is_ascii(error.position().file, error.position().line)) return error;
  return isa::InputError("this line has a character outside ASCII, such as an accent or a no-break space",
                         "only comments and strings may have those", error.position());
}

void validate(std::string_view spirv, const std::string& path) {
  const support::TemporaryFolder folder;
  support::OutputFile file(folder.path() / "module.spv");
  file.write(spirv);
  file.commit();
  const support::Finished finished =
      run_tool({"spirv-val", "--before-hlsl-legalization", "--skip-block-layout", file.path()}, "spirv-tools");
  if (finished.status == 0) return;
  std::string_view text = support::trim(finished.output);
  if (text.starts_with("error: line ")) text.remove_prefix(text.find(':', text.find("line")) + 1);
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  throw isa::InputError(fmt::format("malformed SPIR-V: {}", support::trim(text.substr(0, line_end))),
                        std::string(support::trim(text.substr(line_end))), {.file = path});
}

}  // namespace warpsim::shader
