// Nothing is recorded while a kernel runs. At a fault, the steps that led to the address are found in the code and
// worked out again for the one thread, both in 32 bits and exactly. Registers may have changed since they ran, so the
// answer counts only if that gives the faulty address again.
#include "sim/exec/memory/wrapped_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "sim/block/scratch_step.h"

namespace warpsim::sim {
namespace {

__extension__ using Exact = __int128;
constexpr Exact largest_subtrahend = 1 << 28;

/// A value that was worked out again.
struct Number {
  std::uint64_t bits = 0;
  /// Of a 32-bit one: the result with no limit to its width, if the words that it started from are signed or unsigned.
  /// PTX does not say which they are.
  Exact if_signed = 0, if_unsigned = 0;

  static Number word(std::uint64_t bits) {
    return {bits, static_cast<std::int32_t>(bits), static_cast<std::uint32_t>(bits)};
  }
};

/// None if the instruction is no arithmetic that can wrap, or pass on what has wrapped.
std::optional<Exact> exactly(const isa::Instruction& instruction, Exact a, Exact b, Exact c) {
  constexpr Exact largest = Exact{1} << 62;
  if (std::max({a, -a, b, -b, c, -c}) > largest) return std::nullopt;
  if (instruction.has(Modifier::hi) || instruction.has(Modifier::sat) || isa::is_float(instruction.type()))
    return std::nullopt;
  if (instruction.is(Op::add)) return a + b;
  if (instruction.is(Op::sub)) return a - b;
  if (instruction.is(Op::neg)) return -a;
  if (instruction.is(Op::mul, Op::mad)) return a * b + c;
  if (instruction.is(Op::shl) && b >= 0 && b < 32) return a * (Exact{1} << b);
  // Compilers add so where no bit can carry.
  if (instruction.is(Op::or_) && (a & b) == 0) return a + b;
  if (!isa::is_signed(instruction.type()) || b == 0) return std::nullopt;
  if (instruction.is(Op::div)) return a / b;
  return instruction.is(Op::rem) ? std::optional(a % b) : std::nullopt;
}

class Replay {
 public:
  Replay(Block& block, unsigned thread) : block_(block), program_(block.program), thread_(thread), scratch_(block) {
    for (const std::vector<Step>* fixed : {&program_.launch_steps, &program_.block_steps}) {
      for (const Step& step : *fixed) steps_.push_back({&step, no_pc});
    }
    for (Pc pc = 0; pc < program_.segments.size(); ++pc)
      for_each_step_of(program_.segments[pc], [&](const Step& step) { steps_.push_back({&step, pc}); });
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      for (const Value result : steps_[at].step->results) writers_.emplace(result, at);
    }
  }

  std::optional<WrappedIndex> explain(const Step& access) {
    const std::size_t at = std::ranges::find(steps_, &access, &Placed::step) - steps_.begin();
    if (at == steps_.size()) return std::nullopt;
    const std::optional<Number> address = value_before(at, access.sources[0]);
    if (!address || address->bits != block_.source(access, 0, thread_)) return std::nullopt;
    if (access.access.wide_address) return wrapped_;
    value_before(at, access.sources[1]);
    note_widening(*address, access.access.signed_index);
    return wrapped_;
  }

 private:
  struct Placed {
    const Step* step;
    Pc segment;
  };

  /// An index stops wrapping when it is widened, and only then is it known to be signed or not.
  void note_widening(const Number& index, bool is_signed) {
    const Number used = Number::word(index.bits);
    const Exact as_used = is_signed ? used.if_signed : used.if_unsigned;
    if (index.if_signed == as_used || index.if_unsigned == as_used) return;
    wrapped_ = {fmt::format("{}", is_signed ? index.if_signed : index.if_unsigned), fmt::format("{}", as_used)};
  }

