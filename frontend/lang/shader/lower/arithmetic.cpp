#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

using Operation = std::function<Scalar(const Value&)>;

/// The sign extension that a signed instruction needs for 8- and 16-bit operands.
struct Signed {
  Builder& code;
  unsigned bits;
  Scalar operator()(Scalar value) const { return code.sign_extend(value, bits); }
};

// The remainder with the divisor's sign.
Scalar signed_modulo(Builder& code, Scalar a, Scalar b) {
  const Scalar rest = code.integer(IntOp::srem, a, b), zero = constant(a.rep, 0);
  if (code.largest(a) <= INT32_MAX && code.largest(b) <= INT32_MAX) return rest;
  const Scalar signs_differ = code.compare(Compare::slt, code.integer(IntOp::bit_xor, rest, b), zero);
  const Scalar needs_turning = code.both(signs_differ, code.compare(Compare::ne, rest, zero));
  return code.select(needs_turning, code.integer(IntOp::add, rest, b), rest);
}

Operation integer_operation(Context& context, spv::Op op, unsigned bits) {
  Builder& code = context.code;
  const Signed extend{code, bits};
  const auto plain = [&](IntOp how) { return [&, how](const Value& x) { return code.integer(how, x[0], x.at(1)); }; };
  const auto signed_op = [&](IntOp how) {
    return [&, how, extend](const Value& x) { return code.integer(how, extend(x[0]), extend(x.at(1))); };
  };
  // HLSL takes the count modulo the width. GLSL leaves a larger one undefined.
  const auto shift = [&](IntOp how) {
    return [&, how, extend](const Value& x) {
      const Scalar count = code.integer(IntOp::bit_and, code.resize(x.at(1), Rep::i32), extend.bits - 1);
      return code.integer(how, how == IntOp::ashr ? extend(x[0]) : x[0], count);
    };
  };
  // clang-format off
  switch (op) {
    case spv::OpIAdd: return plain(IntOp::add);
    case spv::OpISub: return plain(IntOp::sub);
    case spv::OpIMul: return plain(IntOp::mul);
    case spv::OpUDiv: return plain(IntOp::udiv);
    case spv::OpUMod: return plain(IntOp::urem);
    case spv::OpSDiv: return signed_op(IntOp::sdiv);
    case spv::OpSRem: return signed_op(IntOp::srem);
    case spv::OpSMod:
      return [&, extend](const Value& x) { return signed_modulo(code, extend(x[0]), extend(x.at(1))); };
    case spv::OpSNegate: return [&](const Value& x) { return code.integer(IntOp::sub, constant(x[0].rep, 0), x[0]); };
    case spv::OpBitwiseAnd: case spv::OpLogicalAnd: return plain(IntOp::bit_and);
    case spv::OpBitwiseOr: case spv::OpLogicalOr: return plain(IntOp::bit_or);
    case spv::OpBitwiseXor: return plain(IntOp::bit_xor);
    case spv::OpNot: case spv::OpLogicalNot: return [&](const Value& x) { return code.invert(x[0]); };
    case spv::OpShiftLeftLogical: return shift(IntOp::shl);
    case spv::OpShiftRightLogical: return shift(IntOp::lshr);
    case spv::OpShiftRightArithmetic: return shift(IntOp::ashr);
    default: return nullptr;
  }
  // clang-format on
}

Operation bit_operation(Builder& code, spv::Op op, unsigned bits, Rep result) {
  // The last two operands are the field's position and length.
  const auto field = [&](std::string_view opcode) {
    return [&, opcode](Value x) {
      for (std::size_t index = x.size() - 2; index < x.size(); ++index)
        x.at(index) = code.resize(x.at(index), Rep::i32);
      if (x.size() == 4) std::swap(x[0], x[1]);
      return code.compute(fmt::format("{}{}", opcode, bits_of(x[0].rep)), x[0].rep, x);
    };
  };
  // clang-format off
  switch (op) {
    case spv::OpBitFieldInsert: return field("bfi.b");
    case spv::OpBitFieldSExtract: return field("bfe.s");
    case spv::OpBitFieldUExtract: return field("bfe.u");
    case spv::OpBitCount: return [&, result](const Value& x) { return code.resize(code.count_bits(x[0]), result); };
    case spv::OpBitReverse: return [&, bits](const Value& x) {
      const unsigned held = bits_of(x[0].rep);
      return code.integer(IntOp::lshr, code.compute(fmt::format("brev.b{}", held), x[0].rep, x), held - bits);
    };
    default: return nullptr;
  }
  // clang-format on
}

