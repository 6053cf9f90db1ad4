#include <fmt/format.h>

#include <limits>

#include "frontend/lang/shader/lower/subgroup.h"

namespace warpsim::shader {
namespace {

struct Combiner {
  std::function<Scalar(Scalar, Scalar)> apply;
  Scalar identity;
  std::string_view redux;  ///< The `redux.sync` that does the same for 32-bit integers, if any.
};

Combiner combiner_for(Context& context, spv::Op op, const Type& type) {
  Builder& code = context.code;
  const Rep rep = rep_of(type);
  const std::uint64_t ones = rep == Rep::pred ? 1 : low_bits(type.bits);
  const auto integers = [&](IntOp how, std::uint64_t identity, std::string_view redux) {
    const unsigned signed_bits = how == IntOp::smin || how == IntOp::smax ? type.bits : 64;
    const auto apply = [&code, how, signed_bits](Scalar a, Scalar b) {
      return code.integer(how, code.sign_extend(a, signed_bits), code.sign_extend(b, signed_bits));
    };
    return Combiner{apply, constant(rep, identity), rep == Rep::i32 && type.bits == 32 ? redux : ""};
  };
  const auto floats = [&](std::string_view opcode, double identity) {
    return Combiner{[&code, opcode](Scalar a, Scalar b) { return code.typed(opcode, {a, b}); }, real(rep, identity)};
  };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // clang-format off
  switch (op) {
    case spv::OpGroupNonUniformIAdd: return integers(IntOp::add, 0, "add.u32");
    case spv::OpGroupNonUniformIMul: return integers(IntOp::mul, 1, "");
    case spv::OpGroupNonUniformSMin: return integers(IntOp::smin, ones / 2, "min.s32");
    case spv::OpGroupNonUniformUMin: return integers(IntOp::umin, ones, "min.u32");
    case spv::OpGroupNonUniformSMax: return integers(IntOp::smax, ones / 2 + 1, "max.s32");
    case spv::OpGroupNonUniformUMax: return integers(IntOp::umax, 0, "max.u32");
    case spv::OpGroupNonUniformFAdd: return floats("add.rn", 0);
    case spv::OpGroupNonUniformFMul: return floats("mul.rn", 1);
    case spv::OpGroupNonUniformFMin: return floats("min", infinity);
    case spv::OpGroupNonUniformFMax: return floats("max", -infinity);
    case spv::OpGroupNonUniformBitwiseAnd: case spv::OpGroupNonUniformLogicalAnd:
      return integers(IntOp::bit_and, ones, "and.b32");
    case spv::OpGroupNonUniformBitwiseOr: case spv::OpGroupNonUniformLogicalOr:
      return integers(IntOp::bit_or, 0, "or.b32");
    default: return integers(IntOp::bit_xor, 0, "xor.b32");
  }
  // clang-format on
}

/// A scan over the lanes that take part, in clusters. The lanes may have gaps between them, so each step follows
/// a link to an earlier lane, and doubles the distance that the link spans.
class Scan {
 public:
  Scan(Context& context, std::uint64_t cluster_size)
      : context_(context), code_(context.code), lane_(lane_index(context)) {
    const Scalar lanes = context.slots[Context::lanes_slot];
    const Scalar first_lane = code_.integer(IntOp::bit_and, lane_, ~(cluster_size - 1));
    const Scalar cluster =
        code_.both(lanes, code_.integer(IntOp::shl, constant(lanes.rep, low_bits(cluster_size)), first_lane));
    const Scalar below = code_.integer(IntOp::sub, code_.integer(IntOp::shl, constant(lanes.rep, 1), lane_), 1);
    last_ = code_.highest_bit(cluster);
    links_.push_back(code_.highest_bit(code_.both(cluster, below)));
    for (std::uint64_t span = 2; span < cluster_size; span *= 2) links_.push_back(follow(links_.back(), links_.back()));
  }

  Scalar inclusive(Scalar value, const Combiner& combiner) {
    for (const Scalar& link : links_)
      value = code_.select(exists(link), combiner.apply(follow(link, value), value), value);
    return value;
  }
  Scalar exclusive(Scalar value, const Combiner& combiner) {
    return code_.select(exists(links_[0]), follow(links_[0], inclusive(value, combiner)), combiner.identity);
  }
  Scalar total(Scalar value, const Combiner& combiner) {
    return shuffle(context_, "idx", inclusive(value, combiner), last_);
  }

 private:
  Scalar exists(Scalar link) { return code_.compare(Compare::sle, word(0), link); }
  Scalar follow(Scalar link, Scalar value) {
    return shuffle(context_, "idx", value, code_.select(exists(link), link, lane_));
  }

  Context& context_;
  Builder& code_;
  Scalar lane_, last_;
  Value links_;  ///< To the lane 1, 2, 4, ... places earlier among those that take part, or -1.
};

}  // namespace

Value combine_lanes(Context& context, const Inst& inst) {
  std::uint32_t operation = inst[1];
  if (operation > spv::GroupOperationClusteredReduce) context.refuse("a partitioned subgroup operation");
  // glslang makes WavePrefixSum and WavePrefixProduct inclusive.
  if (context.shader.direct3d && operation == spv::GroupOperationInclusiveScan)
    operation = spv::GroupOperationExclusiveScan;
  const unsigned lanes = context.options.subgroup_size;
  const std::uint64_t cluster_size = operation == spv::GroupOperationClusteredReduce ? context.literal(inst[3]) : lanes;
  if (!std::has_single_bit(cluster_size)) context.fail("a cluster's size must be a power of two");

  const Type& type = context.type(inst.type).scalar();
  const Combiner combiner = combiner_for(context, inst.op, type);
  Scan scan(context, std::min<std::uint64_t>(cluster_size, lanes));
  Value value = context.value(inst[2]);
  for (Scalar& each : value) {
    if (operation == spv::GroupOperationInclusiveScan) {
      each = scan.inclusive(each, combiner);
    } else if (operation == spv::GroupOperationExclusiveScan) {
      each = scan.exclusive(each, combiner);
    } else if (cluster_size >= lanes && !combiner.redux.empty()) {
      each = context.code.observe(fmt::format("redux.sync.{} ?, ?, ?", combiner.redux), Rep::i32,
                                  {context.code.in_register(each), member_mask(context)});
    } else {
      each = scan.total(each, combiner);
    }
    each = context.narrow(each, type);
  }
  return value;
}

}  // namespace warpsim::shader
