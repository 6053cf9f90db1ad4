#include "sim/decode/passes/patterns.h"

#include <array>

namespace warpsim::sim {
namespace {

/// A pattern of its own lets a step find it unchanged on the next lap. But many would crowd the cache, and every
/// resident block has them all.
constexpr unsigned most_changing = 16, most_fixed = 256;

/// The address's value, how it is extended and shifted, and the size of the access.
using Key = std::tuple<Value, bool, unsigned, unsigned>;

class PatternAssignment {
 public:
  explicit PatternAssignment(Program& program) : program_(program) {}

  void run() {
    for (Segment& segment : program_.segments) {
      held_ = {};
      for (Step& step : segment.steps) {
        if (step.kind == Step::Kind::memory) assign(step);
        for (const Value result : step.results) forget(result);
      }
    }
    program_.patterns = most_changing + fixed_.size();
  }

 private:
  void assign(Step& step) {
    AccessForm& form = step.access;
    const Key key{step.sources[0], form.signed_index, form.index_shift, form.bytes()};
    if (program_.values[step.sources[0]].is_fixed() && (fixed_.size() < most_fixed || fixed_.contains(key))) {
      form.fit = AccessForm::Fit::fixed;
      form.pattern = fixed_.try_emplace(key, most_changing + fixed_.size()).first->second;
    } else if (const auto* const found = std::ranges::find(held_, key);
               found != held_.end() && step.guard == no_value) {
      form.fit = AccessForm::Fit::reused;
      form.pattern = found - held_.begin();
    } else {
      form.pattern = next_++ % most_changing;
      held_[form.pattern] = step.guard == no_value ? std::optional(key) : std::nullopt;
    }
  }

  void forget(Value changed) {
    for (std::optional<Key>& key : held_) {
      if (key && std::get<0>(*key) == changed) key.reset();
    }
  }

  Program& program_;
  std::map<Key, std::uint32_t> fixed_;
  std::array<std::optional<Key>, most_changing> held_;  // What each was last fitted to in this segment.
  unsigned next_ = 0;
};

}  // namespace

void assign_address_patterns(Program& program) { PatternAssignment(program).run(); }

}  // namespace warpsim::sim
