#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

Scalar convert(Builder& code, spv::Op op, Scalar value, const Type& from, const Type& to) {
  const Rep rep = rep_of(to);
  // clang-format off
  switch (op) {
    case spv::OpConvertFToU: return code.to_integer(value, rep, false);
    case spv::OpConvertFToS: return code.to_integer(value, rep, true);
    case spv::OpConvertUToF: return code.to_real(value, rep, false);
    case spv::OpConvertSToF: return code.to_real(code.sign_extend(value, from.bits), rep, true);
    case spv::OpUConvert: return code.resize(value, rep);
    case spv::OpSConvert: return code.resize(code.sign_extend(value, from.bits), rep, true);
    default: break;
  }
  // clang-format on
  if (op == spv::OpQuantizeToF16 || to.bits == 16) return code.from_half_bits(code.to_half_bits(value));
  if (value.rep == rep) return value;
  return code.flushed(code.compute(rep == Rep::f64 ? "cvt.f64.f32" : "cvt.rn.f32.f64", rep, {code.flushed(value)}));
}

}  // namespace

Scalar convert_number(Builder& code, Scalar value, const Type& from, const Type& to) {
  const bool from_real = from.kind == Type::Kind::real, to_real = to.kind == Type::Kind::real;
  const auto number = [](const Type& type, unsigned whole) {
    return type.kind == Type::Kind::real ? real(rep_of(type), whole) : constant(rep_of(type), whole);
  };
  if (from.kind == Type::Kind::boolean) return code.select(value, number(to, 1), number(to, 0));
  if (to.kind == Type::Kind::boolean) {
    return from_real ? code.fcompare("neu", value, number(from, 0)) : code.compare(Compare::ne, value, number(from, 0));
  }
  const spv::Op of_real = to_real        ? spv::OpFConvert
                          : to.is_signed ? spv::OpConvertFToS
                                         : spv::OpConvertFToU,
                of_signed = to_real ? spv::OpConvertSToF : spv::OpSConvert,
                of_unsigned = to_real ? spv::OpConvertUToF : spv::OpUConvert;
  return convert(code, from_real ? of_real : from.is_signed ? of_signed : of_unsigned, value, from, to);
}

Value regroup_bits(Builder& code, const Value& parts, unsigned from_bits, unsigned to_bits) {
  const Rep rep = to_bits == 64 ? Rep::i64 : Rep::i32;
  Value result;
  for (unsigned start = 0; start < parts.size() * from_bits; start += to_bits) {
    Scalar joined = constant(rep, 0);
    for (unsigned bit = start; bit < start + to_bits; bit += from_bits) {
      const Scalar part = code.resize(code.integer(IntOp::lshr, parts.at(bit / from_bits), bit % from_bits), rep);
      joined = code.either(joined, code.integer(IntOp::shl, part, bit - start));
    }
    result.push_back(code.integer(IntOp::bit_and, joined, low_bits(to_bits)));
  }
  return result;
}

Value bit_cast(Context& context, Id operand, const Type& type) {
  const Type &from = context.type_of(operand).scalar(), &to = type.scalar();
  Value value = context.value(operand);
  for (Scalar& each : value) each = context.to_bits(each, from);
  value = regroup_bits(context.code, value, from.bits, to.bits);
  for (Scalar& each : value) each = context.from_bits(each, to);
  return value;
}

bool lower_conversion(Context& context, const Inst& inst) {
  if (inst.op == spv::OpBitcast) {
    context.define(inst, bit_cast(context, inst[0], context.type(inst.type)));
    return true;
  }
  if (inst.op < spv::OpConvertFToU || inst.op > spv::OpQuantizeToF16) return false;
  const Type &from = context.type_of(inst[0]).scalar(), &to = context.type(inst.type).scalar();
  context.define_each(inst, 0, [&](const Value& x) { return convert(context.code, inst.op, x[0], from, to); });
  return true;
}

}  // namespace warpsim::shader
