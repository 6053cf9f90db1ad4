// Buffers, uniforms and images: their names, their layout and how the kernel reaches them.
#include <fmt/format.h>

#include <algorithm>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

using Kind = Type::Kind;

/// A uniform block up to this size is a kernel parameter, which is the fastest memory to read.
constexpr std::uint64_t largest_block_by_value = 256;

bool is_array(const Type& type) { return type.kind == Kind::array || type.kind == Kind::runtime_array; }

std::vector<Field> fields_of(Context& context, const Placed& structure) {
  std::vector<Field> fields;
  for (std::size_t index = 0; index < structure.type->count; ++index) {
    Placed at = structure.child(index);
    Field field{structure.type->members[index].name, at.type->spelling(context.program.is_hlsl), at.offset, at.size()};
    context.count_copies(search_cost * (field.name.size() + field.type.size()) + at.type->all_members);
    std::vector<std::string> strides;
    for (; is_array(*at.type); at = at.child(0)) strides.push_back(fmt::format("stride {}", at.stride()));
    if (at.type->kind == Kind::matrix) {
      // glslang swaps rows and columns for HLSL.
      strides.push_back(fmt::format("{} {} bytes apart", at.row_major != context.program.is_hlsl ? "rows" : "columns",
                                    at.row_major ? at.child(0).stride() : at.stride()));
    }
    field.strides = fmt::format("{}", fmt::join(strides, ", "));
    if (at.type->kind == Kind::structure) field.fields = fields_of(context, at);
    fields.push_back(std::move(field));
  }
  return fields;
}

void add_slots(Context& context, const Placed& member, Field& field) {
  if (member.type->leaves > limits::value_scalars) return;
  context.count_copies(2 * member.type->parts);
  const auto defaults = context.shader.uniform_defaults.find(field.name);
  for (const Placed& leaf : member.leaves()) {
    Slot slot{leaf.offset, leaf.type->stored_as()};
    if (defaults != context.shader.uniform_defaults.end()) slot.default_bits = defaults->second.at(field.slots.size());
    field.slots.push_back(slot);
  }
}

void add_name(Resource& resource, std::string name) {
  std::ranges::replace(name, '@', '.');
  if (!name.empty() && name[0] != '.' && std::ranges::count(resource.names, name) == 0) resource.names.push_back(name);
}

void describe_block(Context& context, const Pointer& pointer, Resource& resource) {
  const Type& block = pointer.type();
  resource.hidden = block.name == "gl_DefaultUniformBlock" || block.name == "$Global";
  resource.fields = fields_of(context, pointer.placed);
  resource.size = pointer.placed.size();
  resource.scalar = block.scalar().stored_as();
  if (pointer.name.empty() && block.count == 1 && !resource.is_uniform()) add_name(resource, block.members[0].name);
  // HLSL buffers of one element type share a struct, which is named after the first of them.
  if (!context.program.is_hlsl || resource.names.empty() || resource.is_uniform()) {
    add_name(resource, resource.hidden ? "uniforms" : block.name);
  }
  for (std::size_t index = 0; index < block.count; ++index) {
    const Placed member = pointer.placed.child(index);
    if (resource.is_uniform()) add_slots(context, member, resource.fields[index]);
    if (member.type->kind == Kind::runtime_array) resource.array_stride = member.stride();
    if (resource.fields[index].name.starts_with('@')) resource.fields[index].name = resource.names.at(0);
  }
}

void declare_block(Context& context, const Inst& inst, Pointer& pointer, Resource& resource) {
  const bool is_storage = inst[0] == spv::StorageClassStorageBuffer ||
                          context.program.decoration(pointer.type().inst->result, spv::DecorationBufferBlock);
  resource.kind = is_storage                                 ? Resource::Kind::storage_buffer
                  : inst[0] == spv::StorageClassPushConstant ? Resource::Kind::push_constants
                                                             : Resource::Kind::uniform_block;
  const bool is_structured = pointer.type().count == 1 && pointer.type().members[0].name == "@data";
  pointer.placed.packed = context.shader.direct3d && is_structured;
  if (context.shader.direct3d && resource.kind == Resource::Kind::uniform_block) {
    pointer.placed.type = &with_constant_buffer_layout(context, pointer.type(), *context.shader.direct3d);
  }
  describe_block(context, pointer, resource);
  resource.has_disputed_layout = context.shader.is_hlsl_source && resource.kind == Resource::Kind::push_constants &&
                                 std::ranges::any_of(resource.fields, [](const Field& field) {
                                   return !field.strides.empty() || !field.fields.empty();
                                 });
  pointer.is_coherent &= is_storage;
  std::ranges::replace(pointer.name, '@', '.');
  const bool by_value = resource.is_uniform() && resource.size <= largest_block_by_value;
  pointer.space = by_value ? isa::Space::param : isa::Space::global;
}

// OpenGL's SPIR-V keeps loose uniforms as variables. Each is treated as a block of its own.
void declare_loose_uniform(Context& context, Pointer& pointer, Resource& resource) {
  resource.kind = Resource::Kind::uniform_block;
  resource.hidden = true;
  pointer.placed.packed = true;
  pointer.space = isa::Space::global;
  pointer.field = 0;
  resource.size = pointer.placed.size();
  const std::string name = pointer.name.empty() ? fmt::format("uniform{}", pointer.variable) : pointer.name;
  add_slots(context, pointer.placed,
            resource.fields.emplace_back(Field{name, pointer.type().spelling(false), 0, resource.size}));
}

