#include "sim/exec/texture/objects.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/exec/texture/handlers.h"

namespace warpsim::sim::texture {
namespace {

using Kind = TextureObject::Kind;

/// A stray store of the kernel's may have reached the object, and the handlers count on these limits.
bool is_sound(const Image& image) {
  constexpr std::uint32_t largest_size = 1 << 30;
  const TexelFormat& format = image.format;
  const bool is_empty = image.size[0] == 0 && image.shape != Image::Shape::buffer;
  return image.shape <= Image::Shape::cube && std::has_single_bit(format.channel_bytes) && format.channel_bytes <= 4 &&
         format.channels - 1U < 4 && image.level_count - 1 < Image::most_levels && !is_empty && image.size[1] != 0 &&
         image.layers() != 0 && image.size[2] != 0 && std::ranges::max(image.size) <= largest_size;
}

/// As measured: to a texture unit a line is a plane of one row, and a plane is a stack of one layer.
bool suits(const isa::Instruction& instruction, const Image& image) {
  using enum Image::Shape;
  const isa::Geometry geometry = instruction.mnemonic->geometry;
  const bool is_fetch = instruction.is(Op::tex, Op::tld4);
  const bool is_layered_line = image.shape == line && image.is_layered;
  if (geometry.is_cube) return image.shape == cube;
  if (geometry.axes == 3) return image.shape == volume;
  if (!is_fetch) return geometry.axes == 1 ? image.shape == line : image.shape > line;
  if (geometry.axes == 1 && geometry.is_layered) return is_layered_line;
  if (geometry.axes == 1 && instruction.type() == isa::Type::s32) return image.shape == buffer;
  return image.shape == plane || (image.shape == line && !is_layered_line);
}

std::string description_of(const Image& image) {
  constexpr std::array names{"", "1D", "2D", "3D", "cube"};
  if (image.shape == Image::Shape::buffer) return "an object on linear memory";
  return fmt::format("a {}{} object", image.is_layered ? "layered " : "", names[static_cast<std::size_t>(image.shape)]);
}

std::uint32_t answer(const isa::Instruction& instruction, const TextureObject& object, std::uint32_t level) {
  const Image& image = object.image;
  if (instruction.has(Modifier::array_size)) return image.is_layered ? image.layers() : 0;
  if (instruction.has(Modifier::num_mipmap_levels)) return image.level_count;
  if (instruction.has(Modifier::normalized_coords)) return object.sampler.normalised_coordinates ? 1 : 0;
  if (level >= image.level_count) return 0;
  // As measured: layers count as the axis after the last, and one beyond that has no length.
  const unsigned axis = instruction.has(Modifier::depth) ? 2 : instruction.has(Modifier::height) ? 1 : 0;
  if (image.is_layered && axis == (image.shape == Image::Shape::line ? 1 : 2)) return image.layers();
  const unsigned axes = image.shape == Image::Shape::buffer ? 1 : image.shape == Image::Shape::volume ? 3 : 2;
  return axis < axes ? image.size_at(level, axis) : 0;
}

}  // namespace

void ObjectReader::load(Address handle, unsigned thread) {
  handle_ = handle;
  const auto [region, offset] = block_.memory.locate(isa::Space::global, handle);
  if (region != nullptr && offset == 0 && region->size == sizeof(TextureObject) && !region->allocation->freed) {
    std::memcpy(&object_.emplace(), region->bytes, sizeof(TextureObject));
    if (object_->kind == kind_ && is_sound(object_->image)) return;
  }
  Finding fault = block_.finding(FindingKind::out_of_bounds, Cause::invalid_object, {site_of(step_, thread, block_)});
  fault.number = handle;
  fault.text = kind_ == Kind::texture ? "texture" : kind_ == Kind::sampler ? "sampler" : "surface";
  block_.stop(std::move(fault));
}

Site site_of(const Step& step, unsigned thread, const Block& block) {
  Site site = block.site(step, thread);
  site.action = step.instruction->is(Op::sust)    ? Action::writes
                : step.instruction->is(Op::sured) ? Action::updates_atomically
                                                  : Action::reads;
  return site;
}

bool check_geometry(const Step& step, unsigned thread, unsigned count, Block& block, const Image& image) {
  if (suits(*step.instruction, image)) return true;
  block.findings.report({Cause::wrong_geometry, ThreadPosition{&step, block.user_call}.key()}, count, [&] {
    Finding warning =
        block.finding(FindingKind::undefined, Cause::wrong_geometry, {site_of(step, thread, block)}, Severity::warning);
    warning.text = description_of(image);
    return warning;
  });
  return false;
}

void query(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  ObjectReader objects(step, block, step.instruction->is(Op::txq) ? Kind::texture : Kind::surface);
  threads.for_each([&](unsigned thread) {
    const TextureObject& object = objects.read(block.source(step, 0, thread), thread);
    block.set_result(step, 0, thread, answer(*step.instruction, object, block.source(step, 1, thread)));
  });
}

}  // namespace warpsim::sim::texture
