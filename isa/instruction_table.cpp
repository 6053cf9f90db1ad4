#include "isa/instruction_table.h"

#include <map>

namespace warpsim::isa {
namespace {

using Rows = std::vector<InstructionRow>;

// The data flows, as the table spells them.
namespace flows {
constexpr DataFlow mix{Flow::mix}, bitwise{Flow::bitwise}, carry{Flow::carry}, both{Flow::both}, either{Flow::either},
    equality{Flow::equality}, product{Flow::product}, lanes{Flow::lanes}, shuffle{Flow::shuffle};
constexpr DataFlow moves(std::uint8_t sources) { return {Flow::move, sources}; }
}  // namespace flows

Rows read_rows() {
  Rows rows{
#define WARPSIM_OP(op, name, category, flow, summary, ...) \
  {name, Category::category, summary, {__VA_ARGS__}, Op::op, flows::flow},
#include "isa/instructions.def"
  };
  for (InstructionRow& row : rows) {
    if (row.forms.size() == 1 && row.forms[0].starts_with("as "))
      row.forms = rows[static_cast<std::size_t>(op_named(row.forms[0].substr(3)))].forms;
  }
  return rows;
}

}  // namespace

std::span<const InstructionRow> instruction_table() {
  // Never destroyed, like the other tables of the parser: a user's global destructor may still load a module.
  static const Rows& table = *new Rows(read_rows());
  return table;
}

DataFlow data_flow_of(const Instruction& instruction) {
  const DataFlow plain = instruction_table()[static_cast<std::size_t>(instruction.op())].data_flow;
  const bool rounds = instruction.has(Modifier::sat) || std::ranges::any_of(instruction.mnemonic->types, is_float);
  const bool tests_equality =
      (instruction.has(Modifier::eq) || instruction.has(Modifier::ne)) && instruction.operands.size() == 3;
  // The row speaks of the plainest form. In these others, any bit may affect all.
  if (instruction.is(Op::cvt) && rounds) return {};
  if (instruction.is(Op::add) && is_integer_pair(instruction.type())) return {};
  if (plain.flow == Flow::carry && (rounds || instruction.has(Modifier::hi) || instruction.has(Modifier::cc)))
    return {};
  if (plain.flow == Flow::equality && (rounds || !tests_equality)) return {};
  return plain;
}

std::string_view word_set(std::string_view name) {
  static const auto& sets = *new std::map<std::string_view, std::string_view>{
      {"$bits", "b16|b32|b64"},
      {"$int", "u16|u32|u64|s16|s32|s64"},
      {"$word", "u32|u64|s32|s64"},
      {"$half", "f16|f16x2"},
      {"$bfloat", "bf16|bf16x2"},
      {"$float", "f16|bf16|f32|f64"},
      {"$truth", "u32|s32|f16|bf16|f32"},
      {"$data", "b8|$bits|u8|s8|$int|f32|f64"},
      {"$round", "rn|rz|rm|rp"},
      {"$whole", "rni|rzi|rmi|rpi"},
      {"$order", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs"},
      {"$compare", "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"},
      {"$logic", "and|or|xor"},
      {"$shared", "shared|shared::cta"},
      {"$peer", "$shared|shared::cluster"},
      {"$reach", "global|$peer"},
      {"$restrict", "sync_restrict::shared::cta|sync_restrict::shared::cluster"},
      {"$bytes", "mbarrier::complete_tx::bytes"},
      {"$rank", "1d|2d|3d|4d|5d"},
      {"$fp8", "e4m3|e5m2"},
      {"$space", "$reach|local|const|param|param::entry|param::func"},
      {"$scope", "cta|cluster|gpu|sys"},
      {"$ordering", "relaxed|acquire|release|acq_rel"},
      {"$l1", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
      {"$l2", "L2::evict_normal|L2::evict_first|L2::evict_last"},
      {"$hint", "L2::cache_hint"},
      {"$fetch", "L2::64B|L2::128B|L2::256B"},
      {"$keep", "$l2|L2::evict_unchanged"},
      {"$drop", "L2::evict_first|L2::evict_unchanged"},
      {"$layout", "row|col"},
      {"$tile", "m16n16k16|m8n32k16|m32n8k16"},
      {"$grid", "1d|2d|3d|a1d|a2d"},
      {"$geometry", "$grid|cube|acube"},
      {"$texel", "u32|s32|f16|f32"},
      {"$boundary", "trap|clamp|zero"},
  };
  return sets.at(name);
}

std::string_view refused_words() {
  return "b128|e4m3x4|e5m2x4|e2m1|e2m3|e3m2|e2m1x2|e2m3x2|e3m2x2|e2m1x4|e2m3x4|e3m2x4|ue8m0|ue8m0x2|ue4m3|b8x16|"
         "b6x16_p32|b4x16_p64|m8n16|rs|oob|unified|block_scale|scale_vec::1X|scale_vec::2X|scale_vec::4X|kind::f8f6f4|"
         "kind::mxf8f6f4|kind::mxf4|kind::mxf4nvf4|cta_group::1|cta_group::2|tile::gather4|tile::scatter4|im2col::w|"
         "im2col::w::128";
}

}  // namespace warpsim::isa
