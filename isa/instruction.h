#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <concepts>
#include "isa/op.h"
#include "isa/type.h"

namespace warpsim::isa {

/// What analyses and the simulator must know of an instruction without knowing its name.
enum class Category : std::uint8_t {
  compute,     ///< Its results depend on its operands (and the carry flag) alone.
  load,        ///< ld, ldu
  store,       ///< st
  atomic,      ///< atom, red
  fence,       ///< membar, fence
  async,       ///< cp.async.*, mbarrier.*, and the other instructions that start or await a copy
  texture,     ///< tex, tld4, txq, and suld and the other instructions on surfaces
  barrier,     ///< bar, barrier and their .arrive and .red forms
  collective,  ///< shfl, vote, match, redux, bar.warp.sync, activemask
  matrix,      ///< ldmatrix, mma, wmma.*, wgmma.* and the others that need the whole warp
  branch,      ///< bra, brx.idx
  call,
  leave,        ///< ret, exit, trap, brkpt
  hint,         ///< Changes no state: nanosleep, prefetch and the like.
  unsupported,  ///< Real PTX that is refused when a kernel that needs it is launched.
};

/// An opcode as written, such as `ld.global.v2.f32`, matched to its row of the instruction table.
struct Mnemonic {
  std::string spelling;
  std::string name;  ///< The row's name: `ld`, `bar.warp.sync`, `wmma.load`.
  Category category = Category::compute;
  std::vector<std::string> modifiers;  ///< In written order, without dots or types: `global`, `v2`.
  std::vector<Type> types;             ///< In written order.
  Space space = Space::generic;        ///< The first state space named.
  // The same again, as enumerators and bits.
  Op op = op_named(name);
  Modifiers modifier_bits = modifiers_among(modifiers);
  Scope scope = scope_among(modifiers);
  MatrixForm matrix = matrix_form_among(modifiers);
  Geometry geometry = geometry_among(modifiers);
};

// clang-format off
enum class SpecialRegister : std::uint8_t {
  tid_x, tid_y, tid_z, ntid_x, ntid_y, ntid_z, ctaid_x, ctaid_y, ctaid_z, nctaid_x, nctaid_y, nctaid_z,
  laneid, warpid, nwarpid, warp_size, smid, nsmid, gridid,
  lanemask_eq, lanemask_lt, lanemask_le, lanemask_gt, lanemask_ge,
  dynamic_smem_size, total_smem_size, envreg0, envreg1, envreg2,
  clock, clock_hi, clock64, globaltimer, globaltimer_lo, globaltimer_hi,
  clusterid_x, clusterid_y, clusterid_z, nclusterid_x, nclusterid_y, nclusterid_z,
  cluster_ctaid_x, cluster_ctaid_y, cluster_ctaid_z, cluster_nctaid_x, cluster_nctaid_y, cluster_nctaid_z,
  cluster_ctarank, cluster_nctarank, is_explicit_cluster,
};
// clang-format on

constexpr bool tells_time(SpecialRegister name) {
  return name >= SpecialRegister::clock && name <= SpecialRegister::globaltimer_hi;
}

struct Operand {
  enum class Kind : std::uint8_t {
    reg,        ///< `index` into Function::registers.
    immediate,  ///< `value` holds its bits, already converted to `type`.
    special,    ///< `index` is a SpecialRegister.
    variable,   ///< The address of Module::variables[index] in its own space, plus `value`.
    function,   ///< `index` into Module::functions.
    label,      ///< `index` into Function::body.
    sink,       ///< `_`
    /// `[parts[0] + value]`; the part is a register, a variable or an immediate. A texel's is `[parts...]`: an object,
    /// perhaps a sampler, and a vector of coordinates.
    address,
    vector,  ///< `{parts...}`
    pair,    ///< `parts[0]|parts[1]`
    list,    ///< A call's results or arguments, or the labels of a `brx.idx`.
  };

  Kind kind = Kind::immediate;
  Type type = Type::b32;  ///< As the instruction uses it. A register of ld, st or cvt may be wider.
  bool written = false;   ///< Set on a destination and on each of its parts.
  bool negated = false;   ///< `!p`
  std::uint32_t index = 0;
  std::uint64_t value = 0;
  std::vector<Operand> parts;
};

/// A name in Instruction::raw_operands, from character `begin` up to `end`.
struct RawName {
  std::size_t begin = 0, end = 0;
  std::optional<Operand> operand;  ///< If it is that of a register or a variable.
};

/// The memory that a barrier or fence orders. In PTX that is all of it, but a shader's may name less, which
/// `.pragma "orders shared";`, `"orders global"` or `"orders nothing"` says of the next instruction.
struct OrderedMemory {
  bool shared = true, global = true;
  bool operator==(const OrderedMemory&) const = default;
};

/// Operands stand in written order; optional ones that are left out are absent.
/// A `call` always has three: the list of results, the function or register, and the list of arguments.
struct Instruction {
  std::shared_ptr<const Mnemonic> mnemonic;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  std::string unsupported;   ///< With Category::unsupported: what is refused, such as `tcgen05`.
  std::string raw_operands;  ///< With Category::unsupported: the text in place of `operands`.
  std::uint32_t line = 0;    ///< In the PTX.
  std::uint32_t column = 0;
  std::uint32_t location = 0;        ///< Into Module::locations; 0 without `.loc`.
  std::vector<RawName> raw_names{};  ///< In order.
  OrderedMemory orders{};

  Op op() const { return mnemonic->op; }
  /// Whether it is any of these.
  bool is(std::same_as<Op> auto... ops) const { return ((op() == ops) || ...); }
  bool has(Modifier modifier) const { return mnemonic->modifier_bits[static_cast<std::size_t>(modifier)]; }
  Scope scope() const { return mnemonic->scope; }
  /// Whether it adds the carry flag, which a `.cc` instruction has set.
  bool reads_carry() const { return is(Op::addc, Op::subc, Op::madc); }

  // By spelling, for tools that take names from their users.
  bool is(std::string_view name) const { return mnemonic->name == name; }
  bool has(std::string_view modifier) const {
    return std::ranges::find(mnemonic->modifiers, modifier) != mnemonic->modifiers.end();
  }
  Category category() const { return mnemonic->category; }
  Space space() const { return mnemonic->space; }
  /// The last type written: that of the sources.
  Type type() const { return mnemonic->types.back(); }
};

/// Calls `visit` for each operand that has no parts, in written order.
template <class Visit>
void for_each_leaf(const Operand& operand, Visit&& visit) {
  if (operand.kind < Operand::Kind::address) visit(operand);
  for (const Operand& part : operand.parts) for_each_leaf(part, visit);
}

}  // namespace warpsim::isa
