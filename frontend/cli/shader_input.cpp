#include "frontend/cli/shader_input.h"

namespace warpsim::cli {

void add_shader_options(CommandLine& /*line*/, ShaderOptions& /*options*/) {}

bool is_shader_source(const std::string& file) { return file.ends_with(".comp"); }

LaunchFactory load_shader(const LaunchRequest& /*request*/, const ShaderOptions& /*options*/) {
  throw isa::InputError("shaders are not supported");
}

InspectedShader inspect_shader(const std::string& /*file*/, const std::string& /*kernel*/,
                               const ShaderOptions& /*options*/) {
  throw isa::InputError("shaders are not supported");
}

}  // namespace warpsim::cli
