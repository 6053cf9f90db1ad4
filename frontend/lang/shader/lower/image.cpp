// An image is an array of 32-bit scalars in global memory. Its size and number of channels are kernel parameters.
#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

using Part = Parameter::Part;

class Image {
 public:
  Image(Context& context, Scalar handle) : context_(context), code_(context.code), number_(handle.bits) {
    if (!handle.is_constant()) context.refuse("choosing an image at run time");
    type_ = context.images.at(number_);
    is_coherent_ = context.coherent_images.contains(number_);
  }

  /// Those of an access, after the image operands that start at `at`.
  Value coordinates_of(const Inst& inst, std::size_t at) {
    Value coordinates = context_.value(inst[1]);
    const std::uint32_t mask = at < inst.operands.size() ? inst[at++] : 0;
    if ((mask & spv::ImageOperandsLodMask) != 0) choose_level(inst[at++]);
    if ((mask & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) != 0) {
      const Value& offset = context_.value(inst[at]);
      for (std::size_t axis = 0; axis < offset.size(); ++axis) {
        coordinates.at(axis) = code_.integer(IntOp::add, coordinates.at(axis), offset[axis]);
      }
    }
    is_coherent_ |=
        (mask & spv::ImageOperandsMakeTexelVisibleMask) != 0 || (mask & spv::ImageOperandsVolatileTexelMask) != 0;
    return coordinates;
  }

  void choose_level(Id level) {
    level_ = context_.scalar(level);
    if (!level_.is(0)) has_level_ = context_.check_resource_index("mip level", level_, levels());
  }

  Scalar levels() { return resource().is_texture ? context_.parameter(number_, Part::levels) : word(1); }

  /// As the shader is told it: a cube's faces do not count.
  Value size() {
    Value value = extent();
    if (!resource().is_cube) return value;
    const Scalar faces = value.back();
    value.pop_back();
    if (resource().is_layered) value.push_back(code_.integer(IntOp::udiv, faces, 6));
    return value;
  }

  Pointer texel(const Value& coordinates) {
    const Value lengths = extent();
    Scalar index = word(0), is_inside = has_level_;
    for (std::size_t axis = lengths.size(); axis-- > 0;) {
      const std::string name = resource().names[0] + (lengths.size() > 1 ? fmt::format(".{}", "xyz"[axis]) : "");
      is_inside = code_.both(is_inside, context_.check_resource_index(name, coordinates.at(axis), lengths[axis]));
      index = code_.integer(IntOp::add, code_.integer(IntOp::mul, index, lengths[axis]), coordinates[axis]);
    }
    if (resource().channels > 1) index = code_.integer(IntOp::mul, index, context_.parameter(number_, Part::channels));
    return {.name = resource().names[0],
            .placed = {type_->element, true},
            .space = isa::Space::global,
            .resource = number_,
            .displacement = code_.compute("mul.wide.u32", Rep::i64, {index, word(4)}),
            .alignment = 4,
            .is_coherent = is_coherent_,
            .is_inside = is_inside};
  }

  Value read(const Inst& inst) {
    const Value coordinates = coordinates_of(inst, 2);
    const Pointer pointer = texel(coordinates);
    const std::size_t count = context_.type(inst.type).leaves;
    return context_.only_inside(pointer.is_inside, [&] {
      if (level_.is(0) || !resource().is_texture) return read_channels(pointer, count);
      Value value = fetch_from_level(context_, number_, coordinates, level_);
      value.resize(count);
      return value;
    });
  }

  void write(const Inst& inst) {
    const Pointer pointer = texel(coordinates_of(inst, 3));
    context_.only_inside(pointer.is_inside, [&] {
      write_channels(pointer, context_.value(inst[2]));
      return Value{};
    });
  }

 private:
  /// The length of each axis at the chosen level.
  Value extent() {
    Value value;
    for (unsigned axis = 0; axis < resource().dimensions; ++axis) {
      const Scalar whole = context_.parameter(number_, std::array{Part::width, Part::height, Part::depth}.at(axis));
      const bool counts_layers = axis + 1 == resource().dimensions && (resource().is_layered || resource().is_cube);
      value.push_back(counts_layers || level_.is(0)
                          ? whole
                          : code_.integer(IntOp::umax, code_.integer(IntOp::lshr, whole, level_), 1));
    }
    return value;
  }

