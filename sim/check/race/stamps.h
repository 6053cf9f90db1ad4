#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "sim/block/launch_context.h"
#include "sim/memory/pages.h"

// An access must be remembered in 64 bits, which cannot hold every block, time, instruction and chain of calls at once.
// So two fields are numbers that the launch hands out as they are needed:
//
// - A *lease* stands for a block and a stretch of its clock. A block's first lease is its own index, so most launches
//   look nothing up. A block that outlasts its stretch takes another.
// - A *site* stands for an instruction and the calls that led to it. With no call, it is the instruction's own number.
namespace warpsim::sim {

/// One thread's access. From the top: time within the lease, lease, thread, site, two flags, and four bits for the
/// bytes of a word. The fields are as wide as the launch needs, and time has the rest.
using Stamp = std::uint64_t;

/// The bytes of its first word that an access of `size` at `at` touches, as a stamp has them.
inline Stamp bytes_of_word(std::uint64_t at, unsigned size) {
  return size >= 4 ? 0xf : ((Stamp{1} << size) - 1) << at % 4;
}

/// Makes and reads the stamps of one launch. Any number of CPU threads may use it.
class Stamps {
 public:
  static constexpr Stamp bytes = 0xf, writes = 0x10, is_list = 0x20;

  struct Lease {
    std::uint64_t number, block;
    std::uint64_t start;  ///< It serves the times after this one.
  };

  explicit Stamps(const LaunchContext& context);

  /// Throws isa::InputError if the launch has used them all, since races would go unseen from then on.
  Lease take_lease(std::uint64_t block, std::uint64_t start) {
    return start == 0 && block < own_leases_ ? Lease{block, block, 0} : take_further_lease(block, start);
  }
  std::uint64_t lease_length() const { return ~Stamp{0} >> time_shift_; }
  /// If the launch has used them all, it is the site without its calls.
  std::uint32_t site_through(std::uint32_t site, std::uint32_t user_call);

  /// Without thread and bytes.
  Stamp make(const Lease& lease, std::uint64_t time, std::uint32_t site, bool is_write) const {
    return (time - lease.start) << time_shift_ | lease.number << lease_shift_ | Stamp{site} << site_shift |
           (is_write ? writes : 0);
  }
  Stamp by_thread(unsigned thread) const { return Stamp{thread} << thread_shift_; }

  Lease lease(Stamp stamp) const {
    const std::uint64_t number = (stamp & lease_bits_) >> lease_shift_;
    return number < own_leases_ ? Lease{number, number, 0} : further_leases_.data<Lease>()[number - own_leases_];
  }
  bool same_lease(Stamp a, Stamp b) const { return ((a ^ b) & lease_bits_) == 0; }
  std::uint64_t time_in_lease(Stamp stamp) const { return stamp >> time_shift_; }
  std::uint64_t time(Stamp stamp) const { return lease(stamp).start + time_in_lease(stamp); }
  std::uint64_t block(Stamp stamp) const { return lease(stamp).block; }
  unsigned thread(Stamp stamp) const { return (stamp & thread_bits_) >> thread_shift_; }
  bool same_thread(Stamp a, Stamp b) const { return thread(a) == thread(b) && block(a) == block(b); }
  const SiteInfo& site(Stamp stamp) const { return sites_[called_site(stamp).site]; }
  const Step& step(Stamp stamp) const { return *site(stamp).step; }
  std::uint32_t user_call(Stamp stamp) const { return called_site(stamp).user_call; }

  /// Stamps that agree in these bits are of one thread.
  Stamp who() const { return lease_bits_ | thread_bits_ | is_list; }
  /// The bits that say what it did.
  Stamp what() const { return (Stamp{1} << thread_shift_) - 1; }

 private:
  struct CalledSite {
    std::uint32_t site, user_call;
    auto operator<=>(const CalledSite&) const = default;
  };
  static constexpr unsigned site_shift = 6;

  CalledSite called_site(Stamp stamp) const {
    const auto number = static_cast<std::uint32_t>((stamp & what()) >> site_shift);
    return number < sites_.size() ? CalledSite{number, 0} : called_sites_.data<CalledSite>()[number - sites_.size()];
  }
  Lease take_further_lease(std::uint64_t block, std::uint64_t start);

  const std::vector<SiteInfo>& sites_;
  unsigned thread_shift_, lease_shift_, time_shift_;
  Stamp thread_bits_, lease_bits_;
  std::uint64_t own_leases_;

  // An entry never moves, and is written before any stamp names it, so readers need no lock.
  std::mutex mutex_;
  Pages further_leases_, called_sites_;
  std::uint64_t leases_taken_ = 0;
  std::map<CalledSite, std::uint32_t> site_numbers_;
};

}  // namespace warpsim::sim
