// The functions of GLSL.std.450 that work on each component by itself.
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

using Operation = std::function<Scalar(const Value&)>;

Scalar sign(Builder& code, Scalar x) {
  const Scalar zero = real(x.rep, 0);
  return code.select(code.fcompare("gt", x, zero), real(x.rep, 1),
                     code.select(code.fcompare("lt", x, zero), real(x.rep, -1), zero));
}

Scalar smooth_step(Builder& code, Scalar low, Scalar high, Scalar x) {
  const Scalar t = code.fclamp(code.fdiv(code.fsub(x, low), code.fsub(high, low)), 0, 1);
  return code.fmul(code.fmul(t, t), code.fma(t, real(x.rep, -2), real(x.rep, 3)));
}

Operation exact_float_function(Context& context, std::uint32_t which) {
  Builder& code = context.code;
  const auto opcode = [&](std::string_view name) { return [&, name](const Value& x) { return code.typed(name, x); }; };
  const auto rounded = [&](std::string_view mode) {
    return [&, mode](const Value& x) { return code.round(mode, x[0]); };
  };
  // clang-format off
  switch (which) {
    case GLSLstd450Round: case GLSLstd450RoundEven: return rounded("rni");
    case GLSLstd450Trunc: return rounded("rzi");
    case GLSLstd450Floor: return rounded("rmi");
    case GLSLstd450Ceil: return rounded("rpi");
    case GLSLstd450Fract: return [&](const Value& x) { return code.fsub(x[0], code.round("rmi", x[0])); };
    case GLSLstd450FAbs: return opcode("abs");
    case GLSLstd450FSign: return [&](const Value& x) { return sign(code, x[0]); };
    case GLSLstd450Sqrt: return opcode("sqrt.rn");
    case GLSLstd450InverseSqrt: return [&](const Value& x) { return code.typed("rcp.rn", {code.typed("sqrt.rn", x)}); };
    case GLSLstd450Radians: return [&](const Value& x) { return code.fmul(x[0], std::numbers::pi / 180); };
    case GLSLstd450Degrees: return [&](const Value& x) { return code.fmul(x[0], 180 / std::numbers::pi); };
    case GLSLstd450FMin: case GLSLstd450NMin: return opcode("min");
    case GLSLstd450FMax: case GLSLstd450NMax: return opcode("max");
    case GLSLstd450FClamp: case GLSLstd450NClamp:
      return [&](const Value& x) { return code.typed("min", {code.typed("max", {x[0], x.at(1)}), x.at(2)}); };
    case GLSLstd450FMix: return [&](const Value& x) {
      return code.fma(x.at(1), x.at(2), code.fmul(x[0], code.fsub(real(x[0].rep, 1), x.at(2))));
    };
    case GLSLstd450Step: return [&](const Value& x) {
      return code.select(code.fcompare("lt", x.at(1), x[0]), real(x[0].rep, 0), real(x[0].rep, 1));
    };
    case GLSLstd450SmoothStep: return [&](const Value& x) { return smooth_step(code, x[0], x.at(1), x.at(2)); };
    // glslang uses it for HLSL's integer `mad` too.
    case GLSLstd450Fma: return [&](const Value& x) { return code.typed(is_real(x[0].rep) ? "fma.rn" : "mad.lo", x); };
    // HLSL's exponent is a float.
    case GLSLstd450Ldexp: return [&](const Value& x) {
      if (is_real(x.at(1).rep)) return code.fmul(x[0], context.call_math("exp2", {x[1]}, x[1].rep));
      return context.call_math("ldexp", {x[0], code.resize(x[1], Rep::i32)}, x[0].rep);
    };
    default: return nullptr;
  }
  // clang-format on
}

Operation transcendental_function(Context& context, std::uint32_t which) {
  static constexpr std::array<std::string_view, GLSLstd450Log2 - GLSLstd450Sin + 1> names{
      "sin",   "cos",   "tan",   "asin",  "acos", "atan", "sinh", "cosh", "tanh",
      "asinh", "acosh", "atanh", "atan2", "pow",  "exp",  "log",  "exp2", "log2"};
  if (which < GLSLstd450Sin || which > GLSLstd450Log2) return nullptr;
  return [&context, which](const Value& x) { return context.call_math(names[which - GLSLstd450Sin], x, x[0].rep); };
}

Operation integer_function(Builder& code, std::uint32_t which, unsigned bits, Rep result) {
  const auto extend = [&code, bits](Scalar x) { return code.sign_extend(x, bits); };
  const auto bound = [&code, extend](IntOp how, Scalar a, Scalar b) {
    return how == IntOp::smin || how == IntOp::smax ? code.integer(how, extend(a), extend(b)) : code.integer(how, a, b);
  };
  const auto pick = [&](IntOp how) { return [=](const Value& x) { return bound(how, x[0], x.at(1)); }; };
  const auto clamp = [&](IntOp least, IntOp most) {
    return [=](const Value& x) { return bound(least, bound(most, x[0], x.at(1)), x.at(2)); };
  };
  const auto position = [&code, result](Scalar bit) { return code.resize(bit, result, true); };
  // clang-format off
  switch (which) {
    case GLSLstd450UMin: return pick(IntOp::umin);
    case GLSLstd450SMin: return pick(IntOp::smin);
    case GLSLstd450UMax: return pick(IntOp::umax);
    case GLSLstd450SMax: return pick(IntOp::smax);
    case GLSLstd450UClamp: return clamp(IntOp::umin, IntOp::umax);
    case GLSLstd450SClamp: return clamp(IntOp::smin, IntOp::smax);
    case GLSLstd450SAbs: return [=, &code](const Value& x) {
      return bound(IntOp::smax, x[0], code.integer(IntOp::sub, constant(x[0].rep, 0), x[0]));
    };
    case GLSLstd450SSign: return [=](const Value& x) {
      return bound(IntOp::smin, bound(IntOp::smax, x[0], constant(x[0].rep, UINT64_MAX)), constant(x[0].rep, 1));
    };
    case GLSLstd450FindILsb: return [=, &code](const Value& x) { return position(code.lowest_bit(x[0])); };
    case GLSLstd450FindUMsb: return [=, &code](const Value& x) { return position(code.highest_bit(x[0])); };
    case GLSLstd450FindSMsb: return [=, &code](const Value& x) {
      return position(code.compute(x[0].rep == Rep::i64 ? "bfind.s64" : "bfind.s32", Rep::i32, {extend(x[0])}));
    };
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace

bool lower_glsl_scalar(Context& context, const Inst& inst) {
  Operation operation = exact_float_function(context, inst[1]);
  // glslang and Slang both take the `abs` of a `uint` as signed.
  if (inst[1] == GLSLstd450SAbs && context.shader.is_hlsl_source && !context.type(inst.type).scalar().is_signed) {
    operation = [](const Value& x) { return x[0]; };
  }
  if (!operation) operation = transcendental_function(context, inst[1]);
  if (!operation) {
    operation = integer_function(context.code, inst[1], context.type_of(inst[2]).scalar().bits,
                                 rep_of(context.type(inst.type)));
  }
  if (operation) context.define_each(inst, 2, operation);
  return operation != nullptr;
}

}  // namespace warpsim::shader
