#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/finding.h"

namespace warpsim::sim {

/// A bulk copy or a `wgmma` whose end no wait has observed yet.
struct Flight {
  isa::CodePoint code;
  unsigned warp = 0;
  Address tile = 0;  ///< The generic address of its first byte in shared memory.
  std::uint32_t bytes = 0;
  Address barrier = 0;  ///< The mbarrier that will tell of its end; 0 if it ends with its group.

  bool operator==(const Flight&) const = default;
};

/// An mbarrier, and what its present phase still lacks. Phases count from 0.
struct BarrierPhase {
  Address barrier = 0;
  std::uint64_t phase = 0;
  std::uint32_t arrivals = 0;
  std::int32_t bytes = 0;

  bool operator==(const BarrierPhase&) const = default;
};

/// A running block, as an observer may inspect it. Valid from on_block_start to on_block_end.
class BlockView {
 public:
  virtual ~BlockView() = default;
  virtual Dim3 index() const = 0;
  virtual unsigned warp_count() const = 0;
  /// The running path is last. Empty once the warp has exited.
  virtual std::vector<StackEntry> stack(unsigned warp) const = 0;
  /// The bits of Function::registers[reg] in a thread, which is `warp * warp size + lane`.
  virtual std::uint64_t read_register(std::uint32_t function, std::uint32_t reg, unsigned thread) const = 0;
  /// The generic address of Module::variables[variable]; none if the kernel cannot reach it.
  virtual std::optional<Address> address_of(std::uint32_t variable, unsigned thread) const = 0;
  /// Reads from a generic address as `thread` would. False if that is out of bounds.
  virtual bool read_memory(Address address, std::span<std::byte> bytes, unsigned thread) const = 0;
  /// The variable or buffer that holds a generic address.
  virtual std::optional<MemoryPlace> place_of(Address address) const = 0;
  /// The oldest first.
  virtual std::vector<Flight> flights() const { return {}; }
  /// Only in a kernel with bulk copies, `wgmma` or distributed shared memory.
  virtual std::vector<BarrierPhase> barrier_phases() const { return {}; }
};

/// What one memory instruction touched.
struct LaneAccesses {
  Action action = Action::reads;
  unsigned bytes = 0;  ///< In each lane.
  LaneMask lanes = 0;
  std::span<const Address> addresses;  ///< Generic, by lane; only those of `lanes` count.
};

/// One instruction, as written, in one warp. Valid during the call only.
struct WarpEvent {
  const BlockView& block;
  unsigned warp;
  isa::CodePoint code;
  const isa::Instruction& instruction;
  LaneMask active;    ///< The lanes on this path.
  LaneMask executed;  ///< Those whose guard holds; of a branch, those that take it.
  /// Set in on_instruction. Most instructions make one access at most; a cp.async or wmma makes several.
  std::span<const LaneAccesses> accesses;
};

/// The state space that a generic address lies in.
isa::Space space_of(Address generic);

/// Watches a launch. The same options give the same calls in the same order.
/// An exception from a callback ends the launch and reaches the caller of Device::launch.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_block_start(const BlockView& /*block*/) {}
  virtual void on_block_end(const BlockView& /*block*/) {}
  /// The instruction is about to run. One that faults gets no on_instruction.
  virtual void before_instruction(const WarpEvent& /*event*/) {}
  /// It has run: once for each instruction that Stats counts. A barrier or `*.sync` instruction has only been
  /// reached, if it must wait. The stack changes that it causes follow.
  virtual void on_instruction(const WarpEvent& /*event*/) {}
  /// The warp's stack is no longer what it was, apart from the running path's pc.
  virtual void on_stack_change(const BlockView& /*block*/, unsigned /*warp*/) {}
  /// `lanes` holds the lanes that go on, by warp.
  virtual void on_barrier_release(const BlockView& /*block*/, unsigned /*barrier*/,
                                  std::span<const LaneMask> /*lanes*/) {}
  /// The first occurrence of a finding, while the state that caused it can still be inspected.
  virtual void on_finding(const Finding& /*finding*/) {}
};

}  // namespace warpsim::sim
