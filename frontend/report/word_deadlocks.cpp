#include <algorithm>

#include "frontend/report/wording.h"

namespace warpsim::report {
namespace {

using sim::Cause;

void word_missing_bytes(Wording& w, std::uint64_t arrived, std::string_view bytes) {
  const bool is_surplus = bytes.starts_with('-');
  w.note("the phase has had {} of the {} that it takes, and {} bytes {} than it expects", support::grouped(arrived),
         support::counted(w.site(0).mask, "arrival"), bytes.substr(is_surplus ? 1 : 0), is_surplus ? "more" : "fewer");
  w.help(
      "in each phase, give `expect_tx` the bytes of all the copies that signal this mbarrier;\n"
      "a tensor copy counts its whole box, also where that lies outside the tensor");
}

/// The first site is the wait. Its mask holds the arrivals that a phase takes, of which `number` are missing.
void word_stuck_phase(Wording& w) {
  const std::uint64_t expected = w.site(0).mask, arrived = expected - std::min(w.finding.number, expected);
  w.headline("{thread}s wait for ever for a phase of the mbarrier in {}", w.element());
  const std::vector<std::string>& history = w.finding.operands;  // The phases that are complete, and the bytes due.
  if (!history.empty()) w.note("it is in its phase {}, counting from 0", history.at(0));
  if (!history.empty() && history.at(1) != "0") return word_missing_bytes(w, arrived, history[1]);
  if (arrived != 0) {
    w.note("the phase has had {} of the {} that it takes", support::grouped(arrived),
           support::counted(expected, "arrival"));
    return w.help(
        "initialise the mbarrier with the number of arrivals that each phase gets,\n"
        "and let every {thread} that is counted arrive before it waits or exits");
  }
  w.note("the phase that they name has had no arrival, of the {} that it takes", support::grouped(expected));
  if (!w.instruction(0).has(isa::Modifier::parity))
    return w.help("wait with the token from this phase's own arrival, before a later phase can complete");
  w.note("a parity names the current phase or the one before it, so a stale one names a phase that has yet to end");
  w.help(
      "flip the parity each time that this mbarrier completes a phase: its phase `n`, from 0, has parity `n % 2`;\n"
      "if the parity is right, the arrivals are missing, or have run two phases ahead of the wait");
}

void word_deadlock_cause(Wording& w) {
  switch (w.finding.cause) {
    case Cause::stuck_phase:
      return word_stuck_phase(w);
    case Cause::starved_lanes:
      w.headline("lanes spin for ever while the rest of their {warp} waits for them to rejoin");
      w.note("a {warp} runs one side of a branch at a time, so the lanes that could end the loop never get a turn");
      return w.help(
          "never spin for a lane of the same {warp}: let one lane take a lock on behalf of all, or let them take "
          "turns");
    case Cause::endless_spin:
      if (std::ranges::count(w.finding.sites, sim::Action::waits, &sim::Site::action) != 0) {
        w.headline("some {thread}s loop for ever, while others wait for them");
        return w.help(
            "if those that wait hold the lock or are to set the flag, let them release or set it before they wait");
      }
      w.headline("{thread}s loop for ever: nothing that can still run changes the loop's condition");
      return w.help(
          "see that the loop can end: a search needs a bound, a flag needs some {thread} to set it,\n"
          "and locks must be released on every path and taken in one order everywhere");
    case Cause::not_resident:
      w.headline("the running {block}s spin for ever, and {} cannot start until one of them ends",
                 support::counted(w.finding.number, w.say("{block}")));
      w.note("a GPU holds only so many {block}s at once; `--resident-blocks` sets the number");
      return w.help("launch no more {block}s than fit at once, or split the work into two launches");
    default:
      w.headline("every {thread} waits, and none can move again");
      return w.help(
          "each group above waits for {thread}s that are waiting elsewhere: make all reach these points in one order");
  }
}

void note_other_model(Wording& w, bool finishes) {
  const bool on_stack = w.context.model == sim::Model::stack;
  const std::string_view other = on_stack ? "independent" : "stack";
  if (!finishes) return w.note("it would hang under `--model {}` too", other);
  w.note("it would finish under `--model {}`, as on {}", other,
         on_stack ? "NVIDIA GPUs since Volta, but not on one that runs a warp in lockstep"
                  : "a GPU that runs a warp in lockstep");
}

}  // namespace

void word_deadlock(Wording& w) {
  const sim::Finding& finding = w.finding;
  for (std::size_t index = 0; index < finding.sites.size(); ++index) {
    const sim::Action action = w.site(index).action;
    if (action == sim::Action::updates_atomically) {
      w.label(index, "the mbarrier has had arrivals or bytes from here: {}", w.who(index));
    } else {
      w.label(index, "{} here: {}", action == sim::Action::spins ? "spins" : "waits", w.who(index));
    }
  }
  w.note("in {kernel} `{}`; {} stuck", w.diagnostic.kernel, support::counted(finding.stuck_warps, w.say("{warp}")));
  const LaunchContext context{w.context.module, w.context.sources, w.context.model, w.language};
  std::string warps = describe_warps(finding.warps, context);
  if (finding.stuck_warps > finding.warps.size())
    warps += fmt::format("and {} more", support::grouped(finding.stuck_warps - finding.warps.size()));
  if (!finding.warps.empty()) w.note("{}", support::trim(warps));
  word_deadlock_cause(w);
  if (finding.other_model_finishes) note_other_model(w, *finding.other_model_finishes);
}

}  // namespace warpsim::report
