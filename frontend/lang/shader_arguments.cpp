#include "frontend/lang/shader_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "frontend/data/elements.h"
#include "frontend/data/values.h"
#include "frontend/lang/shader_image.h"
#include "frontend/lang/shader_textures.h"
#include "frontend/support/errors.h"
#include "frontend/support/text.h"

namespace warpsim::lang {
namespace {

using shader::Field;
using shader::Resource;
using Bytes = std::vector<std::byte>;
using Part = shader::Parameter::Part;

template <class Number>
Bytes bytes_of_number(Number number) {
  const auto bytes = std::as_bytes(std::span(&number, 1));
  return {bytes.begin(), bytes.end()};
}

Bytes parse_slot(std::string_view text, const shader::Slot& slot) {
  const std::string word = support::lower_case(support::trim(text));
  return data::make_scalar(word == "true" ? "1" : word == "false" ? "0" : word, slot.type, isa::bytes_of(slot.type));
}

bool has_name(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) != 0;
}

bool has_binding(const Resource& resource, const std::string& name) {
  if (!resource.binding || resource.hidden || resource.kind == Resource::Kind::sampler) return false;
  return name == std::to_string(*resource.binding) || name == fmt::format("{}.{}", resource.set, *resource.binding);
}

bool names_field(const Resource& resource, const Field& field, const std::string& name) {
  return name == field.name || std::ranges::any_of(resource.names, [&](const std::string& block) {
           return name == block + '.' + field.name;
         });
}

/// What an argument sets: a resource, or one member of a uniform block.
struct Target {
  const Resource* resource = nullptr;
  const Field* field = nullptr;

  bool is_used() const { return field != nullptr ? field->used : resource->used; }
  std::string title() const {
    return field == nullptr ? title_of(*resource)
                            : fmt::format("{} `{}` of {}", field->type, field->name, title_of(*resource));
  }
  bool operator==(const Target&) const = default;
  bool operator<(const Target& other) const {
    return std::pair(resource, field) < std::pair(other.resource, other.field);
  }
};

std::string example_for(const Target& target) {
  const Resource& resource = *target.resource;
  if (target.field != nullptr) {
    const std::size_t count = target.field->slots.size();
    return fmt::format("--arg {}={}", target.field->name, count == 1 ? "NUMBER" : fmt::format("{}_NUMBERS,...", count));
  }
  constexpr std::array<std::string_view, 4> shapes{"N", "WIDTH", "HEIGHT,WIDTH", "DEPTH,HEIGHT,WIDTH"};
  const bool has_channels = resource.kind == Resource::Kind::image && resource.channels > 1;
  return fmt::format("--arg {}={}[{}{}]:zeros", resource.names[0], data::element_type_name(resource.scalar),
                     shapes.at(resource.dimensions), has_channels ? fmt::format(",{}", resource.channels) : "");
}

class Binder {
 public:
  Binder(PreparedLaunch& prepared, const shader::Lowered& shader)
      : prepared_(prepared), shader_(shader), textures_(prepared, shader) {}

  void take(const Assignment& argument) {
    const auto names_it = [&](const shader::SpecConstant& constant) { return has_name(constant.names, argument.name); };
    if (std::ranges::any_of(shader_.spec_constants, names_it) || textures_.take(argument)) return;
    const Target target = find(argument.name);
    if (given_.contains(target)) {
      throw isa::InputError(
          target.title() + " is given twice",
          views_of(*target.resource).size() > 1 ? "resources with one binding are views of one buffer" : "");
    }
    if (target.field != nullptr) {
      given_[target] = field_bytes(*target.field, argument.value);
      return;
    }
    const Resource& resource = *target.resource;
    data::Buffer buffer = resource.kind == Resource::Kind::image
                              ? make_image(device(), resource, argument.value)
                              : data::make_buffer(device(), resource.names[0], argument.value);
    for (const Resource* view : views_of(resource)) {
      buffer.aliases.insert(buffer.aliases.end(), view->names.begin(), view->names.end());
    }
    buffer.aliases.push_back(argument.name);
    if (const std::string number = std::to_string(resource.binding.value_or(0));
        candidates(number) == std::vector{target}) {
      buffer.aliases.push_back(number);
    }
    if (resource.kind == Resource::Kind::image) {
      prepared_.name_place = [resource, buffer, others = prepared_.name_place](const sim::MemoryPlace& place) {
        const bool is_texel = place.space == isa::Space::global && place.name == buffer.name;
        return is_texel ? texel_name(resource, buffer, place) : others(place);
      };
    }
    given_[target] = {};
    buffers_[&resource] = prepared_.buffers.emplace_back(std::move(buffer));
  }

