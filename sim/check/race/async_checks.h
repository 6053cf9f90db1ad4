#pragma once

#include "sim/check/race/accumulators_in_flight.h"
#include "sim/check/race/ranges_in_flight.h"
#include "sim/check/race/unit_history.h"

namespace warpsim::sim {

/// The parts of a block's race monitor that only a kernel with asynchronous work or clusters has.
struct AsyncChecks {
  AsyncChecks(const Block& block, Findings& findings, const Stamps& stamps, HappensBefore& order, RaceJudge& judge,
              ClusterState& cluster)
      : work(block, stamps, order),
        fences(block, order, cluster),
        peers(block, findings, stamps, order, judge, work, cluster),
        units(block, stamps, order, judge, work, fences, peers, cluster),
        ranges(stamps, judge, work),
        accumulators(block, findings, work) {}

  void start_block() {
    work.start_block();
    fences.start_block();
    peers.start_block();
    units.start_block();
    ranges.start_block();
    accumulators.start_block();
  }

  void follow(AsyncEvent event, const Step& step, const ThreadSet& threads) {
    switch (event) {
      case AsyncEvent::proxy_fence:
        return fences.add(threads);
      case AsyncEvent::bulk_commit:
        return work.commit_copies(threads);
      case AsyncEvent::bulk_wait:
      case AsyncEvent::bulk_wait_for_reads:
        return work.await_copies(threads, step.mode, event == AsyncEvent::bulk_wait_for_reads);
      case AsyncEvent::product_fence:
        return accumulators.fence(threads);
      case AsyncEvent::product_start:
        work.start_products(threads);
        return accumulators.start_product(step, threads);
      case AsyncEvent::product_commit:
        return work.commit_products(threads);
      case AsyncEvent::product_wait:
        return work.await_products(threads, step.mode);
      case AsyncEvent::accumulator_use:
        return accumulators.check(step, threads);
      case AsyncEvent::cluster_arrival:
        return peers.arrive(step, threads);
    }
  }

  AsyncWork work;
  ProxyFences fences;
  Peers peers;
  UnitHistory units;
  RangesInFlight ranges;
  AccumulatorsInFlight accumulators;
};

}  // namespace warpsim::sim
