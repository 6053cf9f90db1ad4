// Subgroup and Wave operations. Each names the lanes in Context::lanes_slot as its member mask, and so waits for them.
#include <fmt/format.h>

#include "frontend/lang/shader/lower/subgroup.h"

namespace warpsim::shader {
namespace {

Scalar mask_operand(Context& context, Id id) {
  Value words = context.value(id);
  words.resize(bits_of(lane_mask_rep(context)) / 32, word(0));
  const Scalar mask = regroup_bits(context.code, words, 32, bits_of(lane_mask_rep(context))).at(0);
  return context.code.integer(IntOp::bit_and, mask, low_bits(context.options.subgroup_size));
}

Scalar has_bit(Builder& code, Scalar mask, Scalar index) {
  const Scalar bit = code.integer(IntOp::bit_and, code.integer(IntOp::lshr, mask, code.resize(index, Rep::i32)), 1);
  return code.compare(Compare::ne, bit, constant(mask.rep, 0));
}

Scalar vote(Context& context, std::string_view how, Scalar condition) {
  return context.code.observe(fmt::format("vote.sync.{}.pred ?, ?, ?", how), Rep::pred,
                              {context.code.in_register(condition), member_mask(context)});
}

Scalar first_lane(Context& context) { return context.code.lowest_bit(context.slots[Context::lanes_slot]); }

Value shuffle_all(Context& context, std::string_view mode, Id operand, Scalar lane) {
  Value value = context.value(operand);
  for (Scalar& each : value) each = shuffle(context, mode, each, context.code.resize(lane, Rep::i32));
  return value;
}

// Whether a shuffle by the shader's own operand fetches from a lane that no subgroup has.
Scalar is_beyond_subgroup(Context& context, std::string_view mode, Scalar operand) {
  Builder& code = context.code;
  const unsigned size = context.options.subgroup_size;
  operand = code.resize(operand, Rep::i32);
  if (operand.is(0)) return truth(false);
  if (mode == "up") return code.compare(Compare::ult, lane_index(context), operand);
  if (mode == "down")
    return code.compare(Compare::ule, code.integer(IntOp::sub, word(size), lane_index(context)), operand);
  return code.largest(operand) < size ? truth(false) : code.compare(Compare::ule, word(size), operand);
}

Value shuffle_by(Context& context, std::string_view mode, Id operand, Scalar lane) {
  Value value = shuffle_all(context, mode, operand, lane);
  const Scalar is_beyond = is_beyond_subgroup(context, mode, lane);
  if (is_beyond.is(0)) return value;
  context.text.declare_function(stray_reporter, {}, {});
  for (Scalar& each : value) {
    Statement copy = Emitter::move(context.code.new_register(each.rep), each);
    copy.kind = Statement::Kind::stray;
    copy.inputs.push_back(context.code.in_register(is_beyond));
    each = copy.results[0];
    context.code.add(std::move(copy));
  }
  return value;
}

Scalar all_equal(Context& context, Id operand) {
  const Value first = shuffle_all(context, "idx", operand, first_lane(context));
  Scalar same = truth(true);
  for (std::size_t index = 0; index < first.size(); ++index) {
    const Scalar own = context.value(operand)[index];
    same = context.code.both(same, is_real(own.rep) ? context.code.fcompare("eq", own, first[index])
                                                    : context.code.compare(Compare::eq, own, first[index]));
  }
  return vote(context, "all", same);
}

Scalar count_ballot(Context& context, std::uint32_t operation, Id operand) {
  Builder& code = context.code;
  Scalar mask = mask_operand(context, operand);
  if (operation != spv::GroupOperationReduce) {
    const Scalar first_left_out = constant(mask.rep, operation == spv::GroupOperationInclusiveScan ? 2 : 1);
    mask = code.both(mask, code.integer(IntOp::sub, code.integer(IntOp::shl, first_left_out, lane_index(context)), 1));
  }
  return code.count_bits(mask);
}

Scalar lane_of_quad(Context& context, Scalar index) {
  return context.code.either(context.code.integer(IntOp::bit_and, lane_index(context), ~std::uint64_t{3}), index);
}

std::optional<Value> subgroup_value(Context& context, const Inst& inst) {
  Builder& code = context.code;
  // The older KHR instructions have no scope operand.
  const std::size_t first = inst.op >= spv::OpGroupNonUniformElect && inst.op <= spv::OpGroupNonUniformQuadSwap ? 1 : 0;
  const auto operand = [&](std::size_t index) { return context.scalar(inst[first + index]); };
  const auto from = [&](std::string_view mode, Scalar lane) { return shuffle_all(context, mode, inst[first], lane); };
  const auto by_operand = [&](std::string_view mode) { return shuffle_by(context, mode, inst[first], operand(1)); };
  // clang-format off
  switch (inst.op) {
    case spv::OpGroupNonUniformElect: return Value{code.compare(Compare::eq, first_lane(context), lane_index(context))};
    case spv::OpGroupNonUniformAll: case spv::OpSubgroupAllKHR: return Value{vote(context, "all", operand(0))};
    case spv::OpGroupNonUniformAny: case spv::OpSubgroupAnyKHR: return Value{vote(context, "any", operand(0))};
    case spv::OpGroupNonUniformAllEqual: case spv::OpSubgroupAllEqualKHR: return Value{all_equal(context, inst[first])};
    case spv::OpGroupNonUniformBroadcast: case spv::OpGroupNonUniformShuffle: case spv::OpSubgroupReadInvocationKHR:
      return by_operand("idx");
    case spv::OpGroupNonUniformBroadcastFirst: case spv::OpSubgroupFirstInvocationKHR:
      return from("idx", first_lane(context));
    case spv::OpGroupNonUniformShuffleXor: return by_operand("bfly");
    case spv::OpGroupNonUniformShuffleUp: return by_operand("up");
    case spv::OpGroupNonUniformShuffleDown: return by_operand("down");
    case spv::OpGroupNonUniformQuadBroadcast: return from("idx", lane_of_quad(context, operand(1)));
    case spv::OpGroupNonUniformQuadSwap: return from("bfly", code.integer(IntOp::add, operand(1), 1));
    case spv::OpGroupNonUniformBallot: case spv::OpSubgroupBallotKHR:
      return mask_value(context, ballot(context, code.in_register(operand(0))), context.type(inst.type));
    case spv::OpGroupNonUniformInverseBallot:
      return Value{has_bit(code, mask_operand(context, inst[1]), lane_index(context))};
    case spv::OpGroupNonUniformBallotBitExtract:
      return Value{has_bit(code, mask_operand(context, inst[1]), operand(1))};
    case spv::OpGroupNonUniformBallotBitCount: return Value{count_ballot(context, inst[1], inst[2])};
    case spv::OpGroupNonUniformBallotFindLSB: return Value{code.lowest_bit(mask_operand(context, inst[1]))};
    case spv::OpGroupNonUniformBallotFindMSB: return Value{code.highest_bit(mask_operand(context, inst[1]))};
    default: break;
  }
  // clang-format on
  if (inst.op < spv::OpGroupNonUniformIAdd || inst.op > spv::OpGroupNonUniformLogicalXor) return std::nullopt;
  return combine_lanes(context, inst);
}

}  // namespace

Rep lane_mask_rep(const Context& context) { return context.options.subgroup_size > 32 ? Rep::i64 : Rep::i32; }

Scalar ballot(Context& context, Scalar condition) {
  const Scalar lanes = context.slots[Context::lanes_slot];
  const std::string text = fmt::format("vote.sync.ballot.b{} ?, ?, ?", bits_of(lanes.rep));
  return context.code.both(context.code.observe(text, lanes.rep, {condition, member_mask(context)}), lanes);
}

Value mask_value(Context& context, Scalar mask, const Type& type) {
  if (type.scalar().bits == 64) return {context.code.resize(mask, Rep::i64)};
  Value words = regroup_bits(context.code, {mask}, bits_of(mask.rep), 32);
  words.resize(type.leaves, word(0));
  return words;
}

Scalar member_mask(Context& context) {
  // PTX would take a constant as 32 bits.
  const Scalar lanes = context.slots[Context::lanes_slot];
  return lanes.rep == Rep::i64 ? context.code.in_register(lanes) : lanes;
}

Scalar shuffle(Context& context, std::string_view mode, Scalar value, Scalar lane) {
  Builder& code = context.code;
  if (value.rep == Rep::pred) {
    return code.compare(Compare::ne, shuffle(context, mode, code.select(value, word(1), word(0)), lane), word(0));
  }
  if (bits_of(value.rep) == 64) {
    Value halves = regroup_bits(code, {code.reinterpret(value, Rep::i64)}, 64, 32);
    for (Scalar& half : halves) half = shuffle(context, mode, half, lane);
    return code.reinterpret(regroup_bits(code, halves, 32, 64).at(0), value.rep);
  }
  const Scalar bounds = word((32 - context.options.subgroup_size) << 8 | (mode == "up" ? 0 : 31));
  return code.observe(fmt::format("shfl.sync.{}.b32 ?, ?, ?, ?, ?", mode), value.rep,
                      {code.in_register(value), lane, bounds, member_mask(context)});
}

bool lower_subgroup(Context& context, const Inst& inst) {
  if (!context.shader.direct3d) check_subgroup_types(context, inst);
  const std::optional<Value> value = subgroup_value(context, inst);
  if (value) context.define(inst, *value);
  return value.has_value();
}

}  // namespace warpsim::shader
