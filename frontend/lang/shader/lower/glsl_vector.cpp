// The functions of GLSL.std.450 that mix components or have two results: geometry, matrices and packing.
#include <spirv/unified1/GLSL.std.450.h>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

template <class Compute>
Value each(std::size_t count, const Compute& compute) {
  Value value;
  for (std::size_t index = 0; index < count; ++index) value.push_back(compute(index));
  return value;
}

Value scaled(Builder& code, const Value& x, Scalar factor) {
  return each(x.size(), [&](std::size_t at) { return code.fmul(x[at], factor); });
}

Value difference(Builder& code, const Value& a, const Value& b) {
  return each(a.size(), [&](std::size_t at) { return code.fsub(a[at], b.at(at)); });
}

Scalar length(Builder& code, const Value& x) {
  return x.size() == 1 ? code.typed("abs", x) : code.typed("sqrt.rn", {code.dot(x, x)});
}

Value normalize(Builder& code, const Value& x) {
  const Scalar norm = length(code, x);
  return each(x.size(), [&](std::size_t at) { return code.fdiv(x[at], norm); });
}

Value cross(Builder& code, const Value& a, const Value& b) {
  return each(3, [&](std::size_t at) {
    const std::size_t next = (at + 1) % 3, last = (at + 2) % 3;
    const Scalar forward = code.fmul(a.at(next), b.at(last));
    return code.fsub(forward, code.fmul(a.at(last), b.at(next)));
  });
}

Value face_forward(Builder& code, const Value& normal, const Value& incident, const Value& reference) {
  const Scalar faces = code.fcompare("lt", code.dot(reference, incident), real(normal.at(0).rep, 0));
  return each(normal.size(), [&](std::size_t at) { return code.select(faces, normal[at], code.fneg(normal[at])); });
}

Value refract(Builder& code, const Value& incident, const Value& normal, Scalar ratio) {
  const Scalar zero = real(ratio.rep, 0), one = real(ratio.rep, 1), cosine = code.dot(normal, incident);
  const Scalar sine_squared = code.fsub(one, code.fmul(cosine, cosine));
  const Scalar k = code.fsub(one, code.fmul(code.fmul(ratio, ratio), sine_squared));
  const Value bend = scaled(code, normal, code.fma(ratio, cosine, code.typed("sqrt.rn", {k})));
  const Value ray = difference(code, scaled(code, incident, ratio), bend);
  return each(ray.size(), [&](std::size_t at) { return code.select(code.fcompare("lt", k, zero), zero, ray[at]); });
}

Scalar determinant(Builder& code, const Value& matrix, std::size_t size);

Scalar cofactor(Builder& code, const Value& matrix, std::size_t size, std::size_t column, std::size_t row) {
  Value rest;
  for (std::size_t at = 0; at < size * size; ++at) {
    if (at / size != column && at % size != row) rest.push_back(matrix.at(at));
  }
  const Scalar minor = determinant(code, rest, size - 1);
  return (column + row) % 2 == 0 ? minor : code.fneg(minor);
}

Scalar determinant(Builder& code, const Value& matrix, std::size_t size) {
  if (size <= 1) return matrix.at(0);
  return code.dot(each(size, [&](std::size_t row) { return cofactor(code, matrix, size, 0, row); }), matrix);
}

Value inverse(Builder& code, const Value& matrix, std::size_t size) {
  const Scalar divisor = determinant(code, matrix, size);
  return each(size * size,
              [&](std::size_t at) { return code.fdiv(cofactor(code, matrix, size, at % size, at / size), divisor); });
}

// Between floats and normalised integers of `bits` bits.
Value pack_normalised(Builder& code, const Value& x, unsigned bits, bool is_signed) {
  const Value parts = each(x.size(), [&](std::size_t at) {
    const Scalar steps = code.fmul(code.fclamp(x[at], is_signed ? -1 : 0, 1), low_bits(bits - is_signed));
    return code.integer(IntOp::bit_and, code.compute("cvt.rni.s32.f32", Rep::i32, {steps}), low_bits(bits));
  });
  return regroup_bits(code, parts, bits, 32);
}

Value unpack_normalised(Builder& code, const Value& x, unsigned bits, bool is_signed) {
  const Value parts = regroup_bits(code, x, 32, bits);
  return each(parts.size(), [&](std::size_t at) {
    const Scalar steps = code.to_real(code.sign_extend(parts[at], is_signed ? bits : 32), Rep::f32, true);
    return code.fclamp(code.fdiv(steps, real(Rep::f32, low_bits(bits - is_signed))), -1, 1);
  });
}

