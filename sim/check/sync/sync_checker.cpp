// Reports barrier divergence and wrong `*.sync` masks. Between two openings of a barrier, all that arrive must agree
// with the first on the thread count, on whether it reduces and, if it is `.aligned`, on the instruction.

#include "sim/block/barriers.h"
#include "sim/block/checker.h"

namespace warpsim::sim {
namespace {

BarrierForm form_of(const ThreadPosition& position) { return std::bit_cast<BarrierForm>(position.step->mode); }

/// Lanes of one chunk at a barrier.
struct Arrival {
  ThreadPosition position;
  ChunkMask lanes = 0;
  unsigned expected = 0;

  unsigned chunk() const { return position.thread / chunk_lanes; }
};

/// What has reached a barrier since it last opened.
struct Round {
  std::optional<Arrival> first;  ///< All others must agree with it.
  std::uint32_t counted_chunks = 0;
  std::vector<Arrival> gathering;  ///< Chunks whose other lanes are still to come, perhaps only in the next round.
};

class SyncMonitor final : public Monitor {
 public:
  SyncMonitor(const Block& block, Findings& findings) : block_(block), findings_(findings) {}

  void on_block_start() override {
    for (const unsigned barrier : SetBits{std::exchange(barriers_used_, 0U)}) rounds_[barrier] = {};
    partial_warps_.clear();
  }

  void on_barrier_reached(unsigned barrier, const ThreadPosition& position, ChunkMask lanes,
                          unsigned expected) override {
    barriers_used_ |= 1U << barrier;
    Round& round = rounds_[barrier];
    if (expected == 0) {
      compare_with_first(round, {position, lanes, block_.program.chunks * chunk_lanes});
    } else {
      gather(round, {position, lanes, expected});
    }
    if (has_counted_barriers_) report_if_stuck(position.thread / chunk_lanes);
  }

  void on_chunk_counted(unsigned barrier, unsigned chunk) override {
    Round& round = rounds_[barrier];
    const auto found = std::ranges::find(round.gathering, chunk, &Arrival::chunk);
    if (found == round.gathering.end()) return;  // It gave no count.
    const Arrival arrival = *found;
    round.gathering.erase(found);
    report_if_partial(arrival);
    compare_with_first(round, arrival);
    if ((round.counted_chunks >> chunk & 1) != 0) {
      findings_.report({Cause::arrives_twice, arrival.position.key()}, 1, [&] {
        return block_.finding(FindingKind::undefined, Cause::arrives_twice, {block_.site(arrival.position)},
                              Severity::warning);
      });
    }
    round.counted_chunks |= 1U << chunk;
  }

  void on_barrier_release(unsigned barrier, const ThreadSet& /*waiters*/) override {
    rounds_[barrier].first.reset();
    rounds_[barrier].counted_chunks = 0;
  }

  // Lanes that have parted from their warp run a row of such instructions. That is one mistake, cited at the first.
  void on_partial_warp(const ThreadPosition& position, LaneMask lanes) override {
    const ThreadPosition first =
        partial_warps_.try_emplace({block_.warp_of(position.thread), lanes}, position).first->second;
    if (first.step != position.step) return;
    findings_.report({Cause::partial_warp, position.key()}, 1, [&] {
      Site site = block_.site(position);
      site.mask = lanes;
      return block_.finding(FindingKind::warp_sync, Cause::partial_warp, {std::move(site)});
    });
  }

  void on_block_barrier(unsigned barrier, std::span<const ThreadPosition> places) override {
    rounds_[barrier].first.reset();
    if (places.size() > 1 && report_different_barriers(barrier, places)) return;
    if (block_.live_count == block_.thread_count) return;
    const Severity severity = block_.context.launch.is_shader ? Severity::error : Severity::warning;
    findings_.report({Cause::exited_threads, places[0].key()}, 1, [&] {
      Finding finding =
          block_.finding(FindingKind::barrier_divergence, Cause::exited_threads, {waiting_at(places[0])}, severity);
      finding.number = block_.thread_count - block_.live_count;
      return finding;
    });
  }

