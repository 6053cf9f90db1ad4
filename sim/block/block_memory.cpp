#include "sim/block/block_memory.h"

#include <cstring>

#include "sim/bits.h"
#include "sim/block/block.h"
#include "sim/limits.h"

namespace warpsim::sim {
namespace {

using isa::Space;

std::atomic<std::uint64_t> last_id = 0;

}  // namespace

BlockMemory::BlockMemory(LaunchContext& context, const Cluster& cluster, unsigned rank)
    : context_(context),
      cluster_(cluster),
      shared_windows_(context.program.packs_shared ? 0 : context.program.shared.size()),
      id_(++last_id),
      parameters_{.space = Space::param,
                  .base = address::generic_base(Space::param) + address::parameters,
                  .size = context.parameters.size(),
                  .bytes = context.parameters.data(),
                  .name = "parameters"},
      last_host_addresses_(context.program.sites.size()),
      patterns_(context.program.patterns + 1),
      pattern_storage_(patterns_.size() * context.program.chunks * chunk_lanes * sizeof(std::int32_t)),
      local_windows_(context.program.local.size()) {
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    patterns_[index].distances = pattern_storage_.data<std::int32_t>() + index * context.program.chunks * chunk_lanes;
  }
  for (const Window& window : context.program.shared) {
    const auto index = static_cast<std::uint32_t>(shared_.size());
    const Address start = context.program.reaches_peers ? address::with_rank(window.start, rank) : window.start;
    shared_.push_back({.space = Space::shared,
                       .base = address::generic_base(Space::shared) + start,
                       .size = window.size != 0 ? window.size : context.launch.dynamic_shared_bytes,
                       .index = index,
                       .name = window.name,
                       .element_bytes = window.element_bytes});
    shared_bytes_ += round_up(shared_.back().size, 64);
  }
  shared_storage_ = Pages(shared_bytes_);
  std::byte* next = shared_storage_.data();
  for (Region& region : shared_) region.bytes = std::exchange(next, next + round_up(region.size, 64));
}

void BlockMemory::reset() {
  if (shared_bytes_ != 0) std::memset(shared_storage_.data(), 0, shared_bytes_);
  if (recursive_bytes_ != 0) {
    locals_.clear();
    for (auto& activations : local_windows_) activations.clear();
    recursive_bytes_ = 0;
  }
  for (LocalVariable& variable : locals_)
    variable.storage.clear(variable.region.thread_stride * context_.launch.block.volume());
}

// An address between two variables counts as an overrun of the nearer.
Located BlockMemory::locate_packed(Address at) const {
  const Program& program = context_.program;
  const Address rank = at >> address::rank_shift;
  if (!program.packs_shared || rank >= (program.reaches_peers ? cluster_.size() : 1)) return {};
  Located nearest;
  std::uint64_t least = ~std::uint64_t{0};
  for (const Region& region : program.reaches_peers ? cluster_.block(rank).memory.shared_ : shared_) {
    const Address start = region.base - address::generic_base(Space::shared);
    if (at - start < region.size) return {&region, at - start};
    const std::uint64_t distance = at < start ? start - at : at - start - region.size;
    if (distance >= least) continue;
    least = distance;
    nearest = {&region, at - start};
  }
  return nearest;
}

Located BlockMemory::locate_other(Space space, Address at) {
  const Address within = space == Space::local ? at % (Address{1} << address::activation_shift) : at;
  const std::uint64_t window = address::window_of(within);
  const std::vector<Region>& constants = context_.launch.module->constants();
  const Region* region = nullptr;
  if (space == Space::local) {
    region = local(window, at >> address::activation_shift);
  } else if (window <= constants.size()) {
    region = window == 0 ? &parameters_ : &constants[window - 1];
  }
  return {region, within - address::of_window(window)};
}

const Region* BlockMemory::local(std::uint64_t window, std::uint64_t activation) {
  if (window >= local_windows_.size() || activation > limits::call_depth) return nullptr;
  std::vector<const Region*>& activations = local_windows_[window];
  if (activation >= activations.size()) activations.resize(activation + 1);
  if (activations[activation] != nullptr) return activations[activation];

  const Window& declared = context_.program.local[window];
  const auto stride = static_cast<std::uint32_t>(round_up(declared.size, declared.size < 32 ? 8 : 32));
  if (activation > 1) {
    local_is_full_ = recursive_bytes_ + stride > hardware::local_bytes_per_thread;
    if (local_is_full_) return nullptr;
    recursive_bytes_ += stride;
  }
  Pages storage(stride * context_.launch.block.volume(), Pages::Use::sparse);
  const Region region{.space = Space::local,
                      .base = address::generic_base(Space::local) + (activation << address::activation_shift) +
                              address::of_window(window),
                      .size = declared.size,
                      .bytes = storage.data(),
                      .thread_stride = stride,
                      .index = static_cast<std::uint32_t>(locals_.size()),
                      .name = declared.name,
                      .element_bytes = declared.element_bytes};
  return activations[activation] = &locals_.emplace_back(LocalVariable{region, std::move(storage)}).region;
}

MemoryPlace place_in(const Region& region, std::uint64_t offset, unsigned access_bytes, unsigned element_bytes) {
  return {.space = region.space,
          .name = std::string(region.name),
          .offset = static_cast<std::int64_t>(offset),
          .size = region.size,
          .element_bytes = region.element_bytes != 0 ? region.element_bytes : element_bytes,
          .access_bytes = access_bytes,
          .element_is_guessed = region.element_bytes == 0};
}

}  // namespace warpsim::sim