  // Channels that the data lacks read as (0, 0, 0, 1).
  Value read_channels(const Pointer& pointer, std::size_t count) {
    Value value;
    for (unsigned channel = 0; channel < count; ++channel) {
      const Scalar absent = channel < 3 ? constant(rep(), 0) : rep() == Rep::f32 ? real(rep(), 1) : word(1);
      value.push_back(code_.new_register(rep()));
      const auto [address, base] = address_of(context_, pointer, 4 * channel);
      if (channel > 0) code_.add(Emitter::move(value.back(), absent));
      code_.add({channel == 0 ? Statement::Kind::effect : Statement::Kind::optional,
                 fmt::format("{}.global.{} ?, {}", load_opcode(pointer), name_of(rep()), address),
                 {value.back()},
                 base,
                 has_channel(channel)});
    }
    return value;
  }

  void write_channels(const Pointer& pointer, const Value& value) {
    for (unsigned channel = 0; channel < value.size(); ++channel) {
      auto [address, inputs] = address_of(context_, pointer, 4 * channel);
      inputs.push_back(quantise(value[channel], channel));
      code_.effect(fmt::format("st.global.{} {}, ?", name_of(rep()), address), inputs, has_channel(channel));
    }
  }

  const Resource& resource() const { return context_.result.resources[number_]; }
  Rep rep() const { return rep_of(*type_->element); }

  Scalar has_channel(unsigned channel) {
    if (channel == 0 || channel >= resource().channels) return truth(channel == 0);
    return code_.compare(Compare::ult, word(channel), context_.parameter(number_, Part::channels));
  }

  // To the nearest value that the image's format holds. Its name, such as Rgba8Snorm, says which those are.
  Scalar quantise(Scalar value, unsigned channel) {
    const std::uint32_t format = (*type_->inst)[6];
    if (format == spv::ImageFormatUnknown) return value;
    if (format == spv::ImageFormatR11fG11fB10f) context_.refuse("writing to an image of format r11f_g11f_b10f");
    const std::string name = spirv_name("ImageFormat", format);
    unsigned bits = std::stoi(name.substr(name.find_first_of("0123456789")));
    if (bits == 10 && channel == 3) bits = 2;
    if (bits == 32) return value;
    if (name.ends_with("f")) return code_.from_half_bits(code_.to_half_bits(value));
    if (name.ends_with("ui")) return code_.integer(IntOp::umin, value, low_bits(bits));
    const std::uint64_t most = low_bits(bits - 1);
    if (name.ends_with("i")) return code_.integer(IntOp::smax, code_.integer(IntOp::smin, value, most), ~most);
    const bool is_signed = name.ends_with("Snorm");
    const Scalar steps = real(Rep::f32, is_signed ? most : low_bits(bits));
    return code_.fdiv(code_.round("rni", code_.fmul(code_.fclamp(value, is_signed ? -1 : 0, 1), steps)), steps);
  }

  Context& context_;
  Builder& code_;
  std::size_t number_;
  const Type* type_ = nullptr;
  bool is_coherent_ = false;
  Scalar level_ = word(0), has_level_ = truth(true);
};

}  // namespace

bool lower_image(Context& context, const Inst& inst) {
  const auto image = [&] { return Image(context, context.scalar(inst[0])); };
  switch (inst.op) {
    case spv::OpImage:
      context.define(inst, {context.scalar(inst[0])});
      return true;
    case spv::OpImageRead:
    case spv::OpImageFetch:
      context.define(inst, image().read(inst));
      return true;
    case spv::OpImageWrite:
      image().write(inst);
      return true;
    case spv::OpImageTexelPointer:
      context.pointers[inst.result] =
          Image(context, load(context, context.pointer(inst[0])).at(0)).texel(context.value(inst[1]));
      return true;
    case spv::OpImageQuerySizeLod: {
      Image level = image();
      level.choose_level(inst[1]);
      context.define(inst, level.size());
      return true;
    }
    case spv::OpImageQuerySize:
      context.define(inst, image().size());
      return true;
    case spv::OpImageQueryLevels:
      context.define(inst, {image().levels()});
      return true;
    default:
      return false;
  }
}

}  // namespace warpsim::shader
