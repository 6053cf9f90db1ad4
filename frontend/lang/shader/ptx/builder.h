#pragma once

#include "frontend/lang/shader/ptx/emitter.h"

namespace warpsim::shader {

// clang-format off
enum class IntOp : std::uint8_t {
  add, sub, mul, udiv, sdiv, urem, srem, umin, smin, umax, smax, bit_and, bit_or, bit_xor, shl, lshr, ashr,
};
enum class Compare : std::uint8_t { eq, ne, ult, ule, slt, sle };
// clang-format on

/// Arithmetic on scalars. Integer constants are folded, and upper bounds are tracked to spare index checks.
class Builder : public Emitter {
 public:
  /// The operands are alike, except that a shift count is an i32. The bitwise operations take predicates too.
  Scalar integer(IntOp op, Scalar a, Scalar b);
  Scalar integer(IntOp op, Scalar a, std::uint64_t b) {
    return integer(op, a, constant(op >= IntOp::shl ? Rep::i32 : a.rep, b));
  }
  Scalar compare(Compare how, Scalar a, Scalar b);
  Scalar invert(Scalar a) { return integer(IntOp::bit_xor, a, a.rep == Rep::pred ? 1 : UINT64_MAX); }
  Scalar both(Scalar a, Scalar b) { return integer(IntOp::bit_and, a, b); }
  Scalar either(Scalar a, Scalar b) { return integer(IntOp::bit_or, a, b); }
  Scalar select(Scalar condition, Scalar if_true, Scalar if_false);
  /// Between i32 and i64.
  Scalar resize(Scalar a, Rep to, bool is_signed = false);
  Scalar sign_extend(Scalar a, unsigned from_bits);
  /// Rounds towards zero.
  Scalar to_integer(Scalar a, Rep to, bool is_signed);
  Scalar to_real(Scalar a, Rep to, bool is_signed);
  /// Between an integer and a float of the same size.
  Scalar reinterpret(Scalar a, Rep to);
  /// The index of the highest or lowest set bit, or -1.
  Scalar highest_bit(Scalar a);
  Scalar lowest_bit(Scalar a) { return highest_bit(both(a, integer(IntOp::sub, constant(a.rep, 0), a))); }
  Scalar count_bits(Scalar a);

  std::uint64_t largest(Scalar a) { return a.is_register() ? info(a).largest : a.bits; }
  Scalar at_most(Scalar a, std::uint64_t largest);

  /// `opcode.TYPE`, with the type of the first input.
  Scalar typed(std::string_view opcode, const Value& inputs);
  Scalar fadd(Scalar a, Scalar b) { return typed("add.rn", {a, b}); }
  Scalar fsub(Scalar a, Scalar b) { return typed("sub.rn", {a, b}); }
  Scalar fmul(Scalar a, Scalar b) { return typed("mul.rn", {a, b}); }
  Scalar fmul(Scalar a, double b) { return fmul(a, real(a.rep, b)); }
  Scalar fdiv(Scalar a, Scalar b) { return typed("div.rn", {a, b}); }
  Scalar fma(Scalar a, Scalar b, Scalar c) { return typed("fma.rn", {a, b, c}); }
  Scalar fneg(Scalar a) { return typed("neg", {a}); }
  Scalar fclamp(Scalar a, double low, double high) {
    return typed("min", {typed("max", {a, real(a.rep, low)}), real(a.rep, high)});
  }
  /// To a whole number; `mode` is `rni`, `rzi`, `rmi` or `rpi`.
  Scalar round(std::string_view mode, Scalar a);
  /// `how` is a comparison of `setp`.
  Scalar fcompare(std::string_view how, Scalar a, Scalar b);
  Scalar dot(const Value& a, const Value& b);
  /// Between a float and the bits of a 16-bit float in an i32.
  Scalar to_half_bits(Scalar a);
  Scalar from_half_bits(Scalar a);
  /// What arithmetic makes of an operand or result: a denormal float becomes zero if `flushes_denormals`.
  Scalar flushed(Scalar a) { return flushes_denormals && a.rep == Rep::f32 ? fmul(a, 1.0) : a; }

  bool flushes_denormals = false;  ///< For 32-bit floats.

 private:
  std::string_view flush_suffix(Rep rep) const { return flushes_denormals && rep == Rep::f32 ? ".ftz" : ""; }
  std::optional<Scalar> simplify(IntOp op, Scalar a, Scalar b);
  void note_bounds(Scalar result, IntOp op, Scalar a, Scalar b);
};

}  // namespace warpsim::shader