  void require_all() const {
    std::vector<Target> missing;
    for (const Target& target : needed()) {
      if (!given_.contains(target) && !given_.contains({target.resource})) missing.push_back(target);
    }
    if (missing.empty()) return;
    std::vector<std::string> names;
    names.reserve(missing.size());
    for (const Target& target : missing)
      names.push_back(target.field != nullptr ? target.field->name : target.resource->names[0]);
    throw isa::InputError(fmt::format("no `--arg` gives the shader `{}`", support::join(names, "`, `")), needs());
  }

  Bytes argument_for(const shader::Parameter& parameter) {
    const Resource& resource = shader_.resources[parameter.resource];
    if (parameter.part == Part::contents) return uniform_contents(resource);
    if (resource.is_uniform()) {
      const data::Buffer copy = data::allocate_buffer(device(), resource.names[0], isa::Type::u8, {resource.size});
      device().write(copy.address, uniform_contents(resource));
      return bytes_of_number(copy.address);
    }
    if (resource.kind == Resource::Kind::sampler) return bytes_of_number(textures_.make_sampler(resource));
    const data::Buffer& buffer = buffers_.at(&owner_of(resource));
    if (parameter.part == Part::object) return bytes_of_number(textures_.make_texture(resource, buffer));
    if (parameter.part == Part::levels) return bytes_of_number(textures_.count_levels(resource));
    if (parameter.part == Part::address) return bytes_of_number(buffer.address);
    if (parameter.part == Part::bytes)
      return bytes_of_number<std::uint32_t>(std::min<std::uint64_t>(buffer.bytes(), UINT32_MAX));
    if (parameter.part != Part::length) return bytes_of_number(image_extent(resource, buffer, parameter.part));
    const std::uint64_t array_bytes = buffer.bytes() - std::min(buffer.bytes(), resource.size);
    return bytes_of_number<std::uint32_t>(
        std::min<std::uint64_t>(array_bytes / std::max<std::uint64_t>(resource.array_stride, 1), INT32_MAX));
  }

 private:
  sim::Device& device() { return *prepared_.device; }

  const Resource& owner_of(const Resource& resource) const {
    return resource.view_of ? shader_.resources[*resource.view_of] : resource;
  }

  /// With the owner itself.
  std::vector<const Resource*> views_of(const Resource& owner) const {
    std::vector<const Resource*> views;
    for (const Resource& resource : shader_.resources) {
      if (&owner_of(resource) == &owner) views.push_back(&resource);
    }
    return views;
  }

  std::vector<Target> needed() const {
    std::vector<Target> targets;
    for (const Resource& resource : shader_.resources) {
      const bool needs_data = !resource.is_uniform() && resource.kind != Resource::Kind::sampler;
      if (resource.used && needs_data && !resource.view_of) targets.push_back({&resource});
      for (const Field& field : resource.fields) {
        const bool has_default = !field.slots.empty() && field.slots[0].default_bits;
        if (resource.is_uniform() && field.used && !has_default) targets.push_back({&resource, &field});
      }
    }
    return targets;
  }

  std::string needs() const {
    std::string text = "the shader needs:";
    for (const Target& target : needed()) text += fmt::format("\n  {:<40} {}", example_for(target), target.title());
    return needed().empty() ? "the shader needs no arguments" : text;
  }

  /// Where several things have a name, it means those that the entry point uses.
  std::vector<Target> candidates(const std::string& name) const {
    std::vector<Target> found;
    for (const Resource& resource : shader_.resources) {
      const std::size_t before = found.size();
      for (const Field& field : resource.fields) {
        if (resource.is_uniform() && names_field(resource, field, name)) found.push_back({&resource, &field});
      }
      if (found.size() == before && (has_name(resource.names, name) || has_binding(resource, name))) {
        const Target owner{&owner_of(resource)};
        if (std::ranges::count(found, owner) == 0) found.push_back(owner);
      }
    }
    if (std::ranges::any_of(found, &Target::is_used)) std::erase_if(found, std::not_fn(&Target::is_used));
    return found;
  }

  Target find(const std::string& name) const {
    const std::vector<Target> found = candidates(name);
    if (found.empty()) throw isa::InputError(fmt::format("the shader has no resource or uniform `{}`", name), needs());
    if (found.size() == 1) return found[0];
    std::string help = "use a name that only one of these has, or BLOCK.MEMBER:";
    for (const Target& target : found) help += "\n  " + target.title();
    throw isa::InputError(fmt::format("`{}` is ambiguous", name), help);
  }

