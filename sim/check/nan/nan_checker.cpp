// Finds NaNs that a kernel makes and lets out. Arithmetic that gives a NaN from operands that are none marks its
// result, and the mark goes where the NaN goes, through registers and the block's memory. It is reported, and dropped,
// when it reaches global memory or printf. Any other NaN has no mark: one from the host, one that was reported before,
// and an integer with the same bits.

#include <cstring>

#include "sim/block/checker.h"
#include "sim/check/nan/register_flow.h"

namespace warpsim::sim {
namespace {

bool moves_data(const Access& access) {
  return access.form().role == AccessForm::Role::data && !access.form().is_texel;
}

class NanMonitor final : public Monitor {
 public:
  NanMonitor(const Block& block, Findings& findings)
      : block_(block),
        findings_(findings),
        registers_(block.program),
        origins_(block),
        flow_(block, registers_, origins_) {
    wants_steps_ = true;
  }

  void on_block_start() override {
    registers_.clear();
    memory_.clear();
    origins_.clear();
  }

  void before_step(const Step& step, const ThreadSet& /*active*/, const ThreadSet& executed) override {
    if (step.handler != nullptr) flow_.keep_sources(step, executed);
  }

  void after_step(const Step& step, const ThreadSet& executed) override {
    flow_.follow(step, executed);
    registers_.end_step(step, executed);
  }

  void on_math_call(const Step& step, const ThreadSet& threads, std::span<const isa::Type> types) override {
    flow_.follow_arithmetic(step, threads, types);
  }

  void on_shuffle(const Step& step, const ThreadSet& threads, const std::uint32_t* sources) override {
    if (!registers_.may_be_marked(step.sources[0])) return;
    threads.for_each([&](unsigned thread) {
      if (threads.contains(sources[thread]))
        registers_.give(step.results[0], thread, registers_.of(step.sources[0], sources[thread]));
    });
  }

  void before_access(const Access& access) override {
    if (!moves_data(access)) {
      if (access.form().writes() && !memory_.empty()) overwrite(access);
    } else if (access.form().action == Action::writes) {
      if (!memory_.empty() || registers_.any_marked(access.step.sources)) store(access);
    } else {
      if (!memory_.empty()) load(access);
      if (access.form().action == Action::updates_atomically) before_atomic(access);
    }
  }

  void after_access(const Access& access) override {
    if (!moves_data(access) || access.form().action != Action::updates_atomically) return;
    if (memory_.empty() && infinite_terms_.empty() && !registers_.any_marked(access.step.sources)) return;
    adds_floats(access) ? after_float_sum(access) : after_other_atomic(access);
  }

  void on_print(const Step& step, unsigned thread, const Region& region, std::uint64_t offset,
                unsigned bytes) override {
    // printf is given every float as a double.
    if (bytes != sizeof(double)) return;
    const NanMark mark = memory_.read(region.bytes + offset, bytes);
    if (mark.covers(Floats(isa::Type::f64).head(0))) report(Cause::nan_printed, step, thread, mark.origin, nullptr, 0);
  }

 private:
  /// An element of a thread's operand of an atomic sum.
  struct Term {
    unsigned thread, element;
  };

  static bool adds_floats(const Access& access) {
    return access.step.instruction->has(Modifier::add) && isa::is_float(access.step.instruction->type());
  }

  /// Other blocks may be updating it, so it is read as they write it.
  static std::uint64_t cell_of(const Access& access, unsigned thread) {
    const auto read = [&]<class Word>(Word) -> std::uint64_t {
      return std::atomic_ref(*reinterpret_cast<Word*>(access.bytes(thread))).load();
    };
    const unsigned bytes = access.form().element_bytes;
    return bytes == 2 ? read(std::uint16_t{}) : bytes == 4 ? read(std::uint32_t{}) : read(std::uint64_t{});
  }

  void load(const Access& access) {
    const unsigned bytes = access.form().element_bytes;
    access.threads.for_each([&](unsigned thread) {
      for (unsigned element = 0; element < access.step.results.size(); ++element)
        registers_.give(access.step.results[element], thread,
                        memory_.read(access.bytes(thread) + element * bytes, bytes));
    });
  }

  void store(const Access& access) {
    access.threads.for_each([&](unsigned thread) {
      for (unsigned element = 0; element < access.form().elements; ++element)
        write(access, thread, element, registers_.of(access.step.sources[AccessForm::first_data + element], thread));
    });
  }

  void overwrite(const Access& access) {
    access.threads.for_each([&](unsigned thread) {
      for (unsigned at = 0; at < access.form().bytes(); ++at) memory_.write(access.bytes(thread) + at, 1, {});
    });
  }

