#include "frontend/host/activity.h"

#include "frontend/host/connection/program_findings.h"
#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

/// A program often launches before it makes its second stream, so its first few threads are followed in any case.
constexpr std::uint64_t threads_followed_anyway = 1 << 16, least_threads_of_launch = 256;
/// To see a host function's accesses, each page must be protected first.
constexpr std::size_t most_bytes_closed = std::size_t{64} << 20;

}  // namespace

Activity::Activity(StreamOrder& order, const Turn& turn, std::string name, std::uint64_t after)
    : order_(order), turn_(turn), number_(order.note_work(turn.stream->text, name, turn.stack, after)) {
  ++order.activities_;
  order.lanes_.advance(turn.cursor);
  draft_ = {.name = std::move(name),
            .stream = turn.stream,
            .number = number_,
            .graph_launch = turn.graph_launch,
            .epoch = turn.cursor.epoch()};
}

Activity::~Activity() { --order_.activities_; }

const std::shared_ptr<const Item>& Activity::item() {
  if (item_) return item_;
  draft_.stack = turn_.stack();
  return item_ = std::make_shared<Item>(draft_);
}

void Activity::commit(sim::Address allocation, const sim::ByteSet& bytes, const History::DeedPointer& deed) {
  const Clock& clock = turn_.cursor.clock();
  order_.warn_of_unrecorded(allocation, clock);
  std::map<std::uint64_t, StreamRace> races;  // One with each earlier item.
  // A host function's accesses were judged as it made them.
  if (draft_.kind == Item::Kind::device) {
    order_.history_.find_unordered(
        allocation, bytes, clock, [&](const History::DeedPointer& earlier, std::uint64_t offset) {
          if (earlier->use.conflicts_with(deed->use))
            races.try_emplace(earlier->item->number, StreamRace{earlier, deed, allocation, offset});
        });
  }
  for (const auto& [number, race] : races) order_.report(race);
  order_.history_.add(allocation, bytes, deed, clock);
  if (const std::optional<PageGuard::Watched> watched = order_.watched(allocation)) {
    for (const auto& [page, bits] : bytes)
      order_.guard_.note_change(*watched, page * sim::PageBits::bytes, (page + 1) * sim::PageBits::bytes);
  }
}

void Activity::watch(const std::function<void()>& work) {
  if (!order_.is_on()) return work();
  Process& process = order_.process_;
  order_.guard_.prepare();
  sim::AllocationInfo last;
  process.memory.on_use = [&](const void* start, std::size_t bytes, bool writes) {
    const sim::Address address = address_of(start);
    if (address - last.base >= last.size) last = process.simulator.find(address).value_or(sim::AllocationInfo());
    if (!last.freed && address - last.base < last.size)
      insert(uses_[{last.base, writes}], address - last.base, address - last.base + bytes);
  };
  const std::unique_ptr<Memory, void (*)(Memory*)> stop_listening(&process.memory,
                                                                  [](Memory* memory) { memory->on_use = nullptr; });
  work();
  for (const auto& [key, bytes] : uses_) commit(key.first, bytes, std::make_shared<Deed>(Deed{item(), {key.second}}));
}

// The host may learn from the function that all before it has ended, by means that cannot be seen.
void Activity::call_program(const std::function<void()>& function) {
  Process& process = order_.process_;
  draft_.kind = Item::Kind::host_function;
  order_.host_learns(turn_.cursor.share());
  order_.lanes_.advance(turn_.cursor);
  draft_.epoch = turn_.cursor.epoch();
  order_.return_to_host();
  std::size_t closed_bytes = 0;
  for (const sim::Address start : process.memory.host_blocks()) {
    const std::optional<PageGuard::Watched> watched =
        order_.is_on() && !process.backlog.is_running() ? order_.watched(start) : std::nullopt;
    if (watched && (closed_bytes += watched->end - watched->begin) <= most_bytes_closed) order_.guard_.close(*watched);
  }
  StreamOrder::calling_activity_ = this;
  process.call_program(function);
  StreamOrder::calling_activity_ = nullptr;
  for (const auto& [key, bytes] : uses_) commit(key.first, bytes, std::make_shared<Deed>(Deed{item(), {key.second}}));
}

void Activity::prepare(sim::Launch& launch, std::shared_ptr<const isa::Module> module) {
  if (!order_.is_on()) return;
  Process& process = order_.process_;
  order_.guard_.prepare();
  draft_.name = module->functions[launch.kernel].name;
  draft_.module = std::move(module);
  item_.reset();
  launch.wants_touches = order_.may_overlap_ || turn_.graph_launch != 0 || process.shares_memory_with_host();
  if (launch.wants_touches) return;
  const std::uint64_t threads = std::min(launch.grid.volume(), threads_followed_anyway) * launch.block.volume();
  if (const std::uint64_t cost = std::max(threads, least_threads_of_launch);
      order_.threads_followed_ + cost <= threads_followed_anyway) {
    order_.threads_followed_ += cost;
    launch.wants_touches = true;
    return;
  }
  for_each_pointer(launch, [&](std::size_t, sim::Address word) {
    if (const Block* const block = process.memory.block_at(pointer_to(word)))
      order_.unrecorded_[block->start] = draft_.epoch;
  });
}

void Activity::add(const std::vector<sim::Touch>& touches) {
  // A kernel that has seen another's flag, or taken its lock, follows it.
  for (const sim::Touch& touch : touches) {
    if (!touch.use.is_strong || !touch.may_signal) continue;
    order_.history_.find_unordered(touch.allocation, touch.bytes, Clock(turn_.cursor.clock()),
                                   [&](const History::DeedPointer& earlier, std::uint64_t) {
                                     if (earlier->signal) turn_.cursor.follow(*earlier->signal);
                                   });
  }
  for (const sim::Touch& touch : touches) {
    const bool is_hosts = touch.allocation < first_device_address;
    // The host has run beside such a kernel, and has kept in step with it by flags.
    if ((is_hosts && order_.process_.backlog.has_polled()) ||
        !order_.process_.memory.is_reachable(pointer_to(touch.allocation)))
      continue;
    Deed deed{item(), touch.use, Deed::Kind::access, touch.site, touch.element_bytes, touch.may_signal};
    if (touch.use.writes && touch.use.is_strong && touch.may_signal) {
      deed.signal = turn_.cursor.share();
      if (is_hosts) order_.host_learns(*deed.signal);
    }
    commit(touch.allocation, touch.bytes, std::make_shared<Deed>(std::move(deed)));
  }
}

void Activity::allocates(sim::Address allocation) {
  if (order_.is_on())
    order_.history_.add_allocation(allocation, std::make_shared<Deed>(Deed{item(), {true}, Deed::Kind::allocation}));
}

void Activity::frees(sim::Address allocation) {
  std::map<std::uint64_t, StreamRace> races;
  order_.history_.find_unordered(
      allocation, 0, first_device_address, turn_.cursor.clock(),
      [&](const History::DeedPointer& earlier, std::uint64_t offset) {
        races.try_emplace(
            earlier->item->number,
            StreamRace{earlier, std::make_shared<Deed>(Deed{item(), {true}, Deed::Kind::release}), allocation, offset});
      });
  for (const auto& [number, race] : races) order_.report(race);
}

}  // namespace warpsim::host
