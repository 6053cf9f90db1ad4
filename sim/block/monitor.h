#pragma once

#include <span>

#include "sim/ir/address_pattern.h"
#include "sim/ir/program.h"
#include "sim/memory/region.h"
#include "sim/stats.h"

namespace warpsim::sim {

/// The lanes of a memory step that fall in one region. They have passed the bounds check.
struct Access {
  Access(const Step& of, const Region& in, const ThreadSet& by, std::uint64_t from, const std::int32_t* at)
      : Access(of, of.access, in, by, from, at) {}
  /// For a step that learns the size of its accesses only when it runs, as a texture fetch does.
  Access(const Step& of, const AccessForm& as, const Region& in, const ThreadSet& by, std::uint64_t from,
         const std::int32_t* at)
      : step(of), region(in), threads(by), origin(from), offsets(at), end(in.size), form_(as) {}
  /// For threads that all touch one place.
  static Access of_one(const Step& of, const AccessForm& as, const Region& in, const ThreadSet& by, std::uint64_t at) {
    alignas(64) static constexpr std::array<std::int32_t, hardware::threads_per_block> no_offsets{};
    Access access(of, as, in, by, at, no_offsets.data());
    access.begin = at;
    access.end = at + as.bytes();
    return access;
  }

  const Step& step;
  const Region& region;
  const ThreadSet& threads;
  std::uint64_t origin;          ///< The byte of the region that offsets count from.
  const std::int32_t* offsets;   ///< By thread; in local memory they include the thread's own start.
  std::uint64_t begin = 0, end;  ///< No byte outside these of the region is touched. It may be all of the region.
  Shape shape = Shape::scattered;
  std::uint32_t shaped = 0;    ///< The chunks that have the shape in all their lanes, idle ones too.
  std::uint64_t scan = 0;      ///< Unless it is 0, accesses of one step that agree in it have the same offsets.
  std::int64_t lookahead = 0;  ///< A guess at how far the step will have moved in two more runs.
  bool is_first = true, is_last = true;  ///< Among the accesses of this run of the step.
  bool idle_offsets_valid = true;  ///< Idle lanes of occupied chunks have valid offsets, and no other access follows.
  /// Afterwards: the lanes whose compare-and-swap or mbarrier test failed, or whose arrival completed no phase.
  mutable ThreadSet failed;

  const AccessForm& form() const { return form_; }
  std::uint64_t offset(unsigned thread) const { return origin + offsets[thread]; }
  std::byte* bytes(unsigned thread) const { return region.bytes + offset(thread); }
  /// Within the variable, even if each thread has its own.
  std::uint64_t own_offset(unsigned thread) const {
    return offset(thread) - std::uint64_t{thread} * region.thread_stride;
  }
  Address address(unsigned thread) const { return region.base + own_offset(thread); }

 private:
  const AccessForm& form_;
};

/// Bytes that a copy or a product touches in one go.
struct Piece {
  static constexpr std::uint64_t filled = ~std::uint64_t{0};

  std::uint64_t offset = 0;
  std::uint32_t bytes = 0;
  std::uint64_t from = filled;  ///< Of a copy's target: where in the source they come from, if anywhere.
  /// Of a product: the rows of the warp's part of A, or the columns of B, that they belong to.
  std::uint16_t first_line = 0, lines = 0;
};

/// What one thread's bulk copy, or one warp's part of a product, touches in one region. It has passed the bounds check.
/// In shared memory its pieces cover whole units of 16 bytes.
struct BulkAccess {
  const Step& step;
  unsigned thread;
  const Region& region;
  std::span<const Piece> pieces;
  std::uint32_t barrier = 0;       ///< The shared address of the mbarrier that tells of its end, if one does.
  const Region* source = nullptr;  ///< Of a copy's target.
  bool is_of_b = false;            ///< Of a product.
};

/// An instruction that orders asynchronous work and moves no data. A wait has the groups that it leaves as its mode.
enum class AsyncEvent : std::uint8_t {
  proxy_fence,
  bulk_commit,
  bulk_wait,
  bulk_wait_for_reads,
  product_fence,
  product_start,  ///< After its accesses.
  product_commit,
  product_wait,
  accumulator_use,  ///< The instruction names a register that a product may have in flight.
  cluster_arrival,
};

/// A thread at a step.
struct ThreadPosition {
  const Step* step = nullptr;
  std::uint32_t user_call = 0;
  unsigned thread = 0;