  /// The scalars of a uniform, one after another.
  Bytes field_bytes(const Field& field, const std::string& value) {
    const std::optional<data::Buffer> array =
        data::is_buffer_value(value) ? std::optional(data::make_buffer(device(), field.name, value)) : std::nullopt;
    const std::vector<std::string_view> parts = support::split(value, ',');
    const std::uint64_t count = array ? array->count() : parts.size();
    if (count != field.slots.size()) {
      throw isa::InputError(fmt::format("it has {}, but {} `{}` has {}", support::counted(count, "number"), field.type,
                                        field.name, field.slots.size()),
                            "list them with commas, as in `1,0.5,0`");
    }
    Bytes bytes;
    for (std::size_t index = 0; index < count; ++index) {
      const shader::Slot& slot = field.slots[index];
      Bytes scalar = array ? Bytes(isa::bytes_of(slot.type)) : parse_slot(parts[index], slot);
      if (array)
        data::convert_element(array->type, &array->contents(device())[index * isa::bytes_of(array->type)], slot.type,
                              scalar.data());
      bytes.insert(bytes.end(), scalar.begin(), scalar.end());
    }
    if (array) device().free(array->address);
    return bytes;
  }

  Bytes uniform_contents(const Resource& resource) {
    Bytes contents(resource.size);
    const auto whole = buffers_.find(&resource);
    if (whole != buffers_.end() && resource.has_disputed_layout) {
      throw isa::InputError(fmt::format("`{}` cannot be given whole: Slang and DXC lay out the arrays, matrices and "
                                        "structs of push constants differently",
                                        resource.names[0]),
                            "give its members by name, or run a `.spv` file from DXC");
    }
    const std::uint64_t size_given = whole == buffers_.end() ? 0 : std::min(whole->second.bytes(), resource.size);
    if (size_given != 0) std::ranges::copy(whole->second.contents(device()).first(size_given), contents.begin());
    for (const Field& field : resource.fields) {
      const auto member = given_.find({&resource, &field});
      if (member == given_.end() && whole != buffers_.end()) {
        if (!field.used || field.offset + field.size <= size_given) continue;
        throw isa::InputError(fmt::format("`{}` has {}, but its member `{}` ends at byte {}", resource.names[0],
                                          support::counted(size_given, "byte"), field.name, field.offset + field.size),
                              "`warpsim inspect` shows the layout");
      }
      std::size_t next = 0;
      for (const shader::Slot& slot : field.slots) {
        const Bytes fallback = bytes_of_number(slot.default_bits.value_or(0));
        std::copy_n(member != given_.end() ? &member->second[next] : fallback.data(), isa::bytes_of(slot.type),
                    &contents[slot.offset]);
        next += isa::bytes_of(slot.type);
      }
    }
    return contents;
  }

  PreparedLaunch& prepared_;
  const shader::Lowered& shader_;
  TextureBinder textures_;
  std::map<Target, Bytes> given_;
  std::map<const Resource*, data::Buffer> buffers_;
};

template <class Work>
auto for_argument(const Assignment& argument, const Work& work) {
  try {
    return work();
  } catch (const isa::InputError& error) {
    throw support::about_option("--arg", argument.name + '=' + argument.value, error);
  }
}

}  // namespace

std::optional<std::uint64_t> specialisation(const shader::SpecConstant& constant,
                                            const std::vector<Assignment>& arguments) {
  std::optional<std::uint64_t> bits;
  for (const Assignment& argument : arguments) {
    if (!has_name(constant.names, argument.name)) continue;
    const Bytes bytes = for_argument(argument, [&] { return parse_slot(argument.value, constant.slot); });
    std::memcpy(&bits.emplace(0), bytes.data(), bytes.size());
  }
  return bits;
}

void bind_resources(PreparedLaunch& prepared, const shader::Lowered& shader, const std::vector<Assignment>& arguments) {
  prepared.name_place = shader.name_place;
  Binder binder(prepared, shader);
  for (const Assignment& argument : arguments) for_argument(argument, [&] { binder.take(argument); });
  binder.require_all();
  for (const shader::Parameter& parameter : shader.parameters)
    prepared.launch.arguments.push_back(binder.argument_for(parameter));
}

}  // namespace warpsim::lang