unsigned channels_of_format(std::uint32_t format) {
  const std::string name = spirv_name("ImageFormat", format);
  if (format == spv::ImageFormatR11fG11fB10f) return 3;
  return format == spv::ImageFormatUnknown || name.starts_with("Rgb") ? 4 : name.starts_with("Rg") ? 2 : 1;
}

void declare_image(Context& context, Pointer& pointer, Resource& resource) {
  const Inst& image = *pointer.type().inst;
  resource.kind = Resource::Kind::image;
  resource.image_type = pointer.type().spelling(context.program.is_hlsl);
  resource.scalar = pointer.type().element->stored_as();
  resource.channels = channels_of_format(image[6]);
  resource.is_cube = image[1] == spv::DimCube;
  resource.is_rectangle = image[1] == spv::DimRect;
  resource.is_layered = image[3] != 0;
  resource.is_texture = image[5] != 2 && image[1] != spv::DimBuffer;
  resource.has_sampler = pointer.type().has_sampler;
  const unsigned axes = image[1] == spv::Dim3D ? 3 : image[1] == spv::Dim2D || resource.is_rectangle ? 2 : 1;
  resource.dimensions = resource.is_cube ? 3 : axes + (resource.is_layered ? 1 : 0);
  if (image[4] != 0 || pointer.type().element->bits != 32 || resource.dimensions > 3) {
    context.unsupported[pointer.variable] = fmt::format("the multisampled or non-32-bit image `{}`", pointer.name);
  }
  if (pointer.is_coherent) context.coherent_images.insert(context.result.resources.size());
  context.images[context.result.resources.size()] = &pointer.type();
}

bool can_be_views(const Resource& a, const Resource& b) {
  // OpenGL numbers each kind of resource by itself, and glslang puts its atomic counters in storage buffers.
  const auto is_candidate = [](const Resource& each) {
    return each.used && each.binding && !each.is_uniform() && each.kind != Resource::Kind::sampler &&
           !each.names.back().starts_with("gl_AtomicCounterBlock");
  };
  return is_candidate(a) && is_candidate(b) && a.set == b.set && a.binding == b.binding && a.image_type == b.image_type;
}

}  // namespace

bool is_declared_coherent(const Context& context, Id id, std::uint32_t member) {
  const Program& program = context.program;
  if (const std::optional<Direct3d>& direct3d = context.shader.direct3d) {
    const std::string name = member == Program::whole ? program.name(id) : "";
    return direct3d->coherent_resources.contains(name.substr(name.rfind('.') + 1));
  }
  return program.decoration(id, spv::DecorationCoherent, member) ||
         program.decoration(id, spv::DecorationVolatile, member);
}

void link_views(Context& context) {
  if (context.program.is_hlsl) return;  // Its `t0` and `u0` are both binding 0.
  std::vector<Resource>& resources = context.result.resources;
  for (auto view = resources.begin(); view != resources.end(); ++view) {
    context.count_copies(view->used ? view - resources.begin() : 0);
    if (!view->used) continue;
    const auto first =
        std::find_if(resources.begin(), view, [&](const Resource& each) { return can_be_views(each, *view); });
    if (first != view) view->view_of = first - resources.begin();
  }
}

void declare_resource(Context& context, const Inst& inst) {
  const Type& type = context.type(inst.type).child(0);
  Pointer pointer{.variable = inst.result, .name = context.program.name(inst.result), .placed = {&type}};
  Resource resource{.binding = context.program.decoration(inst.result, spv::DecorationBinding),
                    .set = context.program.decoration(inst.result, spv::DecorationDescriptorSet).value_or(0)};
  pointer.is_coherent = is_declared_coherent(context, inst.result);
  add_name(resource, pointer.name);
  const bool is_opaque = type.scalar().kind == Kind::image || type.scalar().kind == Kind::sampler;
  const bool is_loose = inst[0] == spv::StorageClassUniformConstant && !is_opaque;
  if (type.is_composite() && !is_loose && (is_opaque || type.kind != Kind::structure)) {
    context.unsupported[inst.result] = fmt::format("the array of resources `{}`", pointer.name);
    return;
  }
  if (is_loose) {
    declare_loose_uniform(context, pointer, resource);
  } else if (!is_opaque) {
    declare_block(context, inst, pointer, resource);
  } else {
    // The value of an image or a sampler is its number, so that it can pass through variables and calls.
    pointer.slot = context.slots.size();
    context.slots.push_back(word(context.result.resources.size()));
    resource.kind = Resource::Kind::sampler;
    if (type.kind == Kind::image) declare_image(context, pointer, resource);
  }
  if (resource.is_uniform() && resource.size > limits::uniform_bytes) {
    context.unsupported[inst.result] = fmt::format("a uniform block of more than {} MiB", limits::uniform_bytes >> 20);
  }
  if (resource.names.empty()) resource.names.push_back(fmt::format("resource{}", context.result.resources.size()));
  if (pointer.space == isa::Space::global) context.memories[{isa::Space::global, resource.names[0]}] = pointer;
  pointer.resource = context.result.resources.size();
  context.result.resources.push_back(std::move(resource));
  context.pointers[inst.result] = std::move(pointer);
}

}  // namespace warpsim::shader
