#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// An opcode as enumerators and bits, which is how everything behind the parser knows it.
namespace warpsim::isa {

/// A row of the instruction table.
enum class Op : std::uint8_t {
#define WARPSIM_OP(op, ...) op,
#include "isa/instructions.def"
  unknown,  ///< Of a Mnemonic that has no name yet.
};

enum class Modifier : std::uint8_t {
#define WARPSIM_MODIFIER(modifier, name) modifier,
#include "isa/instructions.def"
  count,
};

/// A bit for each Modifier.
using Modifiers = std::bitset<static_cast<std::size_t>(Modifier::count)>;

/// The threads that can count on an atomic or a fence. Each scope includes those before it.
enum class Scope : std::uint8_t { block, cluster, device, system };

/// Of a matrix instruction: A is m x k, B is k x n, and C and D are m x n.
struct MatrixForm {
  unsigned m = 0, n = 0, k = 0;
  bool first_by_row = false, second_by_row = false;  ///< Of the one or two `.row` or `.col` that it has.
};

/// Of a texture, surface or tensor instruction: what its coordinates are.
struct Geometry {
  std::uint8_t axes = 0;    ///< Three for a cube, whose coordinates are a direction.
  bool is_layered = false;  ///< A layer's number comes before them.
  bool is_cube = false;
};

/// How the bits of an instruction's results depend on those of its sources.
enum class Flow : std::uint8_t {
  mix,       ///< Any bit may affect all.
  move,      ///< Bits of the first few sources are rearranged, as the other sources say.
  bitwise,   ///< Each bit affects its own position.
  carry,     ///< Each bit affects its own position and those above.
  both,      ///< and
  either,    ///< or
  equality,  ///< A comparison that any differing bit decides.
  product,   ///< Across the lanes of a matrix product, as a NaN would spread.
  lanes,     ///< Any lane that takes part may affect all.
  shuffle,   ///< From one other lane.
};

struct DataFlow {
  Flow flow = Flow::mix;
  std::uint8_t moved_sources = 0;  ///< With Flow::move.
};

// From the words of an opcode.
Op op_named(std::string_view name);
Modifiers modifiers_among(const std::vector<std::string>& words);
Scope scope_among(const std::vector<std::string>& words);
MatrixForm matrix_form_among(const std::vector<std::string>& words);
Geometry geometry_among(const std::vector<std::string>& words);

}  // namespace warpsim::isa
