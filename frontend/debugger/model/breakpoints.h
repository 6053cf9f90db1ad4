#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/debugger/model/condition.h"
#include "frontend/debugger/model/data.h"
#include "frontend/debugger/model/value.h"

namespace warpsim::debugger {

/// A reason to stop.
struct Hit {
  std::string text;
  Focus focus;
};

/// The breakpoints and watchpoints, which share one numbering. What takes the user's text throws CommandError.
class Breakpoints {
 public:
  enum class Trigger : std::uint8_t { write, read, any };

  /// `text` is `[LOCATION] [if CONDITION]`. With `may_be_pending`, a later launch may be the one that has the location.
  std::string add_breakpoint(const Scene& scene, std::string_view text, bool may_be_pending);
  /// `text` is `EXPRESSION [if CONDITION]`.
  std::string add_watchpoint(const Scene& scene, std::string_view text, std::string_view format, Trigger trigger);
  /// By number; with no number, all.
  void remove(std::string_view numbers);
  bool has(std::uint64_t number) const { return breakpoints_.contains(number); }
  std::string list() const;
  /// The number of the one that was added last, and its first instruction if it has one.
  std::pair<std::uint64_t, std::optional<trace::Pc>> latest() const;

  /// Finds the breakpoints' instructions in a new launch, and drops the watchpoints on an earlier one's blocks.
  void enter_launch(const Scene& scene);
  /// Call each for every instruction. They add to `hits`.
  void check_before(const Scene& scene, const sim::WarpEvent& event, std::vector<Hit>& hits);
  void check_after(const Scene& scene, const sim::WarpEvent& event, std::vector<Hit>& hits) const;

 private:
  struct Breakpoint {
    std::string text, location;
    Condition condition;
    std::vector<trace::Pc> pcs;
  };
  struct Watchpoint {
    std::string text{};
    Elements elements{};
    Trigger trigger = Trigger::write;
    Condition condition;
    Focus owner;                 ///< Whose shared or local memory it is.
    std::uint64_t old_bits = 0;  ///< Of a single element, before the instruction that is running.
    // An expression of the source is one of these.
    std::optional<Value> value{};                    ///< In memory.
    const isa::debug::Variable* variable = nullptr;  ///< In the owner's registers.
    std::string old_text{};

    bool may_change(const Scene& scene, const sim::WarpEvent& event) const;
    std::string text_at(const Scene& scene, const sim::WarpEvent& event, isa::CodePoint pc) const;
    sim::LaneMask lanes_touching(const Scene& scene, const sim::WarpEvent& event,
                                 const sim::LaneAccesses& access) const;
  };

  std::map<std::uint64_t, Breakpoint> breakpoints_;
  std::map<std::uint64_t, Watchpoint> watchpoints_;
  std::uint64_t latest_number_ = 0;
};

}  // namespace warpsim::debugger
