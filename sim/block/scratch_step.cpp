#include "sim/block/scratch_step.h"

namespace warpsim::sim {

void ScratchStep::start(const Step& step) {
  constexpr std::uint32_t slot_bytes = chunk_lanes * sizeof(std::uint64_t);
  slots_.resize(step.results.size() + step.sources.size());
  for (std::uint32_t index = 0; index < slots_.size(); ++index) slots_[index].offset = index * slot_bytes;
  words_.assign(slots_.size() * chunk_lanes, 0);
  step_ = step;
  step_.out = slots_.data();
  step_.in = slots_.data() + step.results.size();
  step_.keep_idle_lanes = true;
}

void ScratchStep::run(ChunkMask lanes) {
  ThreadSet threads;
  threads.put(0, lanes);
  block_.evaluate(step_, threads, registers());
}

}  // namespace warpsim::sim
