// HLSL through Slang's compiler, which needs no repairs. Its defaults are set to Direct3D's.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "frontend/lang/shader/hlsl/compile.h"
#include "frontend/lang/shader/hlsl/declarations.h"
#include "frontend/lang/shader/hlsl/preprocess.h"
#include "frontend/lang/shader/source/tools.h"
#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "frontend/support/text.h"

namespace warpsim::shader {
namespace {

// Slang's `half` and `min16float` always have 16 bits. Direct3D's have 32, unless 16-bit types are switched on.
std::string widened(std::string_view token) {
  static const std::map<std::string_view, std::string_view> wide_types{{"half", "float"},       {"min16float", "float"},
                                                                       {"min10float", "float"}, {"min16int", "int"},
                                                                       {"min12int", "int"},     {"min16uint", "uint"}};
  const std::string_view stem = token.substr(0, token.find_last_not_of("1234x") + 1);
  if (wide_types.contains(stem)) return fmt::format("{}{}", wide_types.at(stem), token.substr(stem.size()));
  const bool is_half_literal = token.find_first_of("0123456789.") == 0 && token.find_last_of("hH") == token.size() - 1;
  return is_half_literal ? fmt::format("{}f", token.substr(0, token.size() - 1)) : std::string(token);
}

// Slang ignores the pragma. Its option does the same where the whole shader agrees.
bool packs_rows(const StagedSources& sources) {
  std::set<std::string_view> orders;
  for (const std::string_view line : support::split(sources.code(), '\n')) {
    const Tokens words(line.substr(std::min(line.find('#'), line.size() - 1) + 1), "");
    if (words[0] == "pragma" && words[1] == "pack_matrix") orders.insert(words[3]);
  }
  if (orders.size() <= 1) return orders.contains("row_major");
  throw isa::InputError("a change of `#pragma pack_matrix` is not supported with Slang",
                        "write `row_major` or `column_major` on the matrices", {.file = sources.path()});
}

// From Slang's `error[E20002]: what is wrong`, which ` --> FILE:LINE:COLUMN` follows.
isa::InputError slang_error(const StagedSources& sources, const std::string& output) {
  const std::string messages = '\n' + sources.with_original_paths(output);
  const std::size_t start = std::min(messages.find("\nerror["), messages.find("\nfatal error["));
  const std::vector<std::string_view> lines =
      support::split(std::string_view(messages).substr(std::min(start, messages.size())), '\n');
  if (lines.size() < 3 || !boost::contains(lines[2], "--> ")) {
    return isa::InputError("Slang cannot compile this shader",
                           std::string(support::trim(messages.substr(start == std::string::npos ? 0 : start))),
                           {.file = sources.path()});
  }
  std::string_view place = lines[2].substr(lines[2].find("--> ") + std::string_view("--> ").size());
  place = place.substr(0, place.rfind(':'));
  // The words after the carets say more than the headline.
  const std::string_view marks = lines.size() > 5 ? lines[5] : "";
  const std::string_view detail = boost::contains(marks, "^ ") ? marks.substr(marks.find("^ ") + 2) : "";
  return located_message(fmt::format("{}:{}", place, lines[1].substr(lines[1].find("]:") + 2)), sources.path(),
                         std::string(detail));
}

// Slang stores such a matrix as an array of rows, whatever its order. The SPIR-V does not say which arrays were
// matrices.
void refuse_integer_matrices(const StagedSources& sources, const std::vector<Inst>& code) {
  const auto holds_integer_vectors = [](const Inst& inst) {
    const std::string name = inst.op == spv::OpName ? inst.text(1) : "";
    const auto has = [&](std::string_view part) { return boost::contains(name, part); };
    return name.starts_with("_Array_") && (has("vector<int") || has("vector<uint") || has("vector<bool"));
  };
  if (std::ranges::none_of(code, holds_integer_vectors)) return;
  for (std::size_t file = 0; file < sources.texts().size(); ++file) {
    const std::string name = StagedSources::staged_name(file);
    const Tokens tokens(sources.texts()[file], name);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string_view word = tokens[at],
                             element = word == "matrix" ? tokens[at + 2] : word.substr(0, word.rfind('x'));
      const bool is_integer = element.starts_with("int") || element.starts_with("uint") || element.starts_with("bool");
      const bool has_shape =
          word.size() > 3 && word[word.size() - 2] == 'x' && is_among(word.substr(word.size() - 1), {"2", "3", "4"});
      if (!is_integer || (!has_shape && word != "matrix") || tokens[at - 1] == "row_major") continue;
      throw isa::InputError("with Slang, a column-major matrix of integers or bools in a buffer is not supported",
                            "make it `row_major`, or run a `.spv` file from DXC", tokens.position(at));
    }
  }
}

std::optional<WaveSizes> declared_wave_sizes(const StagedSources& sources, const CompileOptions& options) {
  if (!boost::icontains(sources.code(), "WaveSize")) return std::nullopt;
  const std::string text = preprocess_hlsl(sources, options.defines), file = sources.main_file();
  return wave_sizes_of(Tokens(text, file), options.entry_point);
}

}  // namespace

HlslModule compile_with_slang(const StagedSources& sources, const CompileOptions& options) {
  if (!support::find_on_path("slangc")) {
    throw isa::InputError("`--compiler slang` needs slangc, which is not on the PATH",
                          "it comes with Slang's releases and with the Vulkan SDK");
  }
  std::vector<std::string> texts = sources.texts(), defines = options.defines;
  if (!options.sixteen_bit_types && !needs_16_bit_types(sources.code())) {
    for (std::string& text : texts) text = with_tokens_respelt(text, widened);
    for (std::string& define : defines) define = with_tokens_respelt(define, widened);
  }
  sources.write(texts);
  const std::string output = sources.folder() / "compiled.spv";
  support::Command command =
      with_defines({"slangc", "-lang", "hlsl", sources.main_file(), "-entry", options.entry_point, "-stage", "compute",
                    "-target", "spirv", "-O0", "-g1", "-fvk-use-dx-layout", "-fvk-use-entrypoint-name",
                    packs_rows(sources) ? "-matrix-layout-row-major" : "-matrix-layout-column-major", "-o", output},
                   defines);
  // With this, `--arg` may name what the entry point does not use. Slang fails on it for an unused byte-address buffer.
  command.emplace_back("-preserve-params");
  support::Finished finished = support::run_to_end(command);
  if (boost::contains(finished.output, "Unhandled global inst")) {
    command.pop_back();
    finished = support::run_to_end(command);
  }
  if (finished.status != 0) throw slang_error(sources, finished.output);
  HlslModule module{decode_module(support::read_file(output), sources.path())};
  if (!packs_rows(sources)) refuse_integer_matrices(sources, module.code);
  module.wave_sizes = declared_wave_sizes(sources, options);
  return module;
}

}  // namespace warpsim::shader
