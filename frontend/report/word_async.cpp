#include "frontend/report/word_async.h"

namespace warpsim::report {
namespace {

using isa::Op;

bool is_product(const isa::Instruction& instruction) { return instruction.is(Op::wgmma, Op::wgmma_sp); }

std::string_view work_of(const isa::Instruction& instruction) {
  if (is_product(instruction)) return "a `wgmma`";
  if (instruction.is(Op::st_async, Op::red_async, Op::clusterlaunchcontrol)) return "an asynchronous store";
  return instruction.is(Op::cp_async_bulk_tensor, Op::cp_reduce_tensor) ? "a tensor copy" : "a bulk copy";
}

std::string_view verb_of(const sim::Site& site) { return site.action == sim::Action::reads ? "read" : "write"; }

std::string_view wait_for(const isa::Instruction& work, bool writes) {
  if (is_product(work)) return "commit the product, and let `wgmma.wait_group` cover it first";
  if (!work.has(isa::Modifier::bulk_group)) return "first wait for the phase of the mbarrier that counts its bytes";
  return writes ? "commit the copy, and let `cp.async.bulk.wait_group`, without `.read`, cover it first"
                : "commit the copy, and let `cp.async.bulk.wait_group.read` cover it first";
}

void word_work_in_flight(Wording& w) {
  const isa::Instruction& work = w.instruction(0);
  w.headline("{} is {} while {} may still {} it", w.element(), participle(w.site(1).action), work_of(work),
             verb_of(w.site(0)));
  w.label(0, "started by {}", w.who(0));
  w.note("it may run at any time from its start until a wait observes its end; a barrier alone does not wait for it");
  w.help(
      "{};\nwhoever does not wait must come after one who has, as a producer does when a stage is released after that "
      "wait",
      wait_for(work, w.site(0).action != sim::Action::reads));
}

void word_work_starts_early(Wording& w) {
  w.headline("{} is {}, with nothing to order that before {} that {}s it", w.element(), participle(w.site(0).action),
             work_of(w.instruction(1)), verb_of(w.site(1)));
  w.label(1, "started by {}", w.who(1));
  w.help(
      "let the {thread} that starts it wait for the other first: at `{barrier}`, or at an mbarrier that the other "
      "arrives at");
}

void word_no_proxy_fence(Wording& w) {
  w.headline("{} is {}, with no proxy fence before {} that {}s it", w.element(), participle(w.site(0).action),
             work_of(w.instruction(1)), verb_of(w.site(1)));
  w.label(1, "started by {}", w.who(1));
  w.note("copies and products reach {shared} memory by a path of their own, which a barrier alone does not order");
  w.help("run `fence.proxy.async` in each {thread} after its access, and before the barrier");
}

}  // namespace

bool word_async_race(Wording& w) {
  switch (w.finding.cause) {
    case sim::Cause::work_in_flight:
      word_work_in_flight(w);
      return true;
    case sim::Cause::work_starts_early:
      word_work_starts_early(w);
      return true;
    case sim::Cause::no_proxy_fence:
      word_no_proxy_fence(w);
      return true;
    case sim::Cause::accumulator_in_flight:
      w.headline("an accumulator is read while a `wgmma` may still write it");
      w.label(0, "started by {}", w.who(0));
      w.note("the register is `{}`; the assembler may add the missing wait, and then runs the products one by one",
             w.finding.text);
      w.help(wait_for(w.instruction(0), true));
      return true;
    case sim::Cause::no_product_fence:
      w.headline("a {warp}'s first `wgmma` has no `wgmma.fence` before it");
      w.label(0, "started by {}", w.who(0));
      w.help("run `wgmma.fence` after the last write to the product's registers, and before the product");
      return true;
    case sim::Cause::different_blocks:
      if (!w.place || w.place->space != isa::Space::shared) return false;
      w.headline("{} is used by two {block}s of a cluster with nothing to order them", w.element());
      w.note(
          "`{barrier}` joins only the {thread}s of one {block}, and a relaxed arrival orders only what has been "
          "fenced");
      w.help("put `cluster.sync()` between the two, or hand the data over through an mbarrier");
      return true;
    default:
      return false;
  }
}

bool word_peer_access(Wording& w) {
  const sim::Cause cause = w.finding.cause;
  const auto say = [&](std::string_view why, std::string_view help) {
    w.headline("{} of the {block} with rank {} is {}, {}", w.element(), w.finding.number, participle(w.site(0).action),
               w.say(why));
    w.note_launch(w.times());
    w.help(help);
    return true;
  };
  if (cause == sim::Cause::peer_exited) {
    return say("but that {block} may have exited",
               "keep each {block} running until its peers are done with its memory, as a last `cluster.sync()` does");
  }
  if (cause == sim::Cause::peer_not_started)
    return say("but that {block} may not have started", "put `cluster.sync()` before the first access to a peer");
  return cause == sim::Cause::peer_out_of_window &&
         say("by an instruction that reaches only its own {block}'s", "use `.shared::cluster`, or a generic address");
}

}  // namespace warpsim::report
