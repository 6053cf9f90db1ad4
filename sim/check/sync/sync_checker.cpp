#include "sim/check/sync/sync_checker.h"

#include "sim/block/barriers.h"
#include "sim/exec/sync/collectives.h"

namespace warpsim::sim {
namespace {

BarrierForm form_of(const Stand& stand) { return std::bit_cast<BarrierForm>(stand.step->mode); }

/// Lanes of one chunk at a barrier.
struct Arrival {
  Stand stand;
  ChunkMask lanes = 0;
  unsigned expected = 0;

  unsigned chunk() const { return stand.thread / chunk_lanes; }
};

/// What has reached a barrier since it last opened.
struct Round {
  std::optional<Arrival> first;  ///< All others must agree with it.
  std::uint32_t counted_chunks = 0;
  std::vector<Arrival> gathering;  ///< Chunks whose other lanes are still to come, perhaps only in the next round.
};

class SyncChecker final : public Monitor {
 public:
  explicit SyncChecker(Block& block) : block_(block) {}

  void on_block_start() override {
    for (const unsigned barrier : SetBits{std::exchange(barriers_used_, 0U)}) rounds_[barrier] = {};
    partial_warps_.clear();
  }

  void on_barrier_reached(unsigned barrier, const Stand& stand, ChunkMask lanes, unsigned expected) override {
    barriers_used_ |= 1U << barrier;
    Round& round = rounds_[barrier];
    if (expected == 0) {
      compare_with_first(round, {stand, lanes, block_.program.chunks * chunk_lanes});
    } else {
      gather(round, {stand, lanes, expected});
    }
    if (has_counted_barriers_) report_if_stuck(stand.thread / chunk_lanes);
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
      block_.report({Cause::arrives_twice, Block::key_of(arrival.stand)}, 1, [&] {
        return block_.finding(FindingKind::undefined, Cause::arrives_twice, {block_.site(arrival.stand)},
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
  void on_partial_warp(const Stand& stand, LaneMask lanes) override {
    const Stand first = partial_warps_.try_emplace({block_.warp_of(stand.thread), lanes}, stand).first->second;
    if (first.step != stand.step) return;
    block_.report({Cause::partial_warp, Block::key_of(stand)}, 1, [&] {
      Site site = block_.site(stand);
      site.mask = lanes;
      return block_.finding(FindingKind::warp_sync, Cause::partial_warp, {std::move(site)});
    });
  }

  void on_block_barrier(unsigned barrier, std::span<const Stand> places) override {
    rounds_[barrier].first.reset();
    if (places.size() > 1 && report_different_barriers(places)) return;
    if (block_.live_count == block_.thread_count) return;
    const Severity severity = block_.context.launch.is_shader ? Severity::error : Severity::warning;
    block_.report({Cause::exited_threads, Block::key_of(places[0])}, 1, [&] {
      Finding finding =
          block_.finding(FindingKind::barrier_divergence, Cause::exited_threads, {waiting_at(places[0])}, severity);
      finding.number = block_.thread_count - block_.live_count;
      return finding;
    });
  }

  void on_wrong_mask(std::span<const Stand> stands, unsigned lanes) override {
    const Cause cause = stands.size() == 1 ? Cause::mask_omits_lane : Cause::masks_disagree;
    block_.report({cause, Block::key_of(stands.front()), Block::key_of(stands.back())}, lanes, [&] {
      std::vector<Site> sites;
      for (const Stand& stand : stands)
        sites.emplace_back(block_.site(stand)).mask = block_.member_mask(*stand.step, stand.thread);
      return block_.finding(FindingKind::warp_sync, cause, std::move(sites));
    });
  }

 private:
  /// Lanes may come one by one, since they need not have rejoined yet. But `.aligned` wants them at one instruction.
  void gather(Round& round, const Arrival& arrival) {
    has_counted_barriers_ = true;
    const auto earlier = std::ranges::find(round.gathering, arrival.chunk(), &Arrival::chunk);
    if (earlier == round.gathering.end()) return round.gathering.push_back(arrival);
    if ((earlier->lanes & arrival.lanes) == 0 && !is_same_place(block_.program, earlier->stand, arrival.stand)) {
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
    if (block_.warp_size == chunk_lanes && form_of(arrival.stand).aligned &&
        arrival.lanes != block_.all_threads.mask(arrival.chunk())) {
      on_partial_warp(arrival.stand, arrival.lanes);
    }
  }

  void compare_with_first(Round& round, const Arrival& arrival) {
    if (!round.first) {
      round.first = arrival;
    } else if (round.first->expected != arrival.expected) {
      report_disagreement(Cause::counts_differ, {*round.first, arrival});
    } else if (round.first->stand.step->results.empty() != arrival.stand.step->results.empty()) {
      report_disagreement(Cause::kinds_differ, {*round.first, arrival});
    }
  }

  void report_disagreement(Cause cause, std::array<Arrival, 2> users) {
    if (Block::key_of(users[1].stand) < Block::key_of(users[0].stand)) std::swap(users[0], users[1]);
    block_.report({cause, Block::key_of(users[0].stand), Block::key_of(users[1].stand)}, 1, [&] {
      std::vector<Site> sites;
      for (const Arrival& user : users) sites.emplace_back(waiting_at(user.stand)).mask = user.expected;
      return block_.finding(FindingKind::barrier_divergence, cause, std::move(sites));
    });
  }

  Site waiting_at(const Stand& place) const {
    Site site = block_.site(place);
    site.action = Action::waits;
    return site;
  }

  bool report_different_barriers(std::span<const Stand> places) {
    std::vector<Stand> aligned;
    std::ranges::copy_if(places, std::back_inserter(aligned),
                         [](const Stand& place) { return form_of(place).aligned; });
    std::ranges::sort(aligned, {}, Block::key_of);
    for (std::size_t other = 1; other < aligned.size(); ++other) {
      block_.report({Cause::different_barriers, Block::key_of(aligned[0]), Block::key_of(aligned[other])}, 1, [&] {
        return block_.finding(FindingKind::barrier_divergence, Cause::different_barriers,
                              {waiting_at(aligned[0]), waiting_at(aligned[other])});
      });
    }
    return aligned.size() > 1;
  }

  Block& block_;
  std::array<Round, hardware::barriers_per_block> rounds_;
  std::uint32_t barriers_used_ = 0;
  bool has_counted_barriers_ = false;
  std::map<std::pair<unsigned, LaneMask>, Stand> partial_warps_;  // By warp and lanes: where they first ran alone.
};

}  // namespace

std::unique_ptr<Monitor> make_sync_checker(Block& block) { return std::make_unique<SyncChecker>(block); }

}  // namespace warpsim::sim
