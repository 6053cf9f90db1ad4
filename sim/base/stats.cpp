#include "sim/stats.h"

namespace warpsim::sim {

FlowCounts& FlowCounts::operator+=(const FlowCounts& other) {
  warp_instructions += other.warp_instructions;
  lane_instructions += other.lane_instructions;
  branches += other.branches;
  divergent_branches += other.divergent_branches;
  return *this;
}

MemoryCounts& MemoryCounts::operator+=(const MemoryCounts& other) {
  global_load_requests += other.global_load_requests;
  global_load_sectors += other.global_load_sectors;
  global_store_requests += other.global_store_requests;
  global_store_sectors += other.global_store_sectors;
  shared_load_requests += other.shared_load_requests;
  shared_load_wavefronts += other.shared_load_wavefronts;
  shared_store_requests += other.shared_store_requests;
  shared_store_wavefronts += other.shared_store_wavefronts;
  bank_conflicts += other.bank_conflicts;
  return *this;
}

}  // namespace warpsim::sim
