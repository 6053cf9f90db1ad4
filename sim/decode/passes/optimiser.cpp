#include "sim/decode/passes/optimiser.h"

#include <numeric>

#include "sim/decode/passes/liveness.h"

namespace warpsim::sim {
namespace {

using Life = ValueInfo::Life;

/// The life of what is computed from two fixed values; none if it would differ by both thread and block.
std::optional<Life> combined(Life a, Life b) {
  if (a == Life::launch) return b;
  return b == Life::launch || a == b ? std::optional(a) : std::nullopt;
}

/// Moves steps that always give the same results ahead of the kernel. Such a step must be the only one to write its
/// results, and must come before every read of them: a thread that reads one sooner has to see zero.
class Hoisting {
 public:
  explicit Hoisting(Program& program)
      : program_(program),
        unwritten_(possibly_unwritten(program)),
        writes_(program.values.size()),
        alias_(program.values.size()) {
    std::iota(alias_.begin(), alias_.end(), Value{0});
    program.for_each_step([&](const Step& step) {
      for (const Value result : step.results) ++writes_[result];
    });
  }

  void run() {
    // Compilers write definitions before their uses, but for a few that a second pass picks up.
    for (int pass = 0; pass < 2; ++pass) {
      for (Segment& segment : program_.segments) std::erase_if(segment.steps, [&](Step& step) { return hoist(step); });
    }
    for (Segment& segment : program_.segments) for_each_step_of(segment, [&](Step& step) { rename(step); });
  }

 private:
  void rename(Step& step) {
    for_each_read(step, [&](Value& value) { value = alias_[value]; });
  }

  bool hoist(Step& step) {
    rename(step);
    if (!step.is_pure() || step.guard != no_value) return false;
    const auto may_differ = [&](Value result) { return writes_[result] != 1 || unwritten_[result]; };
    if (std::ranges::any_of(step.results, may_differ)) return false;
    std::optional<Life> life = Life::launch;
    for (const Value source : step.sources) {
      if (!program_.values[source].is_fixed()) return false;
      life = combined(*life, program_.values[source].life);
      if (!life) return false;
    }
    if (step.kind == Step::Kind::copy) {
      alias_[step.results[0]] = step.sources[0];
      return true;
    }
    for (const Value result : step.results) program_.values[result].life = *life;
    (life == Life::block ? program_.block_steps : program_.launch_steps).push_back(std::move(step));
    return true;
  }

  Program& program_;
  std::vector<bool> unwritten_;
  std::vector<std::uint32_t> writes_;
  std::vector<Value> alias_;
};

/// Rewrites what each step reads in the light of the earlier steps of its segment.
class Forwarding {
 public:
  explicit Forwarding(Program& program) : program_(program), writers_(program.values.size()) {}

  void run() {
    for (Segment& segment : program_.segments) {
      segment_start_ = ++time_;
      for_each_step_of(segment, [&](Step& step) { visit(step); });
    }
  }

 private:
  struct Writer {
    const Step* step = nullptr;
    std::uint64_t time = 0;
  };
  struct Index {
    Value value;
    bool is_signed;
    unsigned shift;
  };

  void visit(Step& step) {
    for_each_read(step, [&](Value& value) {
      if (const Step* writer = definition(value); writer != nullptr && writer->kind == Step::Kind::copy)
        value = writer->sources[0];
    });
    if (step.kind == Step::Kind::memory) fold_address(step);
    ++time_;
    for (const Value result : step.results) writers_[result] = {&step, time_};
  }

  /// The step that gave the value its content, if that step would give the same now.
  const Step* definition(Value value) const {
    const auto [step, time] = writers_[value];
    if (time < segment_start_ || !step->is_pure() || step->guard != no_value) return nullptr;
    const std::uint64_t written = time;
    return std::ranges::all_of(step->sources, [&](Value source) { return writers_[source].time < written; }) ? step
                                                                                                             : nullptr;
  }

  const Step* integer_step(Value value, Op op) const {
    const Step* step = definition(value);
    if (step == nullptr || !step->is_main || !step->instruction->is(op)) return nullptr;
    return step->flow == Flow::carry || step->flow == Flow::move ? step : nullptr;
  }

  std::optional<std::uint64_t> constant(Value value) const {
    const ValueInfo& info = program_.values[value];
    return info.source == ValueInfo::Source::constant ? std::optional(info.number) : std::nullopt;
  }

  /// The first two sources of a wide multiplication, as an index and a shift.
  std::optional<Index> scaled(const Step* product) const {
    if (product == nullptr || !product->instruction->has(Modifier::wide) ||
        isa::bits_of(product->instruction->type()) != 32)
      return {};
    const std::uint64_t factor = constant(product->sources[1]).value_or(0);
    if (!std::has_single_bit(factor) || factor > 1U << most_shift) return {};
    return Index{product->sources[0], isa::is_signed(product->instruction->type()),
                 static_cast<unsigned>(std::countr_zero(factor))};
  }