  void on_wrong_mask(std::span<const ThreadPosition> positions, unsigned lanes) override {
    const Cause cause = positions.size() == 1 ? Cause::mask_omits_lane : Cause::masks_disagree;
    findings_.report({cause, positions.front().key(), positions.back().key()}, lanes, [&] {
      std::vector<Site> sites;
      for (const ThreadPosition& position : positions)
        sites.emplace_back(block_.site(position)).mask = block_.member_mask(*position.step, position.thread);
      return block_.finding(FindingKind::warp_sync, cause, std::move(sites));
    });
  }

 private:
  /// Lanes may come one by one, since they need not have rejoined yet. But `.aligned` wants them at one instruction.
  void gather(Round& round, const Arrival& arrival) {
    has_counted_barriers_ = true;
    const auto earlier = std::ranges::find(round.gathering, arrival.chunk(), &Arrival::chunk);
    if (earlier == round.gathering.end()) return round.gathering.push_back(arrival);
    if ((earlier->lanes & arrival.lanes) == 0 && !is_same_place(block_.program, earlier->position, arrival.position)) {
      report_if_partial(*earlier);
      report_if_partial(arrival);
    }
    earlier->lanes |= arrival.lanes;
  }

  /// If all lanes of a warp wait, those that a barrier still lacks will never come.
  void report_if_stuck(unsigned chunk) {
    if (block_.warp_size != chunk_lanes || block_.warps[chunk].blocked() != block_.warps[chunk].live()) return;
    for (const unsigned barrier : SetBits{barriers_used_}) {
      for (const Arrival& arrival : rounds_[barrier].gathering) {
        if (arrival.chunk() == chunk) report_if_partial(arrival);
      }
    }
  }

  void report_if_partial(const Arrival& arrival) {
    if (block_.warp_size == chunk_lanes && form_of(arrival.position).aligned &&
        arrival.lanes != block_.all_threads.mask(arrival.chunk())) {
      on_partial_warp(arrival.position, arrival.lanes);
    }
  }

  void compare_with_first(Round& round, const Arrival& arrival) {
    if (!round.first) {
      round.first = arrival;
    } else if (round.first->expected != arrival.expected) {
      report_disagreement(Cause::counts_differ, {*round.first, arrival});
    } else if (round.first->position.step->results.empty() != arrival.position.step->results.empty()) {
      report_disagreement(Cause::kinds_differ, {*round.first, arrival});
    }
  }

  void report_disagreement(Cause cause, std::array<Arrival, 2> users) {
    if (users[1].position.key() < users[0].position.key()) std::swap(users[0], users[1]);
    findings_.report({cause, users[0].position.key(), users[1].position.key()}, 1, [&] {
      std::vector<Site> sites;
      for (const Arrival& user : users) sites.emplace_back(waiting_at(user.position)).mask = user.expected;
      return block_.finding(FindingKind::barrier_divergence, cause, std::move(sites));
    });
  }

  Site waiting_at(const ThreadPosition& place) const {
    Site site = block_.site(place);
    site.action = Action::waits;
    return site;
  }

  bool report_different_barriers(unsigned barrier, std::span<const ThreadPosition> places) {
    std::vector<ThreadPosition> aligned;
    std::ranges::copy_if(places, std::back_inserter(aligned),
                         [](const ThreadPosition& place) { return form_of(place).aligned; });
    std::ranges::sort(aligned, {}, &ThreadPosition::key);
    for (std::size_t other = 1; other < aligned.size(); ++other) {
      findings_.report({Cause::different_barriers, aligned[0].key(), aligned[other].key()}, 1, [&] {
        Finding finding = block_.finding(FindingKind::barrier_divergence, Cause::different_barriers,
                                         {waiting_at(aligned[0]), waiting_at(aligned[other])});
        finding.number = barrier;
        return finding;
      });
    }
    return aligned.size() > 1;
  }

  const Block& block_;
  Findings& findings_;
  std::array<Round, hardware::barriers_per_block> rounds_;
  std::uint32_t barriers_used_ = 0;
  bool has_counted_barriers_ = false;
  std::map<std::pair<unsigned, LaneMask>, ThreadPosition>
      partial_warps_;  // By warp and lanes: where they first ran alone.
};

}  // namespace

std::unique_ptr<Checker> make_sync_checker(const LaunchContext& /*context*/) {
  return std::make_unique<PerBlockChecker<SyncMonitor>>();
}

}  // namespace warpsim::sim
