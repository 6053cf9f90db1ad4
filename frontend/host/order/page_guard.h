#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "frontend/host/order/faults.h"
#include "frontend/host/order/history.h"
#include "frontend/host/order/system_calls.h"

namespace warpsim::host {

/// Shows the host's own accesses to memory on which work is pending, by protecting those pages. An access to other
/// bytes of such a page is let through one instruction at a time. Pages are handled in granules of up to 1 MiB.
class PageGuard final : FaultHandler, BufferLender {
 public:
  /// What of an allocation lies on pages of its own.
  struct Watched {
    sim::Address allocation, begin, end;
  };

  struct HostAccess {
    sim::Address allocation;
    std::uint64_t begin, end;
    bool is_write;
    StackFinder stack;
  };
  enum class Verdict : std::uint8_t {
    unjudged,  ///< It may be the simulator's own.
    harmless,
    race,
  };
  /// It is called from a signal handler, on the thread that makes the access.
  using Judge = std::function<Verdict(const HostAccess&)>;

  PageGuard(const History& history, Judge judge) : history_(history), judge_(std::move(judge)) {}

  /// The history of these bytes has changed.
  void note_change(const Watched& watched, std::uint64_t begin, std::uint64_t end);
  /// The host has waited.
  void note_wait(const Clock& host);
  /// Protects what the host has not seen the end of, and opens the rest.
  void update(const Clock& host);
  /// Protects all of it until the next `update`, so that a few accesses to each page are judged.
  void close(const Watched& watched);
  /// Before the memory is freed.
  void forget(sim::Address allocation);
  /// Before the simulator touches the memory.
  void prepare();

  /// Why it has stopped watching, once.
  const char* take_complaint() { return complaint_.exchange(nullptr); }

 private:
  struct Granule {
    sim::Address allocation, end;
    std::vector<int> protections;   ///< Of each page, while it is not stale.
    std::vector<Epoch> earliest{};  ///< Of the pending work in each lane.
    unsigned loans = 0;
    bool is_stale = false;
  };
  using Granules = std::map<sim::Address, Granule>;

  Answer on_fault(const Fault& fault) override;
  void after_step() override;
  bool lend(std::uintptr_t start, std::size_t bytes) override;
  void take_back(std::uintptr_t start, std::size_t bytes, std::size_t used_bytes, bool is_written) override;

  std::vector<Granules::iterator> granules_in(sim::Address begin, sim::Address end);
  void mark_stale(Granules::iterator granule);
  void open(Granules::iterator granule);
  void protect(Granules::iterator granule, const Clock& host);
  void give_up(const char* complaint);

  const History& history_;
  Judge judge_;
  std::mutex mutex_;
  Granules granules_;
  std::vector<sim::Address> stale_;
  std::atomic<bool> is_active_ = false;
  std::atomic<const char*> complaint_ = nullptr;
  bool has_given_up_ = false;
  std::uint64_t steps_ = 0;
  std::optional<unsigned> steps_left_while_closed_;
};

}  // namespace warpsim::host
