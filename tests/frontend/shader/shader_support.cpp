#include "shader_support.h"

#include <fstream>
#include <set>

namespace warpsim::test {

std::string Outcome::findings() const {
  std::string text;
  for (const sim::Finding& finding : result.findings) {
    std::set<std::uint32_t> lines;
    for (const sim::Site& site : finding.sites) lines.insert(site.source.line);
    text += (text.empty() ? "" : " ") + std::string(name_of(finding.kind));
    for (const std::uint32_t line : lines) text += (line == *lines.begin() ? ':' : ',') + std::to_string(line);
  }
  return text;
}

std::string Project::write(const std::string& name, const std::string& text) const {
  const std::filesystem::path path = folder.path() / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path) << text;
  return path;
}

lang::LaunchFactory Project::load(const std::string& name, const std::string& text, const Words& arguments,
                                  const std::string& kernel) const {
  LaunchRequest request{{write(name, text)}, kernel};
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    request.arguments.push_back({argument.substr(0, equals), argument.substr(equals + 1)});
  }
  return lang::shader_language().load(request, options);
}

Outcome run(const lang::LaunchFactory& factory, sim::Model model, unsigned warp_size) {
  sim::Options options{.model = model, .warp_size = warp_size, .threads = 1};
  Outcome outcome{factory(options)};
  options.print = [&](std::string_view text) { outcome.printed += text; };
  outcome.result = outcome.prepared.device->launch(outcome.prepared.launch, options);
  return outcome;
}

Outcome run(const std::string& name, const std::string& text, const Words& arguments) {
  return run(Project().load(name, text, arguments));
}

Outcome run(const CompilerOptions& options, const std::string& name, const std::string& text, const Words& arguments) {
  return run(Project{options}.load(name, text, arguments));
}

std::string refusal(const std::string& name, const std::string& text, const Words& arguments,
                    const CompilerOptions& options) {
  try {
    run(options, name, text, arguments);
  } catch (const isa::InputError& error) {
    return std::filesystem::path(error.position().file).filename().string() + ':' +
           std::to_string(error.position().line) + ": " + error.what() + '\n' + error.help();
  }
  return "not refused";
}

std::string glsl(unsigned workgroup_size, const std::string& code) {
  std::string text = "#version 450\n";
  for (const char* name : {"arithmetic", "ballot", "vote", "shuffle", "shuffle_relative", "clustered", "quad"}) {
    text += std::string("#extension GL_KHR_shader_subgroup_") + name + " : require\n";
  }
  for (const char* name : {"shader_explicit_arithmetic_types", "shader_subgroup_extended_types_int64",
                           "shader_atomic_int64", "shader_atomic_float", "shader_atomic_float2", "debug_printf"}) {
    text += std::string("#extension GL_EXT_") + name + " : require\n";
  }
  return text + "layout(local_size_x = " + std::to_string(workgroup_size) +
         ") in;\nlayout(binding = 0) buffer Results { int results[]; };\n#define me "
         "int(gl_LocalInvocationIndex)\n#line 1\n" +
         code;
}

}  // namespace warpsim::test