  std::optional<Number> value_before(std::size_t at, Value value) {
    const ValueInfo& info = program_.values[value];
    if (budget_ == 0) return std::nullopt;
    --budget_;
    if (info.source == ValueInfo::Source::constant) {
      // `i - 1` is compiled as the sum of `i` and -1, whatever its type.
      Number constant = Number::word(block_.read(info.slot, info.width, thread_));
      if (constant.if_signed > -largest_subtrahend) constant.if_unsigned = constant.if_signed;
      return constant;
    }
    const std::optional<std::size_t> writer = writer_before(at, value);
    const std::optional<Number> computed = writer ? result_of(*writer, value) : std::nullopt;
    // Only such a value has a slot to itself.
    if (info.life == ValueInfo::Life::segment) return computed;
    const Number held = Number::word(block_.read(info.slot, info.width, thread_));
    if (computed && computed->bits == held.bits) return computed;
    return writer ? held : after_lap(value, held).value_or(held);
  }

  /// The last one in the same segment, or else the only one.
  std::optional<std::size_t> writer_before(std::size_t at, Value value) const {
    const auto [first, end] = writers_.equal_range(value);
    std::optional<std::size_t> found;
    for (auto writer = first; writer != end; ++writer) {
      if (writer->second < at && steps_[writer->second].segment == steps_[at].segment) found = writer->second;
    }
    return found || first == end || std::next(first) != end ? found : first->second;
  }

  /// A loop's counter has wrapped if it has been stepped past the largest signed number, and did not start there.
  std::optional<Number> after_lap(Value counter, Number held) {
    if (program_.values[counter].width != Width::word || held.if_signed >= 0 || is_in_lap_) return std::nullopt;
    is_in_lap_ = true;
    std::optional<Number> stepped, start;
    for (auto [writer, end] = writers_.equal_range(counter); writer != end; ++writer) {
      const std::optional<Number> next = result_of(writer->second, counter);
      if (next) (depends_on(writer->second, counter) ? stepped : start) = next;
    }
    is_in_lap_ = false;
    if (start && start->bits == held.bits) return start;
    if (!stepped || !start || start->if_signed < 0) return std::nullopt;
    const Exact stride = stepped->if_signed - held.if_signed;
    const Exact before = static_cast<std::int32_t>(held.bits - static_cast<std::uint64_t>(stride));
    if (stride <= 0 || before < 0) return std::nullopt;
    return Number{held.bits, before + stride, held.if_unsigned};
  }

  /// Whether the step reads the value, itself or through a copy of a step that does.
  bool depends_on(std::size_t at, Value value) const {
    const Step& step = *steps_[at].step;
    if (std::ranges::count(step.sources, value) != 0) return true;
    const std::optional<std::size_t> copied =
        step.kind == Step::Kind::copy ? writer_before(at, step.sources[0]) : std::nullopt;
    return copied && std::ranges::count(steps_[*copied].step->sources, value) != 0;
  }

  std::optional<Number> result_of(std::size_t at, Value value) {
    const Step& step = *steps_[at].step;
    const unsigned position = std::ranges::find(step.results, value) - step.results.begin();
    if (step.kind == Step::Kind::memory) return loaded(at, position);
    if (step.kind == Step::Kind::copy) return value_before(at, step.sources[0]);
    // A function of the math library works on the block's own registers.
    if (!step.is_pure() || (step.instruction->is(Op::call) && step.flow != Flow::move)) return std::nullopt;

    std::vector<Number> sources;
    for (const Value source : step.sources) {
      const std::optional<Number> number = value_before(at, source);
      if (!number) return std::nullopt;
      sources.push_back(*number);
    }
    scratch_.start(step);
    for (unsigned index = 0; index < sources.size(); ++index) scratch_.set_source(index, 0, sources[index].bits);
    scratch_.run(1);
    const Number result = Number::word(scratch_.result(position, 0));
    sources.resize(std::max<std::size_t>(sources.size(), 3));
    return step.is_main && step.instruction->category() == isa::Category::compute ? with_exact(step, sources, result)
                                                                                  : result;
  }

