#include <algorithm>
#include <optional>

#include "frontend/report/wording.h"

namespace warpsim::report {
namespace {

using sim::Action;
using sim::Cause;

bool both_write(const Wording& w) { return w.site(0).action != Action::reads && w.site(1).action != Action::reads; }

bool on_one_line(const Wording& w) {
  return w.site(0).source.file == w.site(1).source.file && w.site(0).source.line == w.site(1).source.line;
}

std::pair<std::uint32_t, std::uint32_t> lines_in_order(const Wording& w) {
  return std::minmax(w.site(0).source.line, w.site(1).source.line);
}

/// `written and read`
std::string accesses(const Wording& w) {
  const std::string_view first = participle(w.site(0).action), second = participle(w.site(1).action);
  return first == second ? fmt::format("{} twice", first) : fmt::format("{} and {}", first, second);
}

std::string suppression_of(const Wording& w) {
  const isa::SourceLine& source = w.site(0).source;
  return shell_word(fmt::format("{}:{}:{}", w.diagnostic.kind, base_name(source.file), source.line));
}

const SyncLines& sync_lines(const Wording& w) {
  const std::uint32_t function = w.site(0).code.function;
  return w.context.sync_lines.try_emplace(function, w.context.module, function).first->second;
}

/// The line of an instruction of this kind that is written between the two accesses.
std::optional<std::uint32_t> line_between(const Wording& w, SyncLines::Kind kind) {
  const auto [first, last] = lines_in_order(w);
  return sync_lines(w).between(kind, w.site(0).source.file, first, last);
}

std::optional<std::uint32_t> barrier_between(const Wording& w) {
  const std::optional<std::uint32_t> line = line_between(w, SyncLines::Kind::barrier);
  return line || w.finding.cause != Cause::lockstep ? line : line_between(w, SyncLines::Kind::warp_barrier);
}

/// `barrier` is a term of the vocabulary.
void suggest_barrier(Wording& w, std::string_view barrier) {
  const std::string call = w.say(barrier);
  const auto [first, last] = lines_in_order(w);
  if (w.site(0).source.file != w.site(1).source.file) {
    w.help("put `{};` between the two accesses", call);
  } else if (const std::optional<std::uint32_t> line = barrier_between(w)) {
    w.note("the barrier at line {} does not stop one {thread} from running line {} again while another is at line {}",
           *line, first, last);
    w.help("put `{};` after line {} too, or see that every {thread} reaches the one at line {}", call, last, *line);
  } else if (first != last) {
    w.help("put `{};` between lines {} and {}", call, first, last);
  } else if (both_write(w)) {
    w.help("give each {thread} an element of its own, or update it with an atomic such as `{atomic_add}`");
  } else {
    w.help(
        "if several {thread}s update one element, use an atomic such as `{atomic_add}`;\n"
        "if one reads another's element, read into a variable first, and put `{};` before and after the write",
        call);
  }
}

void suggest_lock_repair(Wording& w) {
  if (!sync_lines(w).has_compare_and_swap()) return;
  w.diagnostic.help += w.say(
      ";\nif a lock should guard this, put `{device_fence};` before the unlock, and where one lane locks for\n"
      "its {warp}, put `{warp_barrier};` after the lock and before that fence");
}

void word_no_barrier(Wording& w) {
  w.headline("{} is {} with no barrier between", w.element(), accesses(w));
  w.note("the {warp}s of a {block} run in any order until they meet at a barrier");
  const std::optional<std::uint32_t> fence = line_between(w, SyncLines::Kind::fence);
  if (fence && !barrier_between(w)) w.note("line {} only orders memory: it makes no {thread} wait", *fence);
  suggest_barrier(w, "{barrier}");
  suggest_lock_repair(w);
}

void word_different_blocks(Wording& w) {
  w.headline("{} is {} by different {block}s with nothing to order them", w.element(), accesses(w));
  w.note("{block}s run in any order, and `{barrier}` joins only the {thread}s of one");
  if (on_one_line(w)) {
    w.help(
        "if several {block}s update one element, use an atomic such as `{atomic_add}`;\n"
        "otherwise write to a second buffer, with an element for each {thread}");
  } else {
    w.help(
        "if an atomic flag or counter hands the data over, put `{device_fence};` between the write and that atomic;\n"
        "otherwise write to a second buffer, or split the work into two launches");
  }
  suggest_lock_repair(w);
}

void word_lockstep(Wording& w) {
  w.headline("{} is {} by two {thread}s that only lockstep keeps in order", w.element(), accesses(w));
  w.note(w.is_shader() ? "the lanes of a {warp} need not run together, and its size varies from one GPU to another"
                       : "since Volta the lanes of a {warp} need not run together, and `volatile` does not make them");
  suggest_barrier(w, "{warp_barrier}");
  suggest_lock_repair(w);
}

void word_cause(Wording& w) {
  switch (w.finding.cause) {
    case Cause::different_blocks:
      return word_different_blocks(w);
    case Cause::lockstep:
      return word_lockstep(w);
    case Cause::branch_sides:
      w.headline("{} is {} on different sides of a branch", w.element(), accesses(w));
      w.note("when the lanes of a {warp} part, either side may run first");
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
      w.headline("{} is {} by different {block}s, with atomics that hold only within one", w.element(),
                 w.site(0).action == w.site(1).action ? std::string("updated") : accesses(w));
      w.note("an atomic of {block} scope is an ordinary access to every other {block}");
      return w.help(w.language == Language::cuda ? "use device scope: `atomicAdd`, not `atomicAdd_block`"
                                                 : "give both accesses device scope");
    case Cause::volatile_only:
      w.headline("{} is {} with only `volatile` to order the accesses", w.element(), accesses(w));
      w.note("`volatile` makes each access happen, but neither orders it nor makes an update indivisible");
      return w.help("use atomics on both sides, or a barrier; if it is meant, pass `--suppress {}`", suppression_of(w));
    case Cause::async_copy:
      w.headline("{} is used while an asynchronous copy of it may be under way", w.element());
      w.note("a copy is complete only once it has been waited for; a barrier alone does not wait for it");
      return w.help(
          "wait first (`cp.async.wait_all`, `__pipeline_wait_prior(0)` or the copy's mbarrier),\n"
          "and then `{barrier};` if another {thread} uses the data");
    default:
      return word_no_barrier(w);
  }
}

}  // namespace

void word_race(Wording& w) {
  for (std::size_t index = 0; index < w.finding.sites.size(); ++index) {
    w.label(index, "{} by {}", participle(w.site(index).action), w.who(index));
  }
  w.note_launch(
      w.say("{} {}", counted(w.finding.count, "race"), on_one_line(w) ? "on this line" : "between these two lines"));
  word_cause(w);
}

}  // namespace warpsim::report
