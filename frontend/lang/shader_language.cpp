#include <fmt/core.h>

#include <mutex>

#include "frontend/lang/language.h"
#include "frontend/lang/shader/compile.h"
#include "frontend/lang/shader/hlsl/refusals.h"
#include "frontend/lang/shader/lower/lower.h"
#include "frontend/lang/shader_arguments.h"
#include "frontend/report/kernels.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/ptx/parser.h"

namespace warpsim::lang {
namespace {

shader::Compiled to_spirv(const LaunchRequest& request, const CompilerOptions& options) {
  return shader::compile(request.files.front(), {request.kernel, options.definitions, options.include_folders,
                                                 options.compiler == Compiler::slang, options.sixteen_bit_types});
}

std::shared_ptr<const isa::Module> module_of(const shader::Lowered& lowered, const shader::Compiled& compiled) {
  const std::string& file = compiled.path;
  try {
    return std::make_shared<isa::Module>(isa::parse_ptx(lowered.ptx, file + ".ptx"));
  } catch (const isa::InputError& error) {
    if (compiled.direct3d) {
      throw isa::InputError("glslang's translation of this shader is not valid",
                            shader::with_way_out(fmt::format("in its translation to PTX, {}", error.what())),
                            {.file = file});
    }
    // spirv-val leaves the types of some operands unchecked, so they show only here, in text that the user never wrote.
    if (support::kind_of_file(file) != support::FileKind::spirv ||
        std::string_view(error.what()).find("` needs ") == std::string::npos)
      throw;
    throw isa::InputError("malformed SPIR-V: an operand has the wrong type",
                          fmt::format("in its translation to PTX, {}", error.what()), {.file = file});
  }
}

void refuse_kernel_options(const LaunchRequest& request) {
  if (request.shared_bytes != 0)
    throw isa::InputError("`--shared` is not for shaders, which declare their shared memory");
  if (!request.globals.empty()) throw isa::InputError("`--global` is not for shaders", "set uniforms with `--arg`");
}

void check_wave_size(const shader::Compiled& compiled, unsigned warp_size) {
  const std::optional<shader::WaveSizes>& sizes = compiled.wave_sizes;
  if (!sizes || (warp_size >= sizes->least && warp_size <= sizes->most)) return;
  throw isa::InputError(fmt::format("the shader's `WaveSize` does not admit waves of {}", warp_size),
                        fmt::format("give `--warp-size {}`", sizes->least), {.file = compiled.path});
}

void print_warnings(const shader::Lowered& lowered) {
  for (const std::string& warning : lowered.warnings) {
    support::write_stderr(fmt::format("warning: {}\n", support::terminal_safe(warning)));
  }
}

shader::Lowered lower(const shader::Compiled& compiled, const LaunchRequest& request, unsigned warp_size,
                      const CompilerOptions& options) {
  check_wave_size(compiled, warp_size);
  const auto specialise = [&](const shader::SpecConstant& constant) {
    return specialisation(constant, request.arguments);
  };
  return shader::lower(compiled, {warp_size, specialise, options.robust, options.device_debug});
}

PreparedLaunch prepare(const shader::Compiled& compiled, const shader::Lowered& lowered, const LaunchRequest& request) {
  const sim::Dim3 block{lowered.workgroup_size[0], lowered.workgroup_size[1], lowered.workgroup_size[2]};
  if (request.block.value_or(block) != block) {
    throw isa::InputError(
        fmt::format("`--block` differs from the shader's own workgroup size, {}", support::coordinates(block)),
        "leave `--block` out");
  }
  PreparedLaunch prepared(module_of(lowered, compiled));
  prepared.language = compiled.program->is_hlsl ? report::Language::hlsl : report::Language::glsl;
  prepared.launch.kernel = report::find_kernel(*prepared.module, "");
  prepared.launch.grid = request.grid;
  prepared.launch.block = block;
  prepared.launch.is_shader = true;
  prepared.debug_info = isa::debug::once([info = lowered.debug_info] { return info; });
  bind_resources(prepared, lowered, request.arguments);
  return prepared;
}

class Shader final : public Language {
 public:
  bool reads(const std::string& file) const override { return shader::is_shader_file(file); }

  Code compile(const LaunchRequest& request, const CompilerOptions& options) const override {
    const shader::Compiled compiled = to_spirv(request, options);
    const shader::Lowered lowered =
        shader::lower(compiled, {.robust = options.robust, .keeps_variables = options.device_debug});
    return {.module = module_of(lowered, compiled), .resources = shader::describe(lowered)};
  }

  /// The PTX depends on the warp size and on specialisation constants, so each launch lowers the shader again.
  LaunchFactory load(const LaunchRequest& request, const CompilerOptions& options) const override {
    refuse_kernel_options(request);
    return [request, options, compiled = to_spirv(request, options),
            warned = std::make_shared<std::once_flag>()](const sim::Options& machine) {
      const shader::Lowered lowered = lower(compiled, request, machine.warp_size, options);
      std::call_once(*warned, print_warnings, lowered);
      return prepare(compiled, lowered, request);
    };
  }
};

}  // namespace

const Language& shader_language() {
  static const Shader language;
  return language;
}

}  // namespace warpsim::lang
