#include "sim/check/sync_checker.h"

#include "sim/exec/collectives.h"

namespace warpsim::sim {
namespace {

class SyncChecker final : public Monitor {
 public:
  explicit SyncChecker(Block& block) : block_(block) {}

  void on_block_barrier(unsigned /*barrier*/, std::span<const Stand> places) override {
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
  Site waiting_at(const Stand& place) const {
    Site site = block_.site(place);
    site.action = Action::waits;
    return site;
  }

  bool report_different_barriers(std::span<const Stand> places) {
    std::vector<Stand> aligned;
    std::ranges::copy_if(places, std::back_inserter(aligned),
                         [](const Stand& place) { return std::bit_cast<BarrierForm>(place.step->mode).aligned; });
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
};

}  // namespace

std::unique_ptr<Monitor> make_sync_checker(Block& block) { return std::make_unique<SyncChecker>(block); }

}  // namespace warpsim::sim
