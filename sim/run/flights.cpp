#include "sim/run/flights.h"

#include "sim/exec/sync/async.h"

namespace warpsim::sim {

void Flights::reset() {
  pending_.clear();
  barriers_.clear();
  groups_.clear();
}

void Flights::start(const BulkAccess& access) {
  constexpr std::size_t most_flights = 64;
  const bool is_product = access.step.instruction->category() == isa::Category::matrix;
  if (access.region.space != isa::Space::shared || access.pieces.empty() || (is_product && !access.is_of_b)) return;
  const unsigned warp = block_.warp_of(access.thread);
  Pending flight{{access.step.code, warp, ~Address{0}}, is_product, groups_[{warp, is_product}]};
  for (const Piece& piece : access.pieces) {
    flight.tile = std::min(flight.tile, access.region.base + piece.offset);
    flight.bytes += piece.bytes;
  }
  if (access.barrier != 0) {
    const auto [region, offset] = block_.memory.locate(isa::Space::shared, access.barrier);
    // This block never learns of the end of what it has sent to a peer.
    if (region == nullptr || !barriers_.contains(region->base + offset)) return;
    flight.barrier = region->base + offset;
    flight.turn = phase_of(flight.barrier);
  }
  if (pending_.size() == most_flights) pending_.pop_front();
  pending_.push_back(flight);
}

void Flights::follow(AsyncEvent event, const Step& step, unsigned thread) {
  const bool is_product = event == AsyncEvent::product_commit || event == AsyncEvent::product_wait;
  const unsigned warp = block_.warp_of(thread);
  std::uint64_t& groups = groups_[{warp, is_product}];
  if (event == AsyncEvent::product_commit || event == AsyncEvent::bulk_commit) {
    ++groups;
  } else if (is_product || event == AsyncEvent::bulk_wait || event == AsyncEvent::bulk_wait_for_reads) {
    std::erase_if(pending_, [&](const Pending& flight) {
      return flight.barrier == 0 && flight.warp == warp && flight.is_product == is_product &&
             flight.turn + step.mode < groups;
    });
  }
}

void Flights::follow(const Access& access) {
  const AccessForm::Role role = access.form().role;
  if (role != AccessForm::Role::barrier_setup && role != AccessForm::Role::barrier_test) return;
  access.threads.for_each([&](unsigned thread) {
    const Address barrier = access.address(thread);
    if (block_.cluster.history_of(barrier) == nullptr) return;
    if (role == AccessForm::Role::barrier_setup) return void(barriers_.insert(barrier));
    if (access.failed.contains(thread)) return;
    std::erase_if(pending_,
                  [&](const Pending& flight) { return flight.barrier == barrier && flight.turn < phase_of(barrier); });
  });
}

std::vector<Flight> Flights::list() const { return {pending_.begin(), pending_.end()}; }

std::vector<BarrierPhase> Flights::phases() const {
  std::vector<BarrierPhase> phases;
  for (const Address barrier : barriers_) {
    const auto [region, offset] = block_.memory.locate(isa::Space::generic, barrier);
    const async::Arrivals state = async::arrivals_at(region->bytes + offset);
    if (state.expected != 0) phases.push_back({barrier, phase_of(barrier), state.pending, state.bytes});
  }
  return phases;
}

}  // namespace warpsim::sim