  /// Sees a part of an address as a 32-bit index that is extended and shifted.
  std::optional<Index> as_index(Value value) const {
    unsigned shift = 0;
    if (const Step* shl = integer_step(value, Op::shl);
        shl != nullptr && constant(shl->sources[1]).value_or(64) <= most_shift) {
      shift = *constant(shl->sources[1]);
      value = shl->sources[0];
    } else if (program_.values[value].width == Width::double_word) {
      if (const auto index = scaled(integer_step(value, Op::mul))) return index;
    }
    if (program_.values[value].width == Width::word) return Index{value, true, shift};
    const Step* cvt = integer_step(value, Op::cvt);
    if (cvt == nullptr || isa::bits_of(cvt->instruction->type()) != 32) return {};
    return Index{cvt->sources[0], isa::is_signed(cvt->instruction->type()), shift};
  }

  void fold_address(Step& step) const {
    // Only a shared address wraps at 32 bits, as the sum that is folded away did.
    if (!step.access.wide_address && step.access.space != isa::Space::shared) return;
    const auto fold = [&](Value base, std::optional<Index> index) {
      if (!index || !program_.values[base].is_uniform()) return false;
      step.sources[0] = index->value;
      step.sources[1] = base;
      step.access.wide_address = false;
      step.access.signed_index = index->is_signed;
      step.access.index_shift = index->shift;
      return true;
    };
    if (const Step* mad = integer_step(step.sources[0], Op::mad)) {
      fold(mad->sources[2], scaled(mad));
    } else if (const Step* add = integer_step(step.sources[0], Op::add)) {
      if (!fold(add->sources[0], as_index(add->sources[1]))) fold(add->sources[1], as_index(add->sources[0]));
    }
  }

  static constexpr unsigned most_shift = 16;

  Program& program_;
  std::vector<Writer> writers_;
  std::uint64_t time_ = 0, segment_start_ = 0;
};

/// Drops the pure steps of `steps` whose results are not wanted, going backwards and noting what the others read.
template <class Outlives>
bool drop_unwanted(std::vector<Step>& steps, std::vector<bool>& wanted, Outlives&& outlives) {
  const auto is_wanted = [&](Value result) { return wanted[result] || outlives(result); };
  const auto is_dead = [](const Step& step) { return step.is_pure() && !step.access.needs_result; };
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    step->access.needs_result = std::ranges::any_of(step->results, is_wanted);
    if (is_dead(*step)) continue;
    for (const Value result : step->results) wanted[result] = step->guard != no_value;
    for_each_read(*step, [&](Value value) { wanted[value] = true; });
  }
  return std::erase_if(steps, is_dead) != 0;
}

void drop_dead_steps(Program& program) {
  std::vector<bool> wanted;
  // Each pass frees values for the next. Chains across segments are short, and what is left is only slower.
  constexpr int most_passes = 4;
  bool dropped = true;
  for (int pass = 0; dropped && pass < most_passes; ++pass) {
    const std::vector<bool> inherited = inherited_values(program);
    wanted.assign(program.values.size(), false);
    dropped = false;
    for (Segment& segment : program.segments) {
      for_each_read(segment.last, [&](Value value) { wanted[value] = true; });
      dropped |= drop_unwanted(segment.steps, wanted, [&](Value value) { return inherited[value]; });
    }
  }
  for (std::vector<Step>* fixed : {&program.block_steps, &program.launch_steps}) {
    drop_unwanted(*fixed, wanted, [](Value) { return false; });
  }
}

void mark_forward_skips(Program& program) {
  constexpr Pc longest = 8;
  std::vector<Segment>& segments = program.segments;
  for (Pc pc = 0; pc < segments.size(); ++pc) {
    const Pc join = segments[pc].rejoin;
    const auto skips = [&](const Segment& segment) {
      return segment.exit == Segment::Exit::branch && segment.taken == join && segment.rejoin == join &&
             segment.early_return == Segment::EarlyReturn::none;
    };
    bool is_simple = skips(segments[pc]) && join > pc + 1 && join <= pc + longest;
    for (Pc inner = pc + 1; is_simple && inner < join; ++inner) {
      const Segment& segment = segments[inner];
      is_simple =
          !segment.polls && segment.next == inner + 1 && (segment.exit == Segment::Exit::jump || skips(segment));
    }
    segments[pc].skips_forward = is_simple;
  }
}

}  // namespace

void optimise(Program& program) {
  Hoisting(program).run();
  Forwarding(program).run();
  drop_dead_steps(program);
  mark_forward_skips(program);
}

}  // namespace warpsim::sim