  /// A number for the step and the chain of calls that led to it, whatever the thread.
  std::uint64_t key() const {
    return std::uint64_t{step->code.function} << 48 ^ std::uint64_t{step->code.instruction} << 24 ^ user_call;
  }
};

/// Judges one block at a time, a step of many warps per call. A launch with no monitor pays for no event.
class Monitor {
 public:
  virtual ~Monitor() = default;
  virtual void on_block_start() {}
  /// Its last thread has exited.
  virtual void on_block_end() {}
  /// These threads now run together.
  virtual void on_gang(const ThreadSet& /*threads*/) {}
  virtual void before_access(const Access& /*access*/) {}
  /// Only of a volatile or atomic access.
  virtual void after_access(const Access& /*access*/) {}
  /// Only while some monitor wants steps: every step and exit, with the threads that reach it and that pass its guard.
  virtual void before_step(const Step& /*step*/, const ThreadSet& /*active*/, const ThreadSet& /*executed*/) {}
  /// Only then too, and only if some thread has executed it. No exit but a collective has one.
  virtual void after_step(const Step& /*step*/, const ThreadSet& /*executed*/) {}
  /// Only then too: the step has called the math library. `types` are those of the result and the arguments.
  virtual void on_math_call(const Step& /*step*/, const ThreadSet& /*threads*/, std::span<const isa::Type> /*types*/) {}
  /// Only while some monitor wants steps, or if a thread's source took no part. `sources` is by thread.
  virtual void on_shuffle(const Step& /*step*/, const ThreadSet& /*threads*/, const std::uint32_t* /*sources*/) {}
  virtual void on_print(const Step& /*step*/, unsigned /*thread*/, const Region& /*region*/, std::uint64_t /*offset*/,
                        unsigned /*bytes*/) {}
  /// A function is entered, so these threads' copies of its local variable hold nothing yet.
  virtual void on_fresh_variable(const Region& /*region*/, const ThreadSet& /*threads*/) {}
  /// No access to it will follow.
  virtual void on_release(const Allocation& /*allocation*/) {}

  /// Every live thread has passed a barrier. `places` says where they waited, if it had no thread count.
  virtual void on_block_barrier(unsigned /*barrier*/, std::span<const ThreadPosition> /*places*/) {}
  /// A barrier with a thread count.
  virtual void on_barrier_arrival(unsigned /*barrier*/, const ThreadSet& /*threads*/) {}
  virtual void on_barrier_release(unsigned /*barrier*/, const ThreadSet& /*waiters*/) {}
  /// These lanes of the chunk of `position.thread` reach a barrier, for `expected` threads or, if that is 0, for all.
  /// Not told when the whole block passes together.
  virtual void on_barrier_reached(unsigned /*barrier*/, const ThreadPosition& /*position*/, ChunkMask /*lanes*/,
                                  unsigned /*expected*/) {}
  /// A barrier with a thread count now has all the live lanes of a chunk, and counts them as 32 threads.
  virtual void on_chunk_counted(unsigned /*barrier*/, unsigned /*chunk*/) {}
  /// These lanes run a matrix instruction, which the rest of their warp will not reach.
  virtual void on_partial_warp(const ThreadPosition& /*position*/, LaneMask /*lanes*/) {}
  /// In each warp, these lanes have synchronised.
  virtual void on_lanes_ordered(const ThreadSet& /*threads*/) {}
  /// `lanes` threads run a `*.sync` instruction with a wrong mask: `positions` has one, and the one it disagrees with.
  virtual void on_wrong_mask(std::span<const ThreadPosition> /*positions*/, unsigned /*lanes*/) {}
  virtual void on_fence(const Step& /*step*/, const ThreadSet& /*threads*/) {}
  virtual void on_copies_committed(const ThreadSet& /*threads*/) {}
  virtual void on_copies_awaited(const ThreadSet& /*threads*/, unsigned /*groups_left*/) {}
  virtual void before_bulk_access(const BulkAccess& /*access*/) {}
  virtual void on_async_event(AsyncEvent /*event*/, const Step& /*step*/, const ThreadSet& /*threads*/) {}
  /// These threads go on from the barrier of their cluster. Another block may be the one that is running.
  virtual void on_cluster_release(const ThreadSet& /*waiters*/) {}
  virtual void on_launch_end(Stats& /*stats*/) {}

  /// Whether it needs before_step, which is slow. It is asked when a block starts, and after each access and
  /// shuffle. A yes holds until the block ends.
  bool wants_steps() const { return wants_steps_; }

 protected:
  bool wants_steps_ = false;
};

}  // namespace warpsim::sim
