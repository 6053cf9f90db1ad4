#include "frontend/report/race_advice.h"

#include <algorithm>

#include "frontend/report/frames.h"
#include "frontend/report/handovers.h"

namespace warpsim::report {
namespace {

using sim::Action;

const SyncLines& sync_lines(const Wording& w) {
  const std::vector<isa::Function>& functions = w.context.module.functions;
  const auto named = std::ranges::find(functions, w.finding.kernel, &isa::Function::name);
  const std::uint32_t kernel = named != functions.end() ? named - functions.begin() : w.site(0).code.function;
  return w.context.sync_lines.try_emplace(kernel, w.context.module, kernel).first->second;
}

/// The two lines that something must go between: where the accesses' chains of calls part.
std::pair<isa::SourceLine, isa::SourceLine> lines_to_separate(const Wording& w) {
  const std::vector<isa::CallFrame>&ours = w.site(0).frames, &theirs = w.site(1).frames;
  const auto [first, second] = std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend(),
                                             [](auto& a, auto& b) { return is_same_line(a.source, b.source); });
  if (first == ours.rend() || second == theirs.rend()) return std::minmax(w.site(0).source, w.site(1).source);
  return std::minmax(first->source, second->source);
}

std::optional<std::uint32_t> line_between(const Wording& w, SyncLines::Kind kind) {
  const auto [first, last] = lines_to_separate(w);
  return first.file == last.file ? sync_lines(w).between(kind, first.file, first.line, last.line) : std::nullopt;
}

/// ` of line 7`, if the user can look there.
std::string of_line(const Wording& w, isa::CodePoint code) {
  const isa::SourceLine line = sync_lines(w).line_of(code);
  if (!line.in_user_code) return {};
  return line.file == w.site(0).source.file ? fmt::format(" of line {}", line.line)
                                            : fmt::format(" of {}:{}", support::base_name(line.file), line.line);
}

void suggest_own_element(Wording& w, const std::string& barrier) {
  if (w.site(0).action != Action::reads && w.site(1).action != Action::reads)
    return w.help("give each {thread} an element of its own, or update it with an atomic such as `{atomic_add}`");
  w.help(
      "if several {thread}s update one element, use an atomic such as `{atomic_add}`;\n"
      "if one reads another's element, read into a variable first, and put `{};` before and after the write",
      barrier);
}

/// `existing` is the line of a barrier that stands between the two accesses.
void suggest_barrier(Wording& w, const std::string& barrier, std::optional<std::uint32_t> existing) {
  const auto [first, last] = lines_to_separate(w);
  if (is_same_line(first, last)) return suggest_own_element(w, barrier);
  if (existing) {
    w.note("the barrier at line {} does not stop one {thread} from running line {} again while another is at line {}",
           *existing, first.line, last.line);
    return w.help("put `{};` after line {} too, or see that every {thread} reaches the one at line {}", barrier,
                  last.line, *existing);
  }
  const std::optional<isa::CodePoint> ours = sync_lines(w).divergent_branch_around(w.site(0).code),
                                      theirs = sync_lines(w).divergent_branch_around(w.site(1).code);
  if (ours && ours == theirs) {
    w.note("not every {thread} takes the branch{}, so a barrier cannot stand inside it", of_line(w, *ours));
    return w.help("end that branch after the access that must come first; then `{};` and the other can follow",
                  barrier);
  }
  const std::string between =
      first.file == last.file ? fmt::format("lines {} and {}", first.line, last.line) : std::string("the two accesses");
  w.help("put `{};` between {}{}", barrier, between, ours || theirs ? ", outside any branch" : "");
}

void suggest_synchronising_word(Wording& w) {
  w.note("a loop waits for a flag in plain memory, which orders nothing, and which a compiler may read only once");
  w.help(w.language == Language::cuda
             ? "make the flag `volatile` or a `cuda::atomic_ref`, with a fence before it is set and after it is seen"
         : w.is_shader() ? "set and read the flag with atomics, with a fence before it is set and after it is seen"
                         : "set the flag with `st.release`, and read it with `ld.acquire`");
}

void explain_lock(Wording& w, const Handover& handover) {
  const std::string unlock = of_line(w, handover.signal);
  switch (handover.gap) {
    case Handover::Gap::no_fence:
      w.note("the atomics of a lock order no other memory");
      return w.help("put `{device_fence};` right after taking the lock, and again before the unlock{}", unlock);
    case Handover::Gap::narrow_fence:
      return w.help("the lock is shared between {block}s, so both of its fences must be `{device_fence}`");
    case Handover::Gap::narrow_signal:
      return w.help("the lock is shared between {block}s, so its atomics need device scope");
    case Handover::Gap::other_thread:
      w.note("the lock has its fence, but does not cover these two {thread}s");
      return w.help(
          "see that both take the same lock; where one lane locks for its {warp}, put `{warp_barrier};`\n"
          "after the lock, and again before the fence of the unlock{}",
          unlock);
  }
}

void explain_flag(Wording& w, const Handover& handover) {
  const std::string signal = of_line(w, handover.signal);
  const std::uint32_t line = w.site(handover.sender).source.line;
  switch (handover.gap) {
    case Handover::Gap::no_fence:
      w.note("a flag or counter hands over only what came before a fence");
      return w.help("put `{device_fence};` between line {} and the signal{}", line, signal);
    case Handover::Gap::narrow_fence:
      return w.help("the fence before the signal{} holds only within a {block}: make it `{device_fence}`", signal);
    case Handover::Gap::narrow_signal:
      return w.help("the signal{} holds only within a {block}: give it device scope", signal);
    case Handover::Gap::other_thread:
      w.note("the signal{} has its fence, but speaks only for {thread}s that have synchronised with its sender",
             signal);
      return w.help(
          "where one {thread} signals or waits for its {block}, all must pass `{barrier}` between line {} and the\n"
          "signal, and again after the wait; and see that the wait is for the right signal",
          line);
  }
}

}  // namespace

