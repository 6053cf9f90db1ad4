#pragma once

#include <deque>

#include "sim/block/barriers.h"
#include "sim/observer.h"
#include "sim/run/flights.h"

namespace warpsim::sim {

/// Runs segments one instruction and one warp at a time, and tells the launch's observers.
class Observation final : public Monitor, public BlockView {
 public:
  Observation(Block& block, const Barriers& barriers);

  /// Runs the steps of a segment, and its collective if that is an instruction: then the result is that of
  /// `sync_lanes`.
  std::optional<bool> run_segment(Pc pc, const ThreadSet& threads, FlowCounts& counts);
  /// The running paths' own program counters hold again.
  void end_gang();
  void end_block();

  void on_block_start() override;
  void before_access(const Access& access) override;
  void after_access(const Access& access) override { flights_.follow(access); }
  void before_bulk_access(const BulkAccess& access) override { flights_.start(access); }
  void on_async_event(AsyncEvent event, const Step& step, const ThreadSet& threads) override {
    if (!threads.empty()) flights_.follow(event, step, threads.first());
  }
  void on_cluster_release(const ThreadSet& waiters) override {
    on_barrier_release(StackEntry::cluster_barrier, waiters);
  }
  void on_block_barrier(unsigned barrier, std::span<const ThreadPosition> places) override;
  void on_barrier_release(unsigned barrier, const ThreadSet& waiters) override;

  Dim3 index() const override;
  unsigned warp_count() const override;
  std::vector<StackEntry> stack(unsigned warp) const override;
  std::uint64_t read_register(std::uint32_t function, std::uint32_t reg, unsigned thread) const override;
  std::optional<Address> address_of(std::uint32_t variable, unsigned thread) const override;
  bool read_memory(Address address, std::span<std::byte> bytes, unsigned thread) const override;
  std::optional<MemoryPlace> place_of(Address address) const override;
  std::vector<Flight> flights() const override { return flights_.list(); }
  std::vector<BarrierPhase> barrier_phases() const override { return flights_.phases(); }

 private:
  /// What observers last knew of a warp.
  struct Shown {
    std::vector<Path> stack;
    std::vector<Wait> waits;
    std::optional<isa::CodePoint> running_at;
  };

  template <class... Parameters, class... Arguments>
  void tell(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
    for (Observer* observer : block_.context.options.observers) (observer->*event)(arguments...);
  }
  LaneMask passing_guard(isa::CodePoint code, unsigned warp, LaneMask lanes) const;

  Block& block_;
  const Barriers& barriers_;
  std::vector<Shown> shown_;
  Flights flights_{block_};
  std::vector<LaneAccesses> accesses_;
  std::deque<std::array<Address, 64>> addresses_;
};

}  // namespace warpsim::sim
