#include "frontend/lang/shader/lower/subgroup.h"

namespace warpsim::shader {
namespace {

/// A letter for the result, then one for each operand: `b` bool, `i` integer, `m` the integers of a mask, `-` anything.
/// `B`, `I`, `F` and `T` are the result's own type, of bools, integers, floats or any of them.
std::string_view signature_of(spv::Op op) {
  // clang-format off
  switch (op) {
    case spv::OpGroupNonUniformElect: case spv::OpGroupNonUniformAllEqual: case spv::OpSubgroupAllEqualKHR: return "b";
    case spv::OpGroupNonUniformAll: case spv::OpGroupNonUniformAny: return "b-b";
    case spv::OpSubgroupAllKHR: case spv::OpSubgroupAnyKHR: return "bb";
    case spv::OpGroupNonUniformBroadcast: case spv::OpGroupNonUniformShuffle: case spv::OpGroupNonUniformShuffleXor:
    case spv::OpGroupNonUniformShuffleUp: case spv::OpGroupNonUniformShuffleDown:
    case spv::OpGroupNonUniformQuadBroadcast: case spv::OpGroupNonUniformQuadSwap: return "T-Ti";
    case spv::OpSubgroupReadInvocationKHR: return "TTi";
    case spv::OpGroupNonUniformBroadcastFirst: return "T-T";
    case spv::OpSubgroupFirstInvocationKHR: return "TT";
    case spv::OpGroupNonUniformBallot: return "m-b";
    case spv::OpSubgroupBallotKHR: return "mb";
    case spv::OpGroupNonUniformInverseBallot: return "b-m";
    case spv::OpGroupNonUniformBallotBitExtract: return "b-mi";
    case spv::OpGroupNonUniformBallotBitCount: return "i--m";
    case spv::OpGroupNonUniformBallotFindLSB: case spv::OpGroupNonUniformBallotFindMSB: return "i-m";
    case spv::OpGroupNonUniformFAdd: case spv::OpGroupNonUniformFMul: case spv::OpGroupNonUniformFMin:
    case spv::OpGroupNonUniformFMax: return "F--F";
    case spv::OpGroupNonUniformLogicalAnd: case spv::OpGroupNonUniformLogicalOr:
    case spv::OpGroupNonUniformLogicalXor: return "B--B";
    default: return op >= spv::OpGroupNonUniformIAdd && op <= spv::OpGroupNonUniformBitwiseXor ? "I--I" : "";
  }
  // clang-format on
}

bool fits(char letter, const Type& type, const Type& result) {
  using enum Type::Kind;
  const Type::Kind element = type.kind == vector ? type.scalar().kind : type.kind;
  if (letter == 'b' || letter == 'i') return type.kind == (letter == 'b' ? boolean : integer);
  if (letter == 'm') return element == integer;
  if (&type != &result) return false;
  if (letter == 'T') return element == boolean || element == integer || element == real;
  return element == (letter == 'B' ? boolean : letter == 'I' ? integer : real);
}

}  // namespace

void check_subgroup_types(const Context& context, const Inst& inst) {
  const std::string_view signature = signature_of(inst.op);
  for (std::size_t index = 0; index < signature.size(); ++index) {
    if (signature[index] == '-') continue;
    const Type& result = context.type(inst.type);
    if (fits(signature[index], index == 0 ? result : context.type_of(inst[index - 1]), result)) continue;
    context.fail("malformed SPIR-V: Op" + spirv_name("Op", inst.op) + " has an operand or result of the wrong type");
  }
}

}  // namespace warpsim::shader
