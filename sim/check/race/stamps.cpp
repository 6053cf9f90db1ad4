#include "sim/check/race/stamps.h"

#include <algorithm>
#include <bit>

namespace warpsim::sim {
namespace {

constexpr int least_time_bits = 12, bits_for_called_sites = 14;
constexpr std::uint64_t most_further_leases = std::uint64_t{1} << 24;

int bits_for(std::uint64_t count) { return static_cast<int>(std::bit_width(count - 1)); }

}  // namespace

Stamps::Stamps(const LaunchContext& context) : sites_(context.program.sites) {
  const int plain_bits = bits_for(sites_.size());
  const int site_bits = std::min(plain_bits + bits_for(context.program.user_calls.size()),
                                 std::max(plain_bits + 1, bits_for_called_sites));
  thread_shift_ = site_shift + site_bits;
  lease_shift_ =
      thread_shift_ + bits_for(std::max<std::uint64_t>(context.launch.block.volume(), context.options.warp_size));
  // At least half of the leases are kept for blocks that need more than one.
  const std::uint64_t blocks = context.launch.grid.volume();
  const int lease_bits = std::min(bits_for(blocks) + 1, 64 - least_time_bits - static_cast<int>(lease_shift_));
  own_leases_ = std::min(blocks, std::uint64_t{1} << (lease_bits - 1));
  time_shift_ = lease_shift_ + lease_bits;
  thread_bits_ = (Stamp{1} << lease_shift_) - (Stamp{1} << thread_shift_);
  lease_bits_ = (Stamp{1} << time_shift_) - (Stamp{1} << lease_shift_);
}

Stamps::Lease Stamps::take_further_lease(std::uint64_t block, std::uint64_t start) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t most = std::min((lease_bits_ >> lease_shift_) + 1 - own_leases_, most_further_leases);
  if (leases_taken_ == most) {
    throw isa::InputError("this launch makes more memory accesses than the race check can tell apart",
                          "check a smaller grid or input, or leave that check out with `--check sync,init`");
  }
  if (leases_taken_ == 0) further_leases_ = Pages(most * sizeof(Lease), Pages::Use::sparse);
  const std::uint64_t index = leases_taken_++;
  return further_leases_.data<Lease>()[index] = {own_leases_ + index, block, start};
}

std::uint32_t Stamps::site_through(std::uint32_t site, std::uint32_t user_call) {
  const std::scoped_lock lock(mutex_);
  const CalledSite called{site, user_call};
  if (const auto known = site_numbers_.find(called); known != site_numbers_.end()) return known->second;
  const std::size_t most = (what() >> site_shift) + 1 - sites_.size(), taken = site_numbers_.size();
  if (taken == most) return site;
  if (taken == 0) called_sites_ = Pages(most * sizeof(CalledSite), Pages::Use::sparse);
  called_sites_.data<CalledSite>()[taken] = called;
  return site_numbers_[called] = sites_.size() + taken;
}

}  // namespace warpsim::sim
