#pragma once

#include <bit>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lang/shader/spirv/program.h"

namespace warpsim::shader {

/// The kinds of PTX register. Narrow integers live zero-extended in an i32, and a 16-bit float in an f32.
enum class Rep : std::uint8_t { pred, b16, i32, i64, f32, f64 };

constexpr unsigned bits_of(Rep rep) { return rep == Rep::i64 || rep == Rep::f64 ? 64 : rep == Rep::b16 ? 16 : 32; }
constexpr bool is_real(Rep rep) { return rep >= Rep::f32; }
constexpr std::uint64_t low_bits(unsigned count) { return count >= 64 ? UINT64_MAX : (std::uint64_t{1} << count) - 1; }
/// As a PTX type: `pred`, `u32`, `f64`.
std::string_view name_of(Rep rep);

/// One number that the shader works with.
struct Scalar {
  enum class Kind : std::uint8_t {
    any,       ///< No one will look at it.
    constant,  ///< `bits` is the value.
    reg,       ///< `bits` is the register's number.
    unset,     ///< What a variable holds before it is assigned; `bits` is the variable's id.
  };

  Kind kind = Kind::any;
  Rep rep = Rep::i32;
  std::uint64_t bits = 0;

  bool is_constant() const { return kind == Kind::constant; }
  bool is_register() const { return kind == Kind::reg; }
  bool is(std::uint64_t value) const { return is_constant() && bits == value; }
  std::int64_t as_signed() const {
    return rep == Rep::i64 ? static_cast<std::int64_t>(bits) : static_cast<std::int32_t>(bits);
  }
  bool operator==(const Scalar&) const = default;
};

constexpr Scalar constant(Rep rep, std::uint64_t bits) {
  return {Scalar::Kind::constant, rep, bits & low_bits(bits_of(rep))};
}
constexpr Scalar word(std::uint64_t value) { return constant(Rep::i32, value); }
constexpr Scalar truth(bool value) { return constant(Rep::pred, value ? 1 : 0); }
constexpr Scalar real(Rep rep, double value) {
  return constant(rep, rep == Rep::f64 ? std::bit_cast<std::uint64_t>(value)
                                       : std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

using Value = boost::container::small_vector<Scalar, 2>;

/// One PTX instruction or label.
struct Statement {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing.
  enum class Kind : std::uint8_t {
    optional,  ///< Needed only for its results.
    move,      ///< An optional copy.
    stray,     ///< A copy of its first input. Where its second holds, that was shuffled from beyond the subgroup.
    effect,
    jump,
    label,
  };

  Kind kind = Kind::effect;
  std::string text;  ///< Each `?` stands for the next of the results and inputs. Of a jump or label, the label.
  Value results, inputs;
  Scalar guard = truth(true);
  bool guard_negated = false;
  Line line;
  /// If set, one text for each result. These replace the statement if only some of its results are used.
  std::vector<std::string> parts;
};

struct RegisterInfo {
  Rep rep = Rep::i32;
  std::string name;                    ///< Of the first variable that held it.
  std::uint64_t largest = UINT64_MAX;  ///< An upper bound of its unsigned value.
  Scalar base;                         ///< If set, the register is `base + addend`, without overflow.
  std::uint64_t addend = 0;
};

/// The function that reports, at the line of a shuffle, that what it fetched from beyond the subgroup has been used.
constexpr std::string_view stray_reporter = "__warpsim_stray_shuffle";
/// Replaces the `stray` statements with code that finds such uses. The code ends in its only `ret`.
void follow_strays(std::vector<Statement>& code, std::vector<RegisterInfo>& registers);

/// Removes unused results, needless jumps and labels, and the copies that can be made in place.
void tidy(std::vector<Statement>& code, std::vector<RegisterInfo>& registers);

}  // namespace warpsim::shader