bool on_one_line(const Wording& w) { return is_same_line(w.site(0).source, w.site(1).source); }

bool involves_copy(const Wording& w) {
  return w.instruction(0).is(isa::Op::cp_async) || w.instruction(1).is(isa::Op::cp_async);
}

bool advise_on_handover(Wording& w) {
  const Handovers& handovers = sync_lines(w).handovers();
  if (handovers.follows_plain_poll(w.site(0).code) != handovers.follows_plain_poll(w.site(1).code)) {
    suggest_synchronising_word(w);
    return true;
  }
  const bool first_is_locked = handovers.is_locked(w.site(0).code);
  const std::optional<Handover> handover =
      handovers.between(w.site(0).code, w.site(1).code, w.site(0).block == w.site(1).block);
  if (handover && handover->is_lock) {
    explain_lock(w, *handover);
  } else if (handover) {
    explain_flag(w, *handover);
  } else if (first_is_locked != handovers.is_locked(w.site(1).code)) {
    w.help("line {} runs under a lock: take it around line {} too", w.site(first_is_locked ? 0 : 1).source.line,
           w.site(first_is_locked ? 1 : 0).source.line);
  } else {
    return false;
  }
  return true;
}

void advise_within_block(Wording& w) {
  if (advise_on_handover(w)) return;
  const std::optional<std::uint32_t> barrier = line_between(w, SyncLines::Kind::barrier),
                                     fence = line_between(w, SyncLines::Kind::fence);
  if (fence && !barrier) w.note("line {} only orders memory: it makes no {thread} wait", *fence);
  // A leader's lock leaves the others' accesses outside it, and the repair is the same as between blocks.
  const std::optional<Handover> led = sync_lines(w).handovers().between(w.site(0).code, w.site(1).code, false);
  if (led && led->is_lock && led->gap != Handover::Gap::narrow_fence && led->gap != Handover::Gap::narrow_signal)
    return explain_lock(w, *led);
  suggest_barrier(w, w.say("{barrier}"), barrier);
}

void advise_within_warp(Wording& w) {
  if (advise_on_handover(w)) return;
  const auto [first, last] = lines_to_separate(w);
  const std::string barrier = w.say("{warp_barrier}");
  std::optional<std::uint32_t> existing = line_between(w, SyncLines::Kind::barrier);
  if (!existing) existing = line_between(w, SyncLines::Kind::warp_barrier);
  // Whole warps mostly take the branch around such code, and a warp's barrier may stand inside that.
  if (existing || first.file != last.file || first.line == last.line) return suggest_barrier(w, barrier, existing);
  w.help("put `{};` between lines {} and {}", barrier, first.line, last.line);
}

void advise_between_blocks(Wording& w) {
  if (advise_on_handover(w)) return;
  if (on_one_line(w)) {
    return w.help(
        "if several {block}s update one element, use an atomic such as `{atomic_add}`;\n"
        "otherwise write to a second buffer, with an element for each {thread}");
  }
  w.help("write to a second buffer, or split the work into two launches");
}

}  // namespace warpsim::report