  Number with_exact(const Step& step, const std::vector<Number>& sources, Number result) {
    const isa::Instruction& instruction = *step.instruction;
    const isa::Type type = instruction.type();
    const bool is_wide = program_.values[step.results[0]].width == Width::double_word;
    if (instruction.is(Op::cvt) && step.flow == Flow::move && isa::bits_of(type) == 64 &&
        isa::bits_of(instruction.mnemonic->types.front()) == 32) {
      const auto whole = static_cast<std::int64_t>(sources[0].bits);
      return {result.bits, whole, whole};
    }
    if (isa::bits_of(type) != 32 || isa::is_float(type)) return result;
    if (is_wide) {
      note_widening(sources[0], isa::is_signed(type));
      if (instruction.has(Modifier::wide) && program_.values[step.sources[1]].source != ValueInfo::Source::constant)
        note_widening(sources[1], isa::is_signed(type));
      return result;
    }
    for (Exact Number::*reading : {&Number::if_signed, &Number::if_unsigned}) {
      result.*reading =
          exactly(instruction, sources[0].*reading, sources[1].*reading, sources[2].*reading).value_or(result.*reading);
    }
    return result;
  }

  /// Reads memory again. Code that is not optimised keeps its variables there, so the store before is followed too.
  std::optional<Number> loaded(std::size_t at, unsigned element) {
    const Step& step = *steps_[at].step;
    const AccessForm& form = step.access;
    if (form.action != Action::reads || form.is_texel || form.element_bytes < 4) return std::nullopt;
    // What has wrapped on the way to this address is not in the faulty one.
    const std::optional<WrappedIndex> found_so_far = wrapped_;
    const std::optional<Number> index = value_before(at, step.sources[0]);
    wrapped_ = found_so_far;
    if (!index) return std::nullopt;
    const auto extended = static_cast<Address>(form.signed_index ? Number::word(index->bits).if_signed : index->bits);
    const Address address = form.wide_address
                                ? index->bits
                                : block_.read(program_.values[step.sources[1]].slot, Width::double_word, 0) +
                                      (extended << form.index_shift);
    const auto [region, offset] =
        block_.memory.locate(form.space, address + form.offset + Address{element} * form.element_bytes);
    if (region == nullptr || !region->holds(offset, form.element_bytes)) return std::nullopt;
    if (region->allocation != nullptr && region->allocation->freed) return std::nullopt;
    std::uint64_t bits = 0;
    std::memcpy(&bits, region->bytes + offset + std::uint64_t{thread_} * region->thread_stride, form.element_bytes);

    for (std::size_t before = at; region->space == isa::Space::local && before-- > 0;) {
      const Step& store = *steps_[before].step;
      if (store.access.action != Action::writes || store.sources[0] != step.sources[0] ||
          store.access.offset != form.offset)
        continue;
      const std::optional<Number> stored = value_before(before, store.sources[AccessForm::first_data]);
      if (stored && stored->bits == bits) return stored;
      wrapped_ = found_so_far;
      break;
    }
    return Number::word(bits);
  }

  Block& block_;
  const Program& program_;
  unsigned thread_;
  ScratchStep scratch_;
  std::vector<Placed> steps_;                  // In the order of the code.
  std::multimap<Value, std::size_t> writers_;  // Into `steps_`.
  std::optional<WrappedIndex> wrapped_;
  unsigned budget_ = 500;  // Of values to look at. It also ends the search in code that depends on itself.
  bool is_in_lap_ = false;
};

}  // namespace

std::optional<WrappedIndex> find_wrapped_index(const Step& step, unsigned thread, Block& block) {
  if (step.kind != Step::Kind::memory || step.access.is_texel) return std::nullopt;
  return Replay(block, thread).explain(step);
}

}  // namespace warpsim::sim
