#include "frontend/report/race_advice.h"
#include "frontend/report/word_async.h"

namespace warpsim::report {
namespace {

using sim::Cause;

/// `written and read`
std::string accesses(const Wording& w) {
  const std::string_view first = participle(w.site(0).action), second = participle(w.site(1).action);
  return first == second ? fmt::format("{} twice", first) : fmt::format("{} and {}", first, second);
}

std::string suppression_of(const Wording& w) {
  const isa::SourceLine& source = w.site(0).source;
  return support::shell_word(fmt::format("{}:{}:{}", w.diagnostic.kind, support::base_name(source.file), source.line));
}

void word_no_barrier(Wording& w) {
  w.headline("{} is {} with no barrier between", w.element(), accesses(w));
  w.note("the {warp}s of a {block} run in any order until they meet at a barrier");
  advise_within_block(w);
}

void word_different_blocks(Wording& w) {
  w.headline("{} is {} by different {block}s with nothing to order them", w.element(), accesses(w));
  w.note("{block}s run in any order, and `{barrier}` joins only the {thread}s of one");
  advise_between_blocks(w);
}

void word_lockstep(Wording& w) {
  w.headline("{} is {} by two {thread}s that only lockstep keeps in order", w.element(), accesses(w));
  w.note(w.is_shader() ? "the lanes of a {warp} need not run together, and its size varies from one GPU to another"
                       : "since Volta the lanes of a {warp} need not run together, and `volatile` does not make them");
  advise_within_warp(w);
}

void word_copy(Wording& w) {
  w.headline(w.finding.cause == Cause::async_source ? "{} is written while an asynchronous copy may still read it"
                                                    : "{} is used while an asynchronous copy of it may be under way",
             w.element());
  w.note(
      "a copy may run at any time from its start until it has been waited for; a barrier alone does not wait for it");
  w.help(
      "wait first (`cp.async.wait_all`, `__pipeline_wait_prior(0)` or the copy's mbarrier);\n"
      "another {thread} must also pass `{barrier}` after that wait, or wait for the same mbarrier");
}

/// The copy was not in flight when the other access came, but nothing says that it never is.
void word_unordered_copy(Wording& w) {
  w.headline("{} is used by one {thread} and by another's asynchronous copy, with nothing to order them", w.element());
  w.note("a wait covers only the {thread}'s own copies, and a copy may write as soon as it starts");
  w.help(
      "see that the wait covers this copy, and that all pass `{barrier}` between that wait and their use;\n"
      "another must separate their last use from the next copy");
}

void word_unnamed_memory(Wording& w) {
  const bool is_shared = w.finding.place && w.finding.place->space == isa::Space::shared;
  w.headline("{} is {}, and the barrier between does not order {} memory", w.element(), accesses(w),
             w.say(is_shared ? "{shared}" : "{global}"));
  w.note("a barrier makes the {thread}s wait, but shows them only the writes to the memory that it names");
  if (w.language == Language::hlsl) return w.help("make that barrier `AllMemoryBarrierWithGroupSync()`");
  w.help("put `{};` before that barrier", is_shared ? "memoryBarrierShared()" : "groupMemoryBarrier()");
}

void word_cause(Wording& w) {
  if (word_async_race(w)) return;
  const Cause cause = w.finding.cause;
  if (cause == Cause::async_copy || cause == Cause::async_source) return word_copy(w);
  if (involves_copy(w) && w.site(0).block == w.site(1).block) return word_unordered_copy(w);
  switch (cause) {
    case Cause::different_blocks:
      return word_different_blocks(w);
    case Cause::lockstep:
      return word_lockstep(w);
    case Cause::branch_sides:
      w.headline("{} is {} on different sides of a branch", w.element(), accesses(w));
      w.note("when the lanes of a {warp} part, either side may run first");
      if (advise_on_handover(w)) return;
      return w.help("move the access that must come second below the branch, and put `{warp_barrier};` before it");
    case Cause::one_instruction:
      w.headline("{} is written by several lanes at once", w.element());
      w.note("one of their values is kept, and which one is not defined");
      return w.help("give each {thread} an element of its own, or update it with an atomic such as `{atomic_add}`");
    case Cause::same_value:
      w.headline("{} is given the same value by two {thread}s with nothing to order them", w.element());
      w.note("either order gave the same result in this run, but with other inputs the values may differ");
      return w.help("let one {thread} write it or use an atomic; if it is meant, pass `--suppress {}`",
                    suppression_of(w));
    case Cause::narrow_scope:
      if (std::min(w.instruction(0).scope(), w.instruction(1).scope()) == isa::Scope::cluster) {
        w.headline("{} is {} by different clusters, with atomics that hold only within one", w.element(), accesses(w));
        return w.help("give both accesses device scope");
      }
      w.headline("{} is {} by different {block}s, with atomics that hold only within one", w.element(),
                 w.site(0).action == w.site(1).action ? std::string("updated") : accesses(w));
      w.note("an atomic of {block} scope is an ordinary access to every other {block}");
      return w.help(w.language == Language::cuda ? "use device scope: `atomicAdd`, not `atomicAdd_block`"
                                                 : "give both accesses device scope");
    case Cause::volatile_only:
      w.headline("{} is {} with only `volatile` to order the accesses", w.element(), accesses(w));
      w.note("`volatile` makes each access happen, but neither orders it nor makes an update indivisible");
      if (advise_on_handover(w)) return;
      return w.help(
          "use atomics on both sides, or a fence before a flag is set and after it is seen;\n"
          "if it is meant, pass `--suppress {}`",
          suppression_of(w));
    case Cause::barrier_setup:
      w.headline("the mbarrier {} is used with nothing to order that after its initialisation", w.element());
      w.label(0, "initialised by {}", w.who(0));
      w.label(1, "used by {}", w.who(1));
      return w.help("let every {thread} pass `{}` between the initialisation and the first use",
                    w.site(0).block == w.site(1).block ? w.say("{barrier}") : "cluster.sync()");
    case Cause::unnamed_memory:
      return word_unnamed_memory(w);
    case Cause::swap_probe:
      w.headline("{} is read plainly to decide on a compare-and-swap, while others swap it", w.element());
      w.note("the read may give an old value, which is harmless only if that cannot skip a swap that is needed");
      return w.help("read it with an atomic load, or let the swap decide; if it is meant, pass `--suppress {}`",
                    suppression_of(w));
    default:
      return word_no_barrier(w);
  }
}

}  // namespace

void word_race(Wording& w) {
  for (std::size_t index = 0; index < w.finding.sites.size(); ++index) {
    w.label(index, "{} by {}", participle(w.site(index).action), w.who(index));
  }
  w.note_launch(w.say("{} {}", support::counted(w.finding.count, "race"),
                      on_one_line(w) ? "on this line" : "between these two lines"));
  word_cause(w);
}

void word_lockstep_race(Wording& w) { word_race(w); }

}  // namespace warpsim::report
