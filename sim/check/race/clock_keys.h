#pragma once

#include <cstdint>

#include "sim/hardware.h"

// What the entries of a VectorClock stand for. Each holds a time of its block's clock.
namespace warpsim::sim::clock_key {

enum class Subject : std::uint8_t {
  // All their accesses up to that time.
  thread,
  warp,
  block,
  // The end of all the asynchronous copies that they had started by then.
  copies_of_thread,
  copies_of_warp,
  // The same for a thread's bulk copies that end in a group, or only for their reads; for a warpgroup's products; and
  // for the block's copies that count their bytes on the mbarrier at the entry's address.
  bulk_writes_of_thread,
  bulk_reads_of_thread,
  products_of_warpgroup,
  copies_on_barrier,
  // The rest speak of one thread and the address of the entry.
  flag_written,         ///< Its volatile and atomic writes of that word.
  lock_taken,           ///< When it last took that lock.
  unfenced_for_block,   ///< Its last access under that lock before any fence.
  unfenced_for_device,  ///< Its last before a fence of device scope.
  count,
};

constexpr std::uint64_t of(std::uint64_t block, Subject subject, unsigned index = 0) {
  return (block * static_cast<unsigned>(Subject::count) + static_cast<unsigned>(subject)) *
             hardware::threads_per_block +
         index;
}

}  // namespace warpsim::sim::clock_key
