#include "frontend/report/handovers.h"

#include <algorithm>

#include "isa/analysis/idioms.h"
#include "isa/analysis/ordering.h"

namespace warpsim::report {
namespace {

using Gap = Handover::Gap;
using isa::Category;
using isa::CodePoint;

bool is_swap(const isa::Instruction& instruction) {
  return instruction.category() == Category::atomic &&
         (instruction.has(isa::Modifier::cas) || instruction.has(isa::Modifier::exch));
}

}  // namespace

Handovers::Handovers(const isa::Module& module, const std::vector<std::uint32_t>& functions)
    : module_(module), kernel_(functions.back()), paths_(module, functions), flow_(module, functions) {
  std::vector<CodePoint> waits, spins, writes;
  for (const CodePoint access : paths_.find(isa::is_strong)) {
    if (module.at(access).category() != Category::load) writes.push_back(access);
    if (!is_waited_for(access)) continue;
    waits.push_back(access);
    if (is_swap(module.at(access))) swaps_.push_back(access);
    if (is_swap(module.at(access)) || isa::polls(module, paths_, flow_, access)) spins.push_back(access);
  }
  std::vector<CodePoint> plain_polls = paths_.find(isa::is_data_access);
  std::erase_if(plain_polls, [&](CodePoint at) { return isa::is_strong(module.at(at)) || !is_polled(at); });
  after_plain_poll_ = reached_from(plain_polls);
  after_plain_poll_.insert(plain_polls.begin(), plain_polls.end());
  if (waits.empty()) return;
  for (const CodePoint write : writes) {
    if (std::ranges::any_of(waits, [&](CodePoint wait) { return flow_.have_same_address(write, wait); }))
      signals_.insert(write);
  }
  // Each block may have a flag of its own, and wait for a neighbour's.
  if (signals_.empty()) signals_.insert(writes.begin(), writes.end());
  after_wait_ = reached_from(waits);
  without_wait_ = reached_without(spins);
  without_swap_ = reached_without(swaps_);
}

/// Its result decides the path of this thread, or is stored to decide that of others.
bool Handovers::is_waited_for(CodePoint read) const {
  if (flow_.decides_path(read)) return true;
  if (module_.at(read).category() != Category::atomic) return false;
  const isa::ValueFlow::Nodes value = flow_.derived_from(read);
  bool is_stored = false;
  paths_.walk(read, [&](CodePoint at) {
    const isa::Instruction& next = module_.at(at);
    is_stored |= next.category() == Category::store && isa::is_data_access(next) &&
                 next.space() != isa::Space::global && isa::ValueFlow::names(at, next.operands[1], value);
    return !is_stored && next.category() != Category::barrier;
  });
  return is_stored;
}

std::set<CodePoint> Handovers::reached_from(const std::vector<CodePoint>& starts) const {
  std::set<CodePoint> reached;
  paths_.walk(starts, [&](CodePoint at) {
    reached.insert(at);
    return true;
  });
  return reached;
}

std::set<CodePoint> Handovers::reached_without(const std::vector<CodePoint>& stops) const {
  std::set<CodePoint> reached;
  paths_.walk(CodePoint{kernel_, 0}, [&](CodePoint at) {
    reached.insert(at);
    return std::ranges::count(stops, at) == 0;
  });
  return reached;
}

std::optional<Handovers::Signal> Handovers::find_signal(CodePoint access, bool same_block) const {
  const auto first_signal = [&](auto&& stops) {
    std::optional<CodePoint> found;
    paths_.walk(access, [&](CodePoint at) {
      if (found || stops(module_.at(at))) return false;
      if (signals_.contains(at) && at != access) found = at;
      return !found;
    });
    return found;
  };
  const auto is_wide = [&](const isa::Instruction& each) { return same_block || !isa::has_block_scope(each); };
  const std::optional<CodePoint> any = first_signal([](const isa::Instruction&) { return false; });
  if (!any) return std::nullopt;
  if (const auto unfenced = first_signal(isa::releases)) return Signal{*unfenced, Gap::no_fence};
  if (!is_wide(module_.at(*any))) return Signal{*any, Gap::narrow_signal};
  if (const auto narrow =
          first_signal([&](const isa::Instruction& each) { return isa::releases(each) && is_wide(each); }))
    return Signal{*narrow, Gap::narrow_fence};
  return Signal{*any, Gap::other_thread};
}

std::optional<Handovers::Signal> Handovers::signal_after(CodePoint access, bool same_block) const {
  if (signals_.empty()) return std::nullopt;
  const auto [known, is_new] = known_signals_.try_emplace({access, same_block});
  if (is_new) known->second = find_signal(access, same_block);
  return known->second;
}

bool Handovers::is_locked(CodePoint access) const {
  return has_locks() && !without_swap_.contains(access) && signal_after(access, true);
}

std::optional<Handover> Handovers::between(CodePoint first, CodePoint second, bool same_block) const {
  const std::array accesses{first, second};
  std::optional<Handover> best;
  for (std::size_t sender = 0; sender < accesses.size(); ++sender) {
    const CodePoint receiver = accesses[1 - sender];
    // Within a block a barrier is the usual means, unless the code cannot be reached without waiting.
    if (!after_wait_.contains(receiver) || (same_block && without_wait_.contains(receiver))) continue;
    const std::optional<Signal> signal = signal_after(accesses[sender], same_block);
    if (!signal || (best && best->gap <= signal->gap)) continue;
    const bool is_mutual = after_wait_.contains(accesses[sender]) && signal_after(receiver, same_block);
    best = {signal->gap, signal->code, sender, has_locks() && is_mutual};
  }
  return best;
}

/// Whether a loop does nothing but wait for this one word to change.
bool Handovers::is_polled(CodePoint read) const {
  return isa::polls(module_, paths_, flow_, read) && flow_.has_fixed_address(read);
}

}  // namespace warpsim::report
