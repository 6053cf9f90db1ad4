#include "frontend/host/stream_order.h"

#include "frontend/host/activity.h"
#include "frontend/host/connection/connection.h"
#include "frontend/host/process.h"
#include "isa/symbols/names.h"
#include "sim/bits.h"

#include <fmt/core.h>
#include <unistd.h>

namespace warpsim::host {

StreamOrder::StreamOrder(Process& process)
    : process_(process), guard_(history_, [this](const auto& access) { return judge(access); }) {
  process.memory.on_release = [this](const Block& block) {
    guard_.forget(block.start);
    history_.forget(block.start);
    unrecorded_.erase(block.start);
  };
}

bool StreamOrder::is_on() const { return process_.settings().machine.checks.stream; }

std::uint64_t StreamOrder::note_work(const std::string& stream, const std::string& name, const StackFinder& stack,
                                     std::uint64_t after) {
  ++items_;
  if (!process_.settings().trace) return items_;
  const std::optional<CallSite> site = process_.sites.locate(stack());
  process_.connection().record(
      {items_, stream, isa::function_name(name), site && site->line != 0 ? site->text() : "", after});
  return items_;
}

void StreamOrder::host_learns(const Clock& clock) {
  host_.join(clock);
  guard_.note_wait(host_);
}

void StreamOrder::host_waits(const Clock& clock, std::uint64_t after) {
  note_work("the host", process_.this_thread().call, current_call_stack, after);
  host_learns(clock);
  // Work that is queued or under way began from an earlier clock of the host's.
  if (activities_ == 0 && process_.backlog.is_empty()) history_.settle(host_, lanes_.are_all_seen_by(host_));
}

void StreamOrder::host_frees(const Block& block) {
  check_host({block.start, 0, block.bytes, true, current_call_stack}, Deed::Kind::release);
}

void StreamOrder::return_to_host() {
  if (!process_.backlog.is_running()) guard_.update(host_);
  if (const char* const complaint = guard_.take_complaint())
    process_.connection().note(std::string("the host's own accesses are no longer checked for `stream-race`: ") +
                               complaint);
}

void StreamOrder::report(const StreamRace& race) {
  const auto side = [](const Deed& deed) {
    return std::tuple(deed.item->stack, deed.site ? deed.site->source.line : 0, deed.use.writes);
  };
  const auto [known, is_new] = races_.try_emplace({side(*race.first), side(*race.second)});
  if (!is_new) return void(++known->second.count);
  std::uint64_t second = race.second->item->number;
  if (const Item& item = *race.second->item; !item.stream)
    second = note_work(
        "the host", item.name, [&] { return item.stack; }, 0);
  known->second.finding = process_.findings.describe(race);
  process_.connection().tell(known->second.finding, {race.first->item->number, second});
}

void StreamOrder::report_repeats() {
  for (auto& [key, repeats] : std::exchange(races_, {})) {
    repeats.finding.count = repeats.count;
    if (repeats.finding.count != 0) process_.connection().tell_again(repeats.finding);
  }
}

// A page that also holds other data of the program's is left alone.
std::optional<PageGuard::Watched> StreamOrder::watched(sim::Address allocation) const {
  if (allocation >= first_device_address) return std::nullopt;
  const std::uint64_t page = getpagesize(),
                      bytes = process_.simulator.find(allocation).value_or(sim::AllocationInfo()).size;
  const Block* const block = process_.memory.block_at(pointer_to(allocation));
  constexpr unsigned read_only_or_io = 0xc;
  if (block != nullptr &&
      (block->access || (block->kind == MemoryKind::registered && (block->flags & read_only_or_io) != 0)))
    return std::nullopt;
  const bool has_own_pages = block != nullptr ? block->kind != MemoryKind::registered
                                              : process_.registry.has_own_pages(pointer_to(allocation));
  const sim::Address end = has_own_pages ? sim::round_up(allocation + bytes, page) : (allocation + bytes) / page * page;
  if (sim::round_up(allocation, page) >= end) return std::nullopt;
  return PageGuard::Watched{allocation, sim::round_up(allocation, page), end};
}

PageGuard::Verdict StreamOrder::judge(const PageGuard::HostAccess& access) {
  const std::unique_lock held(process_.lock, std::try_to_lock);
  if (!held || process_.backlog.is_running()) return PageGuard::Verdict::unjudged;
  if (calling_activity_ != nullptr)
    insert(calling_activity_->uses_[{access.allocation, access.is_write}], access.begin, access.end);
  try {
    return check_host(access, Deed::Kind::access) ? PageGuard::Verdict::race : PageGuard::Verdict::harmless;
  } catch (const std::exception&) {
    process_.connection().give_up(support::current_failure());
  }
}

bool StreamOrder::check_host(const PageGuard::HostAccess& access, Deed::Kind kind) {
  const sim::Use use{access.is_write};
  std::optional<StreamRace> race;
  history_.find_unordered(access.allocation, access.begin, access.end, host_,
                          [&](const History::DeedPointer& deed, std::uint64_t offset) {
                            if (!race && concerns_host(*deed) && deed->use.conflicts_with(use))
                              race = {deed, nullptr, access.allocation, offset};
                          });
  if (!race) return false;
  Item item = calling_activity_ != nullptr ? *calling_activity_->item()
                                           : Item{Item::Kind::host, access.is_write ? "writes" : "reads"};
  item.stack = access.stack();
  race->second = std::make_shared<Deed>(Deed{std::make_shared<Item>(std::move(item)), use, kind});
  report(*race);
  return true;
}

void StreamOrder::warn_of_unrecorded(sim::Address allocation, const Clock& clock) {
  const auto launch = unrecorded_.find(allocation);
  if (launch == unrecorded_.end() || clock.has_seen(launch->second)) return;
  unrecorded_.erase(launch);
  process_.connection().note(
      fmt::format("`{}` was not checked for a `stream-race` with a launch from before the program made its other "
                  "streams; make them first",
                  process_.memory.provenance_of(process_.memory.label_at(allocation)).name));
}

}  // namespace warpsim::host
