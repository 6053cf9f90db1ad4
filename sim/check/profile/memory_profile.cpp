#include "sim/check/profile/memory_profile.h"

namespace warpsim::sim {
namespace {

constexpr unsigned sector_bytes = 32, banks = 32, bank_bytes = 4;

class MemoryProfile final : public Monitor {
 public:
  explicit MemoryProfile(const Block& block) : block_(block) {}

  void before_access(const Access& access) override {
    const AccessForm& form = access.form();
    if (form.action == Action::updates_atomically || form.role > AccessForm::Role::async_copy || form.is_texel) return;
    if (access.is_first) global_ = shared_ = {};
    const isa::Space space = access.region.space;
    if (space == isa::Space::global || space == isa::Space::shared) {
      access.threads.for_each([&](unsigned thread) {
        addresses_[thread] = access.address(thread);
        (space == isa::Space::global ? global_ : shared_).insert(thread);
      });
    }
    if (!access.is_last || (global_.empty() && shared_.empty())) return;

    MemoryCounts& counts = counts_[access.step.code];
    block_.for_each_warp(global_, [&](unsigned warp, LaneMask lanes) {
      ++(form.writes() ? counts.global_store_requests : counts.global_load_requests);
      (form.writes() ? counts.global_store_sectors : counts.global_load_sectors) +=
          units(warp, lanes, form.bytes(), sector_bytes).size();
    });
    block_.for_each_warp(shared_, [&](unsigned warp, LaneMask lanes) {
      ++(form.writes() ? counts.shared_store_requests : counts.shared_load_requests);
      const unsigned group_size = banks * bank_bytes / std::max(form.bytes(), bank_bytes);
      for (unsigned first = 0; first < block_.warp_size; first += group_size) {
        const unsigned passes = wavefronts(warp, lanes & ((LaneMask{1} << group_size) - 1) << first, form.bytes());
        (form.writes() ? counts.shared_store_wavefronts : counts.shared_load_wavefronts) += passes;
        counts.bank_conflicts += std::max(passes, 1U) - 1;
      }
    });
  }

  void on_launch_end(Stats& stats) override {
    for (const auto& [code, counts] : counts_) stats.instructions.push_back({code, {}, counts});
  }

 private:
  /// The distinct aligned units that the lanes touch.
  const std::vector<Address>& units(unsigned warp, LaneMask lanes, unsigned bytes, unsigned unit_bytes) {
    units_.clear();
    for (const unsigned lane : SetBits{lanes}) {
      const Address start = addresses_[block_.first_thread(warp) + lane];
      for (Address unit = start / unit_bytes; unit * unit_bytes < start + bytes; ++unit) {
        if (units_.empty() || units_.back() != unit) units_.push_back(unit);
      }
    }
    std::ranges::sort(units_);
    units_.erase(std::unique(units_.begin(), units_.end()), units_.end());
    return units_;
  }

  unsigned wavefronts(unsigned warp, LaneMask lanes, unsigned bytes) {
    std::array<unsigned, banks> words{};
    for (const Address word : units(warp, lanes, bytes, bank_bytes)) ++words[word % banks];
    return std::ranges::max(words);
  }

  const Block& block_;
  ThreadSet global_, shared_;
  std::array<Address, hardware::threads_per_block> addresses_;
  std::vector<Address> units_;
  std::map<isa::CodePoint, MemoryCounts> counts_;
};

}  // namespace

std::unique_ptr<Monitor> make_memory_profile(const Block& block) { return std::make_unique<MemoryProfile>(block); }

}  // namespace warpsim::sim
