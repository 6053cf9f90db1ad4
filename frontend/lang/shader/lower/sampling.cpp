// A shader's samplers become `tex` and `tld4`. The value of a sampled image is its texture's number, followed by that
// of its sampler unless it has its own.
#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

using Part = Parameter::Part;

/// The image operands that follow an instruction's own.
struct Details {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing.
  Value level, dx, dy, offset, four_offsets;
};

Details details_of(const Context& context, const Inst& inst, std::size_t at) {
  Details details;
  std::uint32_t mask = at < inst.operands.size() ? inst[at++] : 0;
  const auto take = [&](std::uint32_t bits, std::initializer_list<Value*> values) {
    if ((std::exchange(mask, mask & ~bits) & bits) == 0) return;
    for (Value* value : values) *value = context.value(inst[at++]);
  };
  take(spv::ImageOperandsLodMask, {&details.level});
  take(spv::ImageOperandsGradMask, {&details.dx, &details.dy});
  take(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask, {&details.offset});
  take(spv::ImageOperandsConstOffsetsMask, {&details.four_offsets});
  mask &= ~(spv::ImageOperandsSignExtendMask | spv::ImageOperandsZeroExtendMask | spv::ImageOperandsNontemporalMask);
  if (mask != 0 || (inst.op == spv::OpImageGather && !details.level.empty()))
    context.refuse("sampling with a bias or a lowest level, or gathering from a mip level,");
  return details;
}

/// One `tex` or `tld4` in the making.
class Fetch {
 public:
  Fetch(Context& context, const Value& objects) : context_(context), objects_(objects) {
    if (!std::ranges::all_of(objects, &Scalar::is_constant))
      context.refuse("choosing a texture or sampler at run time");
    if (texture().is_rectangle && objects.size() > 1) context.refuse("a separate sampler for a rectangle texture");
  }

  unsigned axes() const { return texture().is_cube ? 3 : texture().dimensions - (texture().is_layered ? 1 : 0); }

  /// `coordinates` has the layer last, as a shader gives it.
  Value emit(std::string_view opcode, Value coordinates, const Details& details) {
    const Rep rep = coordinates.at(0).rep;
    if (rep != Rep::f32 && rep != Rep::i32) context_.refuse("sampling at coordinates that are not of 32 bits");
    const Scalar layer = texture().is_layered ? layer_of(coordinates.at(axes())) : Scalar{};
    coordinates.resize(axes());
    // With whole numbers, `1d` is for linear memory, and a line is read as a plane.
    if (rep == Rep::i32 && texture().dimensions == 1) coordinates.push_back(word(0));
    const std::string geometry = texture().is_cube ? "cube" : fmt::format("{}d", coordinates.size());
    if (texture().is_layered) coordinates.insert(coordinates.begin(), layer);

    const Rep result = isa::is_float(texture().scalar) ? Rep::f32 : Rep::i32;
    Statement fetch{.kind = Statement::Kind::optional,
                    .text = fmt::format("{}.{}{}.v4.{}.{} {{?, ?, ?, ?}}, [", opcode, texture().is_layered ? "a" : "",
                                        geometry, name_of(result), rep == Rep::f32 ? "f32" : "s32")};
    for (int channel = 0; channel < 4; ++channel) fetch.results.push_back(context_.code.new_register(result));
    for (const Scalar& object : objects_) append(fetch, "{}, ", {context_.parameter(object.bits, Part::object)});
    append(fetch, "{{{}}}]", coordinates);
    append(fetch, ", {}", details.level);
    for (const Value* vector : {&details.dx, &details.dy, &details.offset}) append(fetch, ", {{{}}}", *vector);
    context_.code.add(fetch);
    return fetch.results;
  }

 private:
  const Resource& texture() const { return context_.result.resources.at(objects_.at(0).bits); }

  /// The nearest. The conversion stops at 0, and the instruction at the last.
  Scalar layer_of(Scalar number) {
    return number.rep == Rep::i32 ? number : context_.code.compute("cvt.rni.u32.f32", Rep::i32, {number});
  }

  static void append(Statement& statement, fmt::format_string<std::string> pattern, const Value& inputs) {
    if (inputs.empty()) return;
    statement.text += fmt::format(pattern, fmt::to_string(fmt::join(std::vector(inputs.size(), '?'), ", ")));
    statement.inputs.insert(statement.inputs.end(), inputs.begin(), inputs.end());
  }

  Context& context_;
  Value objects_;
};

Value sample(Context& context, const Inst& inst) {
  Fetch fetch(context, context.value(inst[0]));
  Value coordinates = context.value(inst[1]);
  if (inst.op == spv::OpImageSampleProjExplicitLod) {
    for (unsigned axis = 0; axis < fetch.axes(); ++axis)
      coordinates.at(axis) = context.code.fdiv(coordinates.at(axis), coordinates.at(fetch.axes()));
  }
  const Details details = details_of(context, inst, 2);
  return fetch.emit(details.dx.empty() ? "tex.level" : "tex.grad", coordinates, details);
}

Value gather(Context& context, const Inst& inst) {
  Fetch fetch(context, context.value(inst[0]));
  const std::string opcode = fmt::format("tld4.{}", std::string_view("rgba").at(context.literal(inst[2])));
  Details details = details_of(context, inst, 3);
  if (details.four_offsets.empty()) return fetch.emit(opcode, context.value(inst[1]), details);
  // Each result is the corner 00 of a gather with its own offset.
  Value texels;
  for (std::size_t result = 0; result < 4; ++result) {
    details.offset = {details.four_offsets.at(2 * result), details.four_offsets.at(2 * result + 1)};
    texels.push_back(fetch.emit(opcode, context.value(inst[1]), details).back());
  }
  return texels;
}

}  // namespace

Value fetch_from_level(Context& context, std::size_t texture, const Value& coordinates, Scalar level) {
  return Fetch(context, {word(texture)}).emit("tex.level", coordinates, {.level = {level}});
}

bool lower_sampling(Context& context, const Inst& inst) {
  switch (inst.op) {
    case spv::OpSampledImage:
      context.values[inst.result] = {context.scalar(inst[0]), context.scalar(inst[1])};
      return true;
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageSampleProjExplicitLod:
      context.define(inst, sample(context, inst));
      return true;
    case spv::OpImageGather:
      context.define(inst, gather(context, inst));
      return true;
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleProjImplicitLod:
    case spv::OpImageQueryLod:
      context.refuse("taking a mip level from neighbouring invocations", "use `textureLod` or `SampleLevel`");
    case spv::OpImageSampleDrefExplicitLod:
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleProjDrefExplicitLod:
    case spv::OpImageSampleProjDrefImplicitLod:
    case spv::OpImageDrefGather:
      context.refuse("sampling with a depth to compare", "gather the depths, and compare them in the shader");
    default:
      return false;
  }
}

}  // namespace warpsim::shader