Operation comparison(Builder& code, spv::Op op, unsigned bits) {
  const auto integers = [&](Compare how, bool swapped = false) {
    const Signed extend{code, how >= Compare::slt ? bits : 64};
    return [&, how, swapped, extend](const Value& x) {
      return code.compare(how, extend(x.at(swapped ? 1 : 0)), extend(x.at(swapped ? 0 : 1)));
    };
  };
  if (op >= spv::OpFOrdEqual && op <= spv::OpFUnordGreaterThanEqual) {
    static constexpr std::array<std::string_view, 12> tests{"eq", "equ", "ne", "neu", "lt", "ltu",
                                                            "gt", "gtu", "le", "leu", "ge", "geu"};
    return [&, op](const Value& x) { return code.fcompare(tests[op - spv::OpFOrdEqual], x[0], x.at(1)); };
  }
  // clang-format off
  switch (op) {
    case spv::OpIEqual: case spv::OpLogicalEqual: return integers(Compare::eq);
    case spv::OpINotEqual: case spv::OpLogicalNotEqual: return integers(Compare::ne);
    case spv::OpULessThan: return integers(Compare::ult);
    case spv::OpULessThanEqual: return integers(Compare::ule);
    case spv::OpUGreaterThan: return integers(Compare::ult, true);
    case spv::OpUGreaterThanEqual: return integers(Compare::ule, true);
    case spv::OpSLessThan: return integers(Compare::slt);
    case spv::OpSLessThanEqual: return integers(Compare::sle);
    case spv::OpSGreaterThan: return integers(Compare::slt, true);
    case spv::OpSGreaterThanEqual: return integers(Compare::sle, true);
    case spv::OpIsNan: return [&](const Value& x) { return code.fcompare("nan", x[0], x[0]); };
    case spv::OpIsInf: return [&](const Value& x) {
      return code.fcompare("eq", code.typed("abs", x), real(x[0].rep, std::numeric_limits<double>::infinity()));
    };
    default: return nullptr;
  }
  // clang-format on
}

Operation float_operation(Context& context, spv::Op op) {
  Builder& code = context.code;
  // clang-format off
  switch (op) {
    case spv::OpFAdd: return [&](const Value& x) { return code.fadd(x[0], x.at(1)); };
    case spv::OpFSub: return [&](const Value& x) { return code.fsub(x[0], x.at(1)); };
    case spv::OpFMul: case spv::OpVectorTimesScalar: case spv::OpMatrixTimesScalar:
      return [&](const Value& x) { return code.fmul(x[0], x.at(1)); };
    case spv::OpFDiv: return [&](const Value& x) { return code.fdiv(x[0], x.at(1)); };
    case spv::OpFNegate: return [&](const Value& x) { return code.fneg(x[0]); };
    case spv::OpFRem: return [&](const Value& x) { return context.call_math("fmod", x, x[0].rep); };
    case spv::OpFMod: return [&](const Value& x) {
      return code.fsub(x[0], code.fmul(x.at(1), code.round("rmi", code.fdiv(x[0], x[1]))));
    };
    default: return nullptr;
  }
  // clang-format on
}

// As a GPU's compiler does, `a * b + c` is rounded once, unless it is `precise`.
bool contract(Context& context, const Inst& inst) {
  const auto may_contract = [&](Id id) { return !context.program.decoration(id, spv::DecorationNoContraction); };
  if (inst.op != spv::OpFAdd || !may_contract(inst.result)) return false;
  for (const std::size_t side : {1, 0}) {
    const Inst* product = without_marks(context.program, inst[side]);
    const bool is_product =
        product != nullptr && (product->op == spv::OpFMul || product->op == spv::OpVectorTimesScalar);
    if (!is_product || !may_contract(product->result)) continue;
    const Inst fused{inst.op, inst.type, inst.result, {(*product)[0], (*product)[1], inst[1 - side]}};
    context.define_each(fused, 0, [&](const Value& x) { return context.code.fma(x[0], x[1], x[2]); });
    return true;
  }
  return false;
}

// The result is a struct of the low halves and then the high halves, carries or borrows.
void lower_wide_result(Context& context, const Inst& inst) {
  Builder& code = context.code;
  const unsigned bits = context.type_of(inst[0]).scalar().bits;
  if (bits < 32) context.refuse("extended arithmetic on integers of fewer than 32 bits");
  Value low, high;
  for (std::size_t index = 0; index < context.value(inst[0]).size(); ++index) {
    const Scalar a = context.value(inst[0])[index], b = context.value(inst[1]).at(index);
    if (inst.op == spv::OpIAddCarry || inst.op == spv::OpISubBorrow) {
      const bool adds = inst.op == spv::OpIAddCarry;
      low.push_back(code.integer(adds ? IntOp::add : IntOp::sub, a, b));
      const Scalar wraps = code.compare(Compare::ult, adds ? low.back() : a, b);
      high.push_back(code.select(wraps, constant(a.rep, 1), constant(a.rep, 0)));
    } else {
      low.push_back(code.integer(IntOp::mul, a, b));
      high.push_back(
          code.compute(fmt::format("mul.hi.{}{}", inst.op == spv::OpSMulExtended ? 's' : 'u', bits), a.rep, {a, b}));
    }
  }
  low.insert(low.end(), high.begin(), high.end());
  context.define(inst, low);
}

}  // namespace

bool lower_arithmetic(Context& context, const Inst& inst) {
  if (inst.op < spv::OpSNegate || inst.op > spv::OpBitCount) return false;
  if (inst.op >= spv::OpIAddCarry && inst.op <= spv::OpSMulExtended) {
    lower_wide_result(context, inst);
    return true;
  }
  if (contract(context, inst)) return true;
  const unsigned bits = context.type_of(inst[0]).scalar().bits;
  Operation operation = integer_operation(context, inst.op, bits);
  if (!operation) operation = comparison(context.code, inst.op, bits);
  if (!operation) operation = float_operation(context, inst.op);
  if (!operation) operation = bit_operation(context.code, inst.op, bits, rep_of(context.type(inst.type)));
  if (operation) context.define_each(inst, 0, operation);
  return operation != nullptr;
}

}  // namespace warpsim::shader
