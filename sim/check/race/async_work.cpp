#include "sim/check/race/async_work.h"

namespace warpsim::sim {

using clock_key::Subject;

namespace {

constexpr unsigned warps_per_group = hardware::threads_per_warpgroup / chunk_lanes;

}  // namespace

void AsyncWork::start_block() {
  copy_groups_.clear();
  warps_.assign(block_.program.chunks, {});
  product_times_.assign(warps_.size() / warps_per_group + 1, {});
}

void AsyncWork::commit_copies(const ThreadSet& threads) {
  threads.for_each([&](unsigned thread) { copy_groups_[thread].push_back(order_.now()); });
}

void AsyncWork::await_copies(const ThreadSet& threads, unsigned groups_left, bool only_reads) {
  threads.for_each([&](unsigned thread) {
    const auto found = copy_groups_.find(thread);
    if (found == copy_groups_.end() || found->second.size() <= groups_left) return;
    std::deque<std::uint64_t>& groups = found->second;
    const auto newest_ended = groups.end() - groups_left - 1;
    VectorClock ended = order_.with_entry(Subject::bulk_reads_of_thread, thread, *newest_ended);
    if (!only_reads) {
      ended = order_.with_entry(Subject::bulk_writes_of_thread, thread, *newest_ended, ended);
      groups.erase(groups.begin(), newest_ended + 1);
    }
    order_.acquire(thread, {.fenced = ended});
  });
}

void AsyncWork::start_products(const ThreadSet& threads) {
  for (const unsigned warp : threads.chunks())
    product_times_[warp / warps_per_group][++warps_[warp].started % 2] = order_.now();
}

void AsyncWork::commit_products(const ThreadSet& threads) {
  for (const unsigned warp : threads.chunks()) {
    const std::uint64_t started = warps_[warp].started;
    warps_[warp].groups.push_back({started, product_times_[warp / warps_per_group][started % 2]});
  }
}

void AsyncWork::await_products(const ThreadSet& threads, unsigned groups_left) {
  for (const unsigned warp : threads.chunks()) {
    std::deque<ProductGroup>& groups = warps_[warp].groups;
    if (groups.size() <= groups_left) continue;
    const auto pending = groups.end() - groups_left;
    const ProductGroup newest_ended = *(pending - 1);
    groups.erase(groups.begin(), pending);
    warps_[warp].ended = newest_ended.products;
    order_.acquire(block_.threads_of(warp, threads.masks[warp]),
                   order_.with_entry(Subject::products_of_warpgroup, warp / warps_per_group, newest_ended.time));
  }
}

bool AsyncWork::has_ended(const PastUse& work, unsigned thread) {
  const std::uint64_t block = stamps_.block(work.visit.stamp), time = stamps_.time(work.visit.stamp);
  const unsigned owner = stamps_.thread(work.visit.stamp) + std::countr_zero(work.visit.lanes);
  const auto knows = [&](Subject subject, unsigned index) {
    return order_.knows(thread, block, {clock_key::of(block, subject, index), time, work.barrier});
  };
  if (work.end == PastUse::End::on_barrier) return knows(Subject::copies_on_barrier, 0);
  if (work.end == PastUse::End::product)
    return knows(Subject::products_of_warpgroup, owner / hardware::threads_per_warpgroup);
  return knows(work.writes() ? Subject::bulk_writes_of_thread : Subject::bulk_reads_of_thread, owner);
}

}  // namespace warpsim::sim
