#include "sim/check/init/taint.h"

namespace warpsim::sim {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

std::uint64_t low_bits(unsigned count) { return all_bits >> (64 - count); }

void absorb(Taint& whole, const Taint& part) {
  if (part.bits == 0) return;
  if (whole.bits == 0) whole.origin = part.origin;
  whole.bits |= part.bits;
  whole.computed |= part.computed;
  whole.is_isolated |= part.is_isolated;
  whole.widened |= part.widened;
}

Taint wholly_computed(Taint cause) { return cause.bits == 0 ? Taint{} : Taint{all_bits, cause.origin, true}; }

}  // namespace

void RegisterTaints::clear() {
  for (const Value value : in_use_) by_value_[value].may_be_tainted = false;
  in_use_.clear();
}

bool RegisterTaints::any_tainted(const Values& values) const {
  return std::ranges::any_of(values, [&](Value value) { return may_be_tainted(value); });
}

void RegisterTaints::set(Value value, unsigned thread, Taint taint) {
  taint.bits &= low_bits(block_.program.values[value].bits);
  if (!may_be_tainted(value)) {
    if (taint.bits == 0) return;
    by_value_.resize(block_.program.values.size());
    by_value_[value].by_thread.assign(block_.program.chunks * chunk_lanes, {});
    by_value_[value].may_be_tainted = true;
    in_use_.push_back(value);
  }
  by_value_[value].by_thread[thread] = taint;
}

void RegisterTaints::define(const Values& values, const ThreadSet& threads) {
  for (const Value value : values) {
    if (may_be_tainted(value)) threads.for_each([&](unsigned thread) { by_value_[value].by_thread[thread] = {}; });
  }
}

/// A cvt reads only as much of its register as its type has.
std::uint64_t RegisterTaints::source_bits(const Step& step, unsigned position, unsigned thread) const {
  const std::uint64_t bits = of(step.sources[position], thread).bits;
  return bits != 0 && step.is_main && step.instruction->is(Op::cvt)
             ? bits & low_bits(isa::bits_of(step.instruction->type()))
             : bits;
}

Taint RegisterTaints::combined(const Step& step, unsigned thread, std::size_t first, std::size_t end) const {
  Taint whole;
  for (std::size_t position = first; position < std::min(end, step.sources.size()); ++position) {
    Taint part = of(step.sources[position], thread);
    part.bits = source_bits(step, position, thread);
    absorb(whole, part);
  }
  return whole;
}

Taint RegisterTaints::by_arithmetic(const Step& step, unsigned thread) const {
  Taint taint = combined(step, thread, 0, step.sources.size());
  if (taint.bits == 0 || step.flow == Flow::bitwise) return taint;
  if (step.flow == Flow::carry) return {taint.bits | -taint.bits, taint.origin, true};
  if (step.flow == Flow::mix) return wholly_computed(taint);

  const std::uint64_t a = block_.source(step, 0, thread), b = block_.source(step, 1, thread);
  if (step.flow == Flow::equality) {
    const bool surely_differ = ((a ^ b) & ~taint.bits & low_bits(isa::bits_of(step.instruction->type()))) != 0;
    return surely_differ ? Taint{} : wholly_computed(taint);
  }
  // A defined 0 decides an `and`, and a defined 1 an `or`.
  const std::uint64_t flip = step.flow == Flow::both ? 0 : all_bits;
  taint.bits &= ((a ^ flip) | source_bits(step, 0, thread)) & ((b ^ flip) | source_bits(step, 1, thread));
  return taint;
}

// Whatever moves bits moves their undefinedness alike, so the step's own handler runs on the taints.
void RegisterTaints::by_running_handler(const Step& step, unsigned chunk, ChunkMask lanes) {
  const std::size_t results = step.results.size(),
                    data = step.flow == Flow::product ? step.sources.size() : step.data_sources;
  scratch_.start(step);
  const unsigned first = chunk * chunk_lanes;
  Taint of_any_lane;
  for (const unsigned lane : SetBits{lanes}) {
    for (unsigned position = 0; position < step.sources.size(); ++position) {
      const std::uint64_t bits =
          position < data ? source_bits(step, position, first + lane) : block_.source(step, position, first + lane);
      scratch_.set_source(position, lane, bits);
    }
    absorb(of_any_lane, combined(step, first + lane, 0, data));
  }
  scratch_.run(lanes);

  for (const unsigned lane : SetBits{lanes}) {
    const Taint control = combined(step, first + lane, data, step.sources.size());
    Taint taint = step.is_pure() ? combined(step, first + lane, 0, data) : of_any_lane;
    taint.widened |= step.sources.size() == 1 && step.is_main && step.instruction->is(Op::cvt) &&
                     taint.bits == low_bits(isa::bits_of(step.instruction->type()));
    for (unsigned position = 0; position < results; ++position) {
      taint.bits = scratch_.result(position, lane);
      set(step.results[position], first + lane,
          control.bits != 0            ? wholly_computed(control)
          : step.flow == Flow::product ? wholly_computed(taint)
                                       : taint);
    }
  }
}

void RegisterTaints::across_lanes(const Step& step, const ThreadSet& threads) {
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    const unsigned first = block_.first_thread(warp);
    Taint whole;
    LaneMask tainted = 0;
    for (const unsigned lane : SetBits{lanes}) {
      const Taint own = combined(step, first + lane, 0, 1);
      absorb(whole, own);
      tainted |= LaneMask{own.bits != 0} << lane;
    }
    whole = wholly_computed(whole);
    for (const unsigned lane : SetBits{lanes}) {
      for (const Value result : step.results) {
        // Each bit of a ballot is one lane's.
        const bool is_upper_half = lane >= chunk_lanes && block_.program.values[result].width == Width::word;
        if (step.instruction->has(Modifier::ballot)) whole.bits = tainted >> (is_upper_half ? chunk_lanes : 0);
        set(result, first + lane, whole);
      }
    }
  });
}

void RegisterTaints::propagate(const Step& step, const ThreadSet& threads) {
  if (!any_tainted(step.sources)) return define(step.results, threads);
  if (step.flow == Flow::lanes) return across_lanes(step, threads);
  if (step.kind == Step::Kind::copy) {
    threads.for_each([&](unsigned thread) { set(step.results[0], thread, of(step.sources[0], thread)); });
  } else if (step.flow == Flow::move || step.flow == Flow::product) {
    for (const unsigned chunk : threads.chunks()) by_running_handler(step, chunk, threads.masks[chunk]);
  } else {
    threads.for_each([&](unsigned thread) {
      const Taint taint = by_arithmetic(step, thread);
      for (const Value result : step.results) set(result, thread, taint);
    });
  }
}

}  // namespace warpsim::sim
