#pragma once

#include <map>

#include "frontend/host/connection/host_findings.h"
#include "frontend/host/order/page_guard.h"

namespace warpsim::host {

class Activity;
class Process;

/// Finds `stream-race`. Work runs one item after another; each gives the bytes that it has used, and those are held
/// against the history by vector clocks. The host's threads count as one, since their own synchronisation cannot be
/// seen.
class StreamOrder {
 public:
  explicit StreamOrder(Process& process);

  /// What the host has waited for.
  const Clock& host() const { return host_; }
  /// `after` is the number of the item that it waits for, if that is one.
  void host_waits(const Clock& clock, std::uint64_t after = 0);
  /// For a free that no stream orders.
  void host_frees(const Block& block);
  /// From now on, work may overlap.
  void note_concurrency() { may_overlap_ = true; }
  /// Before the host goes on with its own code.
  void return_to_host();
  /// When the process or a test ends. A race that recurs after this is new again.
  void report_repeats();

 private:
  friend class Activity;

  struct Repeats {
    report::Diagnostic finding;
    std::uint64_t count = 0;
  };
  using RaceKey = std::array<std::tuple<CallStack, std::uint32_t, bool>, 2>;

  bool is_on() const;
  void host_learns(const Clock& clock);
  std::uint64_t note_work(const std::string& stream, const std::string& name, const StackFinder& stack,
                          std::uint64_t after);
  void report(const StreamRace& race);
  std::optional<PageGuard::Watched> watched(sim::Address allocation) const;
  PageGuard::Verdict judge(const PageGuard::HostAccess& access);
  bool check_host(const PageGuard::HostAccess& access, Deed::Kind kind);
  void warn_of_unrecorded(sim::Address allocation, const Clock& clock);

  /// That of the host function which this thread is in.
  static inline thread_local Activity* calling_activity_ = nullptr;

  Process& process_;
  Lanes lanes_;
  Clock host_;
  History history_;
  PageGuard guard_;
  std::map<RaceKey, Repeats> races_;
  /// By allocation: the last launch that was given a pointer into it, and whose touches were not asked for.
  std::map<sim::Address, Epoch> unrecorded_;
  std::uint64_t items_ = 0, threads_followed_ = 0;
  unsigned activities_ = 0;
  bool may_overlap_ = false;
};

}  // namespace warpsim::host
