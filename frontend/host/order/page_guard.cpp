#include "frontend/host/order/page_guard.h"

#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace warpsim::host {
namespace {

constexpr sim::Address granule_bytes = sim::Address{1} << 20;
constexpr int open_page = PROT_READ | PROT_WRITE;
/// A step takes some microseconds.
constexpr std::uint64_t most_steps = 200'000;
constexpr unsigned steps_while_closed = 64;

sim::Address system_page() { return getpagesize(); }

void set_protection(sim::Address begin, sim::Address end, int protection) {
  mprotect(reinterpret_cast<void*>(begin), end - begin, protection);
}

/// The pages that this thread's one instruction has needed so far.
thread_local std::array<sim::Address, 4> stepped_pages{};
thread_local sim::Address last_unknown_fault = 0;
/// The program's signal handlers may write to a file while this thread holds the mutex.
thread_local bool is_inside = false;

class Inside {
 public:
  explicit Inside(std::mutex& mutex) : mutex_(mutex) {
    is_inside = true;
    mutex_.lock();
  }
  ~Inside() {
    mutex_.unlock();
    is_inside = false;
  }

 private:
  std::mutex& mutex_;
};

}  // namespace

std::vector<PageGuard::Granules::iterator> PageGuard::granules_in(sim::Address begin, sim::Address end) {
  auto next = granules_.upper_bound(begin);
  if (next != granules_.begin() && std::prev(next)->second.end > begin) --next;
  std::vector<Granules::iterator> found;
  for (; next != granules_.end() && next->first < end; ++next) found.push_back(next);
  return found;
}

void PageGuard::mark_stale(Granules::iterator granule) {
  if (!std::exchange(granule->second.is_stale, true)) stale_.push_back(granule->first);
}

void PageGuard::open(Granules::iterator granule) {
  set_protection(granule->first, granule->second.end, open_page);
  std::ranges::fill(granule->second.protections, open_page);
  mark_stale(granule);
}

void PageGuard::note_change(const Watched& watched, std::uint64_t begin, std::uint64_t end) {
  const Inside inside(mutex_);
  if (has_given_up_) return;
  const sim::Address first = std::max(watched.begin, watched.allocation + begin);
  const sim::Address last = std::min(watched.end, watched.allocation + end);
  for (sim::Address start = first - (first - watched.begin) % granule_bytes; start < last; start += granule_bytes) {
    const sim::Address stop = std::min(start + granule_bytes, watched.end);
    mark_stale(granules_
                   .try_emplace(
                       start, Granule{watched.allocation, stop, std::vector((stop - start) / system_page(), open_page)})
                   .first);
    is_active_ = true;
  }
}

void PageGuard::note_wait(const Clock& host) {
  if (!is_active_) return;
  const Inside inside(mutex_);
  for (auto granule = granules_.begin(); granule != granules_.end(); ++granule) {
    if (std::ranges::any_of(granule->second.earliest, [&](Epoch epoch) { return host.has_seen(epoch); }))
      mark_stale(granule);
  }
}

void PageGuard::prepare() {
  if (!is_active_) return;
  if (!catch_faults(*this)) give_up("a thread that calls CUDA blocks SIGSEGV or SIGTRAP");
}

void PageGuard::update(const Clock& host) {
  if (!is_active_) return;
  if (const Inside inside(mutex_); stale_.empty()) return;
  prepare();
  wrap_system_calls(*this);
  const Inside inside(mutex_);
  steps_left_while_closed_.reset();
  for (const sim::Address start : std::exchange(stale_, {})) {
    if (const auto granule = granules_.find(start); granule != granules_.end()) protect(granule, host);
  }
  is_active_ = !granules_.empty();
}

void PageGuard::protect(Granules::iterator at, const Clock& host) {
  const sim::Address start = at->first;
  Granule& granule = at->second;
  if (granule.loans != 0) return stale_.push_back(start);
  granule.is_stale = false;
  granule.earliest.clear();
  std::vector<int> wanted(granule.protections.size(), open_page);
  for (std::size_t page = 0; page < wanted.size(); ++page) {
    const std::uint64_t offset = start + page * system_page() - granule.allocation;
    history_.find_unordered(granule.allocation, offset, offset + system_page(), host,
                            [&](const History::DeedPointer& deed, std::uint64_t) {
                              if (!concerns_host(*deed)) return;
                              wanted[page] &= deed->use.writes ? PROT_NONE : PROT_READ;
                              const Epoch epoch = deed->item->epoch;
                              const auto known = std::ranges::find(granule.earliest, epoch.lane, &Epoch::lane);
                              if (known == granule.earliest.end()) return granule.earliest.push_back(epoch);
                              known->tick = std::min(known->tick, epoch.tick);
                            });
  }
  for (std::size_t page = 0, end = 0; page < wanted.size() && wanted != granule.protections; page = end) {
    while (end < wanted.size() && wanted[end] == wanted[page]) ++end;
    set_protection(start + page * system_page(), start + end * system_page(), wanted[page]);
  }
  granule.protections = std::move(wanted);
  if (granule.earliest.empty()) granules_.erase(at);
}

