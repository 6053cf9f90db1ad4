#include "frontend/lang/shader/lower/interface.h"

#include <fmt/format.h>

#include <span>

namespace warpsim::shader {
namespace {

std::string other_names(const std::vector<std::string>& names) {
  return fmt::format("also `{}`", fmt::join(std::span(names).subspan(1), "`, `"));
}

std::string describe(const std::vector<Field>& fields, unsigned depth) {
  std::string text;
  for (const Field& field : fields) {
    text += fmt::format("{:{}}offset {:<5} {} {}{}\n", "", 2 * depth, field.offset, field.type, field.name,
                        field.strides.empty() ? "" : fmt::format("  ({})", field.strides));
    text += describe(field.fields, depth + 1);
  }
  return text;
}

}  // namespace

std::string title_of(const Resource& resource) {
  if (resource.hidden) return "loose uniforms";
  constexpr std::array<std::string_view, 4> kinds{"storage buffer", "uniform block", "push constants", "sampler"};
  const std::string_view kind = resource.kind == Resource::Kind::image
                                    ? std::string_view(resource.image_type)
                                    : kinds.at(static_cast<std::size_t>(resource.kind));
  std::vector<std::string> notes;
  if (resource.names.size() > 1) notes.push_back(other_names(resource.names));
  if (resource.set != 0) notes.push_back(fmt::format("set {}", resource.set));
  if (resource.binding) notes.push_back(fmt::format("binding {}", *resource.binding));
  if (!resource.used) notes.emplace_back("unused");
  const std::string title = fmt::format("{} `{}`", kind, resource.names[0]);
  return notes.empty() ? title : fmt::format("{} ({})", title, fmt::join(notes, ", "));
}

std::string describe(const Lowered& shader) {
  std::string text = fmt::format("workgroup size {}\n", fmt::join(shader.workgroup_size, " x "));
  for (const Resource& resource : shader.resources) {
    const bool is_idle_counter = !resource.used && resource.names[0].ends_with(".count");
    if (!is_idle_counter) text += title_of(resource) + '\n' + describe(resource.fields, 1);
  }
  for (const SpecConstant& constant : shader.spec_constants) {
    text += fmt::format("specialisation constant `{}` ({}{})\n", constant.names[0],
                        constant.slot.is_bool ? "bool" : isa::name_of(constant.slot.type),
                        constant.names.size() > 1 ? ", " + other_names(constant.names) : "");
  }
  return text;
}

}  // namespace warpsim::shader