std::pair<Scalar, Scalar> fraction_and_whole(Context& context, Scalar x) {
  const Scalar whole = context.code.round("rzi", x);
  return {context.code.fsub(x, whole), whole};
}

std::pair<Scalar, Scalar> significand_and_exponent(Context& context, Scalar x) {
  Builder& code = context.code;
  const Scalar exponent = code.select(code.fcompare("eq", x, real(x.rep, 0)), word(0),
                                      code.integer(IntOp::add, context.call_math("ilogb", {x}, Rep::i32), 1));
  return {context.call_math("ldexp", {x, code.integer(IntOp::sub, word(0), exponent)}, x.rep), exponent};
}

// The second result is stored through a pointer, or follows the first in a struct.
void lower_split(Context& context, const Inst& inst) {
  const bool by_pointer = inst[1] == GLSLstd450Modf || inst[1] == GLSLstd450Frexp;
  const Type& second_type = by_pointer ? context.pointer(inst[3]).type() : *context.type(inst.type).members.at(1).type;
  Value first, second;
  for (const Scalar& x : context.value(inst[2])) {
    auto [one, two] =
        inst[1] <= GLSLstd450ModfStruct ? fraction_and_whole(context, x) : significand_and_exponent(context, x);
    // HLSL's exponent is a float.
    if (two.rep == Rep::i32 && rep_of(second_type) == Rep::f32) two = context.code.to_real(two, Rep::f32, true);
    first.push_back(one);
    second.push_back(context.narrow(two, second_type.scalar()));
  }
  if (by_pointer) {
    store(context, context.pointer(inst[3]), second);
  } else {
    first.insert(first.end(), second.begin(), second.end());
  }
  context.define(inst, first);
}

std::optional<Value> vector_function(Context& context, const Inst& inst) {
  Builder& code = context.code;
  const Value& x = context.value(inst[2]);
  const auto operand = [&](std::size_t index) -> const Value& { return context.value(inst[2 + index]); };
  // clang-format off
  switch (inst[1]) {
    case GLSLstd450Length: return Value{length(code, x)};
    case GLSLstd450Distance: return Value{length(code, difference(code, x, operand(1)))};
    case GLSLstd450Normalize: return normalize(code, x);
    case GLSLstd450Cross: return cross(code, x, operand(1));
    case GLSLstd450FaceForward: return face_forward(code, x, operand(1), operand(2));
    case GLSLstd450Reflect: return difference(code, x, scaled(code, operand(1), code.fmul(code.dot(operand(1), x), 2)));
    case GLSLstd450Refract: return refract(code, x, operand(1), operand(2).at(0));
    case GLSLstd450Determinant: return Value{determinant(code, x, context.type_of(inst[2]).count)};
    case GLSLstd450MatrixInverse: return inverse(code, x, context.type_of(inst[2]).count);
    case GLSLstd450PackSnorm4x8: return pack_normalised(code, x, 8, true);
    case GLSLstd450PackUnorm4x8: return pack_normalised(code, x, 8, false);
    case GLSLstd450PackSnorm2x16: return pack_normalised(code, x, 16, true);
    case GLSLstd450PackUnorm2x16: return pack_normalised(code, x, 16, false);
    case GLSLstd450UnpackSnorm4x8: return unpack_normalised(code, x, 8, true);
    case GLSLstd450UnpackUnorm4x8: return unpack_normalised(code, x, 8, false);
    case GLSLstd450UnpackSnorm2x16: return unpack_normalised(code, x, 16, true);
    case GLSLstd450UnpackUnorm2x16: return unpack_normalised(code, x, 16, false);
    case GLSLstd450PackHalf2x16:
      return regroup_bits(code, each(2, [&](std::size_t at) { return code.to_half_bits(x.at(at)); }), 16, 32);
    case GLSLstd450UnpackHalf2x16:
      return each(2, [&](std::size_t at) { return code.from_half_bits(regroup_bits(code, x, 32, 16).at(at)); });
    case GLSLstd450PackDouble2x32: case GLSLstd450UnpackDouble2x32:
      return bit_cast(context, inst[2], context.type(inst.type));
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

bool lower_glsl_vector(Context& context, const Inst& inst) {
  if (inst[1] == GLSLstd450Modf || inst[1] == GLSLstd450ModfStruct || inst[1] == GLSLstd450Frexp ||
      inst[1] == GLSLstd450FrexpStruct) {
    lower_split(context, inst);
    return true;
  }
  const std::optional<Value> value = vector_function(context, inst);
  if (value) context.define_narrowed(inst, *value);
  return value.has_value();
}

}  // namespace warpsim::shader
