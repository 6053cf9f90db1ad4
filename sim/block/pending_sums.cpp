#include "sim/block/pending_sums.h"

#include <atomic>
#include <utility>

#include "sim/memory/global_memory.h"

namespace warpsim::sim {

bool PendingSums::may_hold(const Access& access) {
  constexpr std::uint64_t largest_buffer = 16 << 10;
  const AccessForm& form = access.form();
  const Region& region = access.region;
  if (!form.adds_words || form.needs_result || form.releases || region.space != isa::Space::global ||
      region.size > largest_buffer)
    return false;
  // The host may watch its own memory, and a kernel may free the heap's.
  return region.allocation->owner != Allocation::Owner::mapped &&
         region.allocation->owner != Allocation::Owner::device_heap;
}

std::byte* PendingSums::of(const Region& region) {
  region_ = &region;
  sums_.resize(region.size / sizeof(std::uint32_t));
  return reinterpret_cast<std::byte*>(sums_.data());
}

[[gnu::noinline]] void PendingSums::settle_for(const Access& access) {
  const bool is_own = &access.region == region_;
  if (is_own ? !may_hold(access)
             : access.region.space == isa::Space::global && access.form().strength != AccessForm::Strength::plain)
    settle();
}

void PendingSums::settle() {
  if (region_ == nullptr) return;
  auto* const words = reinterpret_cast<std::uint32_t*>(std::exchange(region_, nullptr)->bytes);
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    if (sums_[index] != 0) std::atomic_ref(words[index]).fetch_add(std::exchange(sums_[index], 0));
  }
}

}  // namespace warpsim::sim
