#include <bit>

#include "frontend/report/wording.h"

namespace warpsim::report {
namespace {

using sim::Cause;

std::string mask_of(const sim::Site& site) {
  return fmt::format("{:#010x} ({})", site.mask, support::lanes_named(site.mask));
}

void word_different_barriers(Wording& w) {
  w.headline("the {thread}s of a {block} wait at different barriers");
  // Only inline PTX names another barrier than 0, mostly so that producers and consumers can meet from their own code.
  if (w.finding.number != 0) {
    w.note("with no count, PTX defines `bar.sync {}` only if all of them run the same instruction", w.finding.number);
    w.help("if they are meant to meet from different places, give the count of {thread}s, or write `barrier.sync`");
    return;
  }
  w.note("all of them must reach the same `{barrier}`; otherwise a GPU may hang, or let them through too early");
  w.help("move the barrier out of the branch or loop, or make the condition the same for the whole {block}");
}

void word_different_counts(Wording& w) {
  w.headline("users of one named barrier wait for different numbers of {thread}s");
  for (std::size_t index = 0; index < 2; ++index) w.label(index, "{} waits for {}", w.who(index), w.site(index).mask);
  w.note("a GPU may hang, or open the barrier too early; a barrier without a count waits for the whole {block}");
  w.help("give all that meet here the same count, or give each group a barrier number of its own");
}

void word_different_kinds(Wording& w) {
  w.headline("only some users of one named barrier reduce a value there");
  w.note("the result is undefined when `.red` shares a round of a barrier with `.sync` or `.arrive`");
  w.help("use the same `.red` in all of them, even where its result is not needed");
}

void word_partial_warp(Wording& w) {
  const isa::Instruction& instruction = w.instruction(0);
  const bool is_barrier = instruction.category() == isa::Category::barrier;
  w.headline("only {} of a {warp}'s 32 lanes run `{}`", std::popcount(w.site(0).mask),
             is_barrier ? instruction.mnemonic->spelling : instruction.mnemonic->name);
  w.label(0, "run by {} of {warp} {}", support::lanes_named(w.site(0).mask), w.site(0).warp);
  w.note("the result is undefined unless all lanes run this same instruction; a GPU may hang");
  if (is_barrier) {
    w.help("move the barrier out of the branch, or write `barrier` for `bar`, without `.aligned`, on both sides");
  } else {
    w.help("launch whole {warp}s, and make each condition or early return on the way here the same for a whole {warp}");
  }
}

}  // namespace

void word_barrier_divergence(Wording& w) {
  w.note_launch(w.times());
  for (std::size_t index = 0; index < w.finding.sites.size(); ++index) w.label(index, "reached by {}", w.who(index));
  if (w.finding.cause == Cause::counts_differ) return word_different_counts(w);
  if (w.finding.cause == Cause::kinds_differ) return word_different_kinds(w);
  if (w.finding.cause == Cause::different_barriers) return word_different_barriers(w);
  w.headline("{} of the {block} {} without reaching this barrier",
             support::counted(w.finding.number, w.say("{thread}")), w.finding.number == 1 ? "exits" : "exit");
  w.note(w.is_shader()
             ? "every {thread} of the {block} must reach a barrier, or the result is undefined"
             : "NVIDIA GPUs stop waiting for {thread}s that exit, but the barrier orders nothing that they did");
  w.help("let every {thread} reach the barrier: put the condition around the work, not around the barrier or a return");
}

void word_warp_sync(Wording& w) {
  w.note_launch(w.times());
  if (w.finding.cause == Cause::partial_warp) return word_partial_warp(w);
  for (std::size_t index = 0; index < w.finding.sites.size(); ++index) {
    w.label(index, "{} passes {}", w.who(index), mask_of(w.site(index)));
  }
  const std::string& name = w.instruction(0).mnemonic->spelling;
  if (w.finding.cause == Cause::mask_omits_lane) {
    w.headline("lane {} runs `{}` with a mask that leaves it out", w.site(0).lane, name);
    w.note("the result is undefined unless each lane that runs it is in its own mask");
    w.help("name every lane that gets here in the mask, or keep the others away with a branch");
  } else {
    w.headline("lanes that name each other in `{}` pass different masks", name);
    w.note("the result is undefined unless every lane in a mask passes that same mask");
    w.help("compute one mask for the whole group before its lanes part, as a ballot does");
  }
}

}  // namespace warpsim::report