  /// A head that is copied byte by byte is whole only with its second byte.
  void write(const Access& access, unsigned thread, unsigned element, NanMark mark) {
    const unsigned bytes = access.form().element_bytes;
    const std::uint64_t offset = access.offset(thread) + std::uint64_t{element} * bytes;
    memory_.write(access.region.bytes + offset, bytes, mark);
    if (mark.bits == 0 || access.region.space != isa::Space::global) return;
    for (std::uint64_t at = offset / 2 * 2; at < offset + bytes; at += 2) {
      const NanMark head = memory_.read(access.region.bytes + at, 2);
      if (!head.covers(Floats::lowest_head)) continue;
      report(Cause::nan_stored, access.step, thread, head.origin, &access.region, offset);
      memory_.write(access.region.bytes + at, 2, {});
    }
  }

  /// A sum makes a NaN only of opposite infinities. So these are the terms that can make one.
  void before_atomic(const Access& access) {
    infinite_terms_.clear();
    if (!adds_floats(access)) return;
    const Floats floats(access.step.instruction->type());
    const auto term_of = [&](unsigned thread) { return block_.source(access.step, AccessForm::first_data, thread); };
    access.threads.for_each([&](unsigned thread) {
      for (unsigned element = 0; element < floats.count(); ++element) {
        if (!floats.is_infinite(term_of(thread), element)) continue;
        bool meets_nan = floats.is_nan(cell_of(access, thread), element);
        access.threads.for_each([&](unsigned other) {
          meets_nan |= access.offsets[other] == access.offsets[thread] && floats.is_nan(term_of(other), element);
        });
        if (!meets_nan) infinite_terms_.push_back({thread, element});
      }
    });
  }

  void after_float_sum(const Access& access) {
    const Step& step = access.step;
    const isa::Type type = step.instruction->type();
    const Floats floats(type);
    const auto add_mark = [&](unsigned thread, NanMark mark) {
      if (mark.bits == 0) return;
      NanMark whole = memory_.read(access.bytes(thread), access.form().element_bytes);
      whole.absorb(mark);
      write(access, thread, 0, whole);
    };
    access.threads.for_each([&](unsigned thread) { add_mark(thread, registers_.of(step.sources.back(), thread)); });
    for (const auto [thread, element] : infinite_terms_) {
      if (!floats.is_nan(cell_of(access, thread), element)) continue;
      const double term = floats.value(flow_.source(step, AccessForm::first_data, thread), element);
      add_mark(thread, {floats.head(element), origins_.add(step.code, thread, {{type, -term}, {type, term}})});
    }
  }

  /// An exchange, a swap, or a minimum or maximum of a float's bits may leave its operand in memory.
  void after_other_atomic(const Access& access) {
    const Step& step = access.step;
    const bool replaces = step.instruction->has(Modifier::exch) || step.instruction->has(Modifier::cas);
    const unsigned unused_bits = 64 - 8 * access.form().element_bytes;
    access.threads.for_each([&](unsigned thread) {
      if (access.failed.contains(thread)) return;
      const std::uint64_t cell = cell_of(access, thread), operand = flow_.source(step, step.sources.size() - 1, thread);
      if (replaces || (cell ^ operand) << unused_bits == 0)
        write(access, thread, 0, registers_.of(step.sources.back(), thread));
    });
  }

  void report(Cause cause, const Step& step, unsigned thread, std::uint32_t made_at, const Region* region,
              std::uint64_t offset) {
    const NanOrigin& origin = origins_[made_at];
    findings_.report({cause, origin.key(), ThreadPosition{&step, block_.user_call}.key()}, 1, [&] {
      const Site made = block_.site(origin.code, origin.thread, origin.user_call, block_.index);
      Finding finding = block_.finding(FindingKind::nan, cause, {made, block_.site(step, thread)});
      for (const auto& [type, value] : origin.operands) finding.operands.push_back(Floats(type).text(value));
      if (region != nullptr)
        finding.place = place_in(*region, offset, step.access.element_bytes, step.access.element_bytes);
      return finding;
    });
  }

  const Block& block_;
  Findings& findings_;
  RegisterMarks registers_;
  MemoryMarks memory_;
  NanOrigins origins_;
  RegisterFlow flow_;
  std::vector<Term> infinite_terms_;  // Of the atomic access that is under way.
};

}  // namespace

std::unique_ptr<Checker> make_nan_checker(const LaunchContext& /*context*/) {
  return std::make_unique<PerBlockChecker<NanMonitor>>();
}

}  // namespace warpsim::sim
