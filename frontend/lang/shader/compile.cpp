#include "frontend/lang/shader/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

#include "frontend/lang/shader/hlsl/compile.h"
#include "frontend/lang/shader/source/entry_points.h"
#include "frontend/lang/shader/source/tools.h"
#include "frontend/lang/shader/spirv/limits.h"
#include "frontend/lang/shader/spirv/slang_names.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

using Words = std::vector<std::string>;

using boost::contains;
using support::FileKind;

Compiled load(const std::string& path, std::shared_ptr<const Program> program, const std::string& wanted) {
  Compiled compiled{path, std::move(program)};
  const std::vector<EntryPoint>& entries = compiled.program->entry_points;
  Words names;
  for (const EntryPoint& entry : entries) {
    if (entry.stage == spv::ExecutionModelGLCompute) names.push_back(entry.name);
  }
  for (const EntryPoint& entry : entries) {
    if (names.empty() || (entry.name == wanted && std::ranges::count(names, wanted) == 0)) {
      refuse_stage(path, support::lower_case(spirv_name("ExecutionModel", entry.stage)));
    }
  }
  const std::string name = choose_entry_point(path, names, wanted);
  compiled.entry_point = *std::ranges::find_if(entries, [&](const EntryPoint& entry) {
    return entry.name == name && entry.stage == spv::ExecutionModelGLCompute;
  });
  compiled.files = compiled.program->strings;
  return compiled;
}

void append_constant(const Program& program, Id id, std::vector<std::uint64_t>& bits) {
  const Inst& inst = *program.definition(id);
  if (inst.op == spv::OpConstantComposite) {
    for (const Id part : inst.operands) append_constant(program, part, bits);
  } else {
    bits.push_back(inst.op == spv::OpConstant ? inst.number(0) : inst.op == spv::OpConstantTrue);
  }
}

std::map<std::string, std::vector<std::uint64_t>> initialisers_of(const Program& program) {
  std::map<std::string, std::vector<std::uint64_t>> defaults;
  for (const Inst& inst : program.globals) {
    if (inst.op == spv::OpVariable && inst[0] == spv::StorageClassUniformConstant && inst.operands.size() > 1 &&
        program.definition(inst[1])->op != spv::OpConstantNull) {
      append_constant(program, inst[1], defaults[program.name(inst.result)]);
    }
  }
  return defaults;
}

Compiled compile_glsl(const std::string& path, const StagedSources& sources, const CompileOptions& options) {
  sources.write(sources.texts());
  Words common;
  const auto run = [&](Words words) {
    words.insert(words.end(), common.begin(), common.end());
    return run_glslang(sources, std::move(words), options.defines);
  };
  const Words for_vulkan{"-V", "--target-env", "vulkan1.1", "-R"};
  GlslangResult result = run(for_vulkan);
  // Drivers offer extensions to older desktop versions than glslang does.
  if (result.spirv.empty() && !contains(sources.code(), "310 es") && !contains(sources.code(), "320 es")) {
    common.insert(common.end(), {"--glsl-version", "460"});
    result = run(for_vulkan);
  }
  if (result.spirv.empty()) throw compile_error(sources, result.messages);
  Compiled compiled = load(path, std::make_shared<Program>(result.spirv, path), options.entry_point);
  // Only a compilation for OpenGL keeps the initialisers of uniforms. If that fails, the uniforms must be given.
  if (contains(result.messages, "initializer")) {
    const std::string for_opengl = run({"-G", "--aml", "--target-env", "spirv1.3"}).spirv;
    if (!for_opengl.empty()) compiled.uniform_defaults = initialisers_of(Program(for_opengl, path));
  }
  return compiled;
}

Compiled compile_kernel(const std::string& path, const StagedSources& sources, const CompileOptions& options) {
  Words names = hlsl_entry_points(sources);
  if (names.empty()) names.push_back(options.entry_point.empty() ? "main" : options.entry_point);
  CompileOptions chosen = options;
  chosen.entry_point = choose_entry_point(path, names, options.entry_point);
  const Words unity = unity_defines(sources, chosen.entry_point, options.defines);
  chosen.defines.insert(chosen.defines.begin(), unity.begin(), unity.end());
  HlslModule module;
  try {
    module = (options.slang ? compile_with_slang : compile_with_glslang)(sources, chosen);
  } catch (const isa::InputError& error) {
    // What is refused for its tokens is placed in a staged file.
    isa::Position position = error.position();
    position.file = sources.original_of(position.file);
    throw isa::InputError(error.what(), error.help(), position);
  }
  Compiled compiled = load(path, std::make_shared<Program>(std::move(module.code), path), chosen.entry_point);
  compiled.direct3d = std::move(module.direct3d);
  compiled.is_hlsl_source = true;
  compiled.wave_sizes = module.wave_sizes;
  return compiled;
}

// spirv-val refuses a language that it does not know, so it is told that Slang is HLSL.
std::string with_known_language(std::string spirv) {
  const std::array<std::uint32_t, 2> source{3 << spv::WordCountShift | spv::OpSource, source_language_slang};
  const std::size_t at = spirv.find(std::string_view(reinterpret_cast<const char*>(source.data()), sizeof source));
  if (at != std::string::npos) spirv[at + sizeof source[0]] = spv::SourceLanguageHLSL;
  return spirv;
}

// Only a file is validated. glslang's own output breaks rules in harmless ways: it passes HLSL buffers to functions,
// and adds a signed 1 to an `atomic_uint`.
Compiled read_spirv(const std::string& path, const CompileOptions& options) {
  const std::string spirv = in_native_byte_order(read_within_limit(path));
  // The limits come first: the validator is slow on what they refuse.
  std::shared_ptr<const Program> program = std::make_shared<Program>(spirv, path);
  if (deepest_nesting(*program) > limits::validated_nesting) {
    throw isa::InputError(fmt::format("control flow nested more than {} deep is not supported in a SPIR-V file",
                                      limits::validated_nesting),
                          {}, {.file = path});
  }
  validate(with_known_language(spirv), path);
  Compiled compiled = load(path, std::move(program), options.entry_point);
  compiled.uniform_defaults = initialisers_of(*compiled.program);
  return compiled;
}

}  // namespace

bool is_shader_file(const std::string& path) {
  const FileKind kind = support::kind_of_file(path);
  return kind == FileKind::glsl || kind == FileKind::hlsl || kind == FileKind::spirv ||
         !stage_by_extension(path).empty();
}

Compiled compile(const std::string& path, const CompileOptions& options) {
  if (support::kind_of_file(path) == FileKind::spirv) return read_spirv(path, options);
  if (const std::string stage = stage_by_extension(path); !stage.empty()) refuse_stage(path, stage);
  const bool is_hlsl = support::kind_of_file(path) == FileKind::hlsl;
  if (options.slang && !is_hlsl) throw isa::InputError("`--compiler slang` is for HLSL", "leave it out for GLSL");
  const StagedSources sources(path, is_hlsl, options.include_folders);
  if (const std::string stage = stage_by_contents(sources); !stage.empty()) refuse_stage(path, stage);
  Compiled compiled = (is_hlsl ? compile_kernel : compile_glsl)(path, sources, options);
  for (auto& [id, file] : compiled.files) file = sources.original_of(file);
  // Code that is not the user's counts as part of the line that calls it.
  std::erase_if(compiled.files, [](const auto& file) { return file.second.empty(); });
  return compiled;
}

}  // namespace warpsim::shader
