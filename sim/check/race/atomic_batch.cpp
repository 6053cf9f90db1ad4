#include "sim/check/race/atomic_batch.h"

namespace warpsim::sim {
namespace {

constexpr std::uint64_t largest_buffer = 64 << 10;

}  // namespace

// An observer is told of a finding at the instruction that makes it.
AtomicBatch::AtomicBatch(const Block& block, AccessRecorder& recorder)
    : block_(block),
      recorder_(recorder),
      is_allowed_(block.context.options.shortcuts && block.context.options.observers.empty() &&
                  block.warp_size == chunk_lanes),
      chunks_(block.program.chunks) {}

bool AtomicBatch::add(const Access& access, ShadowView view, Stamp stamp) {
  const AccessForm& form = access.form();
  if (&access.step != step_ || &access.region != region_ || block_.user_call != user_call_) flush();
  // An exchange is judged by the value that it stores, and that is known only now.
  if (form.action != Action::updates_atomically || form.exchanges || form.idiom.emulates_atomic ||
      form.scope < isa::Scope::device || form.bytes() != 4 || access.region.size > largest_buffer || !is_allowed_ ||
      access.region.allocation->owner == Allocation::Owner::device_heap)
    return false;

  std::tie(step_, region_, view_, stamp_, user_call_) =
      std::tuple(&access.step, &access.region, view, stamp, block_.user_call);
  if (const std::size_t words = access.region.size / 4; is_used_.size() < words) {
    is_used_.resize(words);
    lanes_.resize(words * chunks_);
  }
  for (const unsigned chunk : access.threads.chunks()) {
    ChunkMask* const lanes = lanes_.data() + chunk;
    std::uint8_t* const is_used = is_used_.data();
    const std::int32_t* const offsets = access.offsets + chunk * chunk_lanes;
    const std::size_t origin = access.origin, chunks = chunks_;
    for (const unsigned lane : SetBits{access.threads.masks[chunk]}) {
      const std::size_t word = (origin + offsets[lane]) / 4;
      lanes[word * chunks] |= ChunkMask{1} << lane;
      if (is_used[word] != 0) continue;
      is_used[word] = 1;
      words_.push_back(word);
    }
  }
  return true;
}

void AtomicBatch::record_all() {
  const Access access(*step_, *region_, block_.all_threads, 0, nullptr);
  for (const std::uint32_t word : words_) {
    const std::span lanes(&lanes_[word * chunks_], chunks_);
    recorder_.record_atomics(access, view_, stamp_, word, lanes);
    std::ranges::fill(lanes, 0);
    is_used_[word] = 0;
  }
  words_.clear();
}

}  // namespace warpsim::sim