void PageGuard::close(const Watched& watched) {
  note_change(watched, 0, watched.end - watched.allocation);
  prepare();
  wrap_system_calls(*this);
  const Inside inside(mutex_);
  steps_left_while_closed_ = steps_while_closed;
  for (const auto granule : granules_in(watched.begin, watched.end)) {
    if (granule->second.loans != 0) continue;
    set_protection(granule->first, granule->second.end, PROT_NONE);
    std::ranges::fill(granule->second.protections, PROT_NONE);
  }
}

void PageGuard::forget(sim::Address allocation) {
  if (!is_active_) return;
  const Inside inside(mutex_);
  for (auto next = granules_.lower_bound(allocation);
       next != granules_.end() && next->second.allocation == allocation;) {
    set_protection(next->first, next->second.end, open_page);
    next = granules_.erase(next);
  }
}

void PageGuard::give_up(const char* complaint) {
  const Inside inside(mutex_);
  for (const auto& [start, granule] : granules_) set_protection(start, granule.end, open_page);
  granules_.clear();
  if (!std::exchange(has_given_up_, true)) complaint_ = complaint;
  is_active_ = false;
}

FaultHandler::Answer PageGuard::on_fault(const Fault& fault) {
  const sim::Address page = fault.address / system_page() * system_page();
  HostAccess access{.is_write = fault.is_write, .stack = [&] { return fault.stack(); }};
  {
    const Inside inside(mutex_);
    const std::vector<Granules::iterator> found = granules_in(page, page + 1);
    // Another thread may have opened the page meanwhile.
    if (found.empty())
      return std::exchange(last_unknown_fault, fault.address) == fault.address ? Answer::not_ours : Answer::retry;
    const auto& [start, granule] = *found.front();
    last_unknown_fault = 0;
    access.allocation = granule.allocation;
    access.end = (access.begin = fault.address - granule.allocation) + 1;
    access.is_write |= granule.protections[(page - start) / system_page()] == PROT_READ;
  }
  const Verdict verdict = judge_(access);
  bool is_too_slow = false;
  Answer answer = Answer::retry;
  {
    const Inside inside(mutex_);
    for (const auto granule : granules_in(page, page + 1)) {
      const bool may_step = can_step && steps_left_while_closed_.value_or(1) != 0 && stepped_pages.back() == 0;
      if (verdict != Verdict::harmless) {
        open(granule);
        continue;
      }
      set_protection(page, page + system_page(), open_page);
      if (!may_step) {
        granule->second.protections[(page - granule->first) / system_page()] = open_page;
        mark_stale(granule);
        continue;
      }
      *std::ranges::find(stepped_pages, 0) = page;
      answer = Answer::step;
      if (steps_left_while_closed_) --*steps_left_while_closed_;
      is_too_slow = !steps_left_while_closed_ && ++steps_ > most_steps;
    }
  }
  if (is_too_slow) give_up("it keeps using pages that also hold bytes on which work is pending");
  return answer;
}

void PageGuard::after_step() {
  const Inside inside(mutex_);
  for (const sim::Address page : std::exchange(stepped_pages, {})) {
    for (const auto granule : granules_in(page, page + 1))
      set_protection(page, page + system_page(), granule->second.protections[(page - granule->first) / system_page()]);
  }
}

bool PageGuard::lend(std::uintptr_t start, std::size_t bytes) {
  if (!is_active_ || is_inside) return false;
  const Inside inside(mutex_);
  const std::vector<Granules::iterator> found = granules_in(start, start + bytes);
  for (const auto granule : found) {
    ++granule->second.loans;
    open(granule);
  }
  return !found.empty();
}

void PageGuard::take_back(std::uintptr_t start, std::size_t bytes, std::size_t used_bytes, bool is_written) {
  std::optional<sim::Address> allocation;
  {
    const Inside inside(mutex_);
    for (const auto granule : granules_in(start, start + bytes)) {
      granule->second.loans -= std::min(granule->second.loans, 1U);
      allocation = granule->second.allocation;
    }
  }
  if (allocation && start >= *allocation)
    judge_({*allocation, start - *allocation, start - *allocation + used_bytes, is_written, current_call_stack});
}

}  // namespace warpsim::host
