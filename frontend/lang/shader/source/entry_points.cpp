#include "frontend/lang/shader/source/entry_points.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

struct Stage {
  std::string_view sign, name;
};

// The function after `[numthreads(...)]` and any further attributes.
std::string function_after(std::string_view code) {
  do {
    code = support::trim(code.substr(std::min(code.find(']'), code.size() - 1) + 1));
  } while (code.starts_with('[') || code.starts_with(']'));
  code = support::trim(code.substr(0, code.find('(')));
  return std::string(code.substr(code.find_last_of(" \t\r\n") + 1));
}

}  // namespace

std::string choose_entry_point(const std::string& path, const std::vector<std::string>& names,
                               const std::string& wanted) {
  if (wanted.empty() && names.size() == 1) return names[0];
  if (std::ranges::count(names, wanted) != 0) return wanted;
  if (names.empty()) throw isa::InputError("there is no compute entry point", {}, {.file = path});
  throw isa::InputError(wanted.empty() ? fmt::format("there are {} entry points", names.size())
                                       : fmt::format("there is no entry point `{}`", wanted),
                        "choose with `--kernel`: " + support::join(names, ", "), {.file = path});
}

std::vector<std::string> hlsl_entry_points(const StagedSources& sources) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const std::vector<std::string>& pragma : sources.pragmas()) {
    if (pragma[0] == "kernel") add(pragma[1]);
  }
  if (!names.empty()) return names;
  const std::string lower = support::lower_case(sources.code());
  for (std::size_t at = lower.find("numthreads"); at != std::string::npos; at = lower.find("numthreads", at + 1)) {
    const std::size_t before = at == 0 ? std::string::npos : lower.find_last_not_of(" \t", at - 1);
    if (before != std::string::npos && lower[before] == '[')
      add(function_after(std::string_view(sources.code()).substr(at)));
  }
  return names;
}

std::vector<std::string> unity_defines(const StagedSources& sources, const std::string& kernel,
                                       const std::vector<std::string>& given) {
  const auto is_given = [&](const std::string& name) {
    return std::ranges::any_of(
        given, [&](const std::string& define) { return define.substr(0, define.find_first_of("(=")) == name; });
  };
  std::vector<std::string> defines;
  // Unity includes these without being asked.
  for (const std::string macro : {"CBUFFER_START(name)=cbuffer name {", "CBUFFER_END=};", "UNITY_UNROLL=[unroll]",
                                  "UNITY_LOOP=[loop]", "UNITY_BRANCH=[branch]", "UNITY_FLATTEN=[flatten]"}) {
    const std::string name = macro.substr(0, macro.find_first_of("(="));
    if (!sources.defines_macro(name) && !is_given(name)) defines.push_back(macro);
  }
  for (const std::vector<std::string>& pragma : sources.pragmas()) {
    if (pragma[0] == "kernel" && pragma[1] == kernel) defines.insert(defines.end(), pragma.begin() + 2, pragma.end());
    // The first keyword is the default variant, and underscores stand for none.
    if (pragma[0].starts_with("multi_compile") && pragma[1].find_first_not_of('_') != std::string::npos &&
        std::ranges::none_of(pragma, is_given)) {
      defines.push_back(pragma[1]);
    }
  }
  return defines;
}

std::string stage_by_extension(const std::string& path) {
  constexpr std::array<Stage, 7> stages{{{".vert", "vertex"},
                                         {".frag", "fragment"},
                                         {".geom", "geometry"},
                                         {".tesc", "tessellation control"},
                                         {".tese", "tessellation evaluation"},
                                         {".mesh", "mesh"},
                                         {".rgen", "ray generation"}}};
  std::filesystem::path name = support::lower_case(path);
  if (name.extension() == ".glsl" || name.extension() == ".hlsl") name = name.stem();
  const auto stage = std::ranges::find(stages, name.extension().string(), &Stage::sign);
  return stage == stages.end() ? "" : std::string(stage->name);
}

std::string stage_by_contents(const StagedSources& sources) {
  constexpr std::array<Stage, 7> stages{{{"sv_target", "pixel (fragment)"},
                                         {"sv_position", "vertex"},
                                         {"emitvertex", "geometry"},
                                         {"gl_position", "vertex"},
                                         {"gl_frag", "fragment"},
                                         {") out vec", "fragment"},
                                         {"\nout vec", "fragment"}}};
  const std::string code = support::lower_case(sources.code());
  if (boost::contains(code, "numthreads") || boost::contains(code, "local_size")) return "";
  const auto stage = std::ranges::find_if(stages, [&](const Stage& each) { return boost::contains(code, each.sign); });
  return stage == stages.end() ? "" : std::string(stage->name);
}

void refuse_stage(const std::string& path, const std::string& stage) {
  throw isa::InputError(fmt::format("a {} shader is not supported", stage), "warpsim runs compute shaders only",
                        {.file = path});
}

}  // namespace warpsim::shader
