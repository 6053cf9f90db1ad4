#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/ir/step.h"

namespace warpsim::sim {

/// A program counter: an index into Program::segments.
using Pc = std::uint32_t;
constexpr Pc no_pc = ~Pc{0};
/// The most that a collective has.
constexpr std::size_t staged_operands = 6;

struct ValueInfo {
  enum class Source : std::uint8_t { steps, constant, parameter, special };
  /// Where a value holds one content. The first three are computed ahead of the kernel's code.
  enum class Life : std::uint8_t {
    launch,   ///< The same in every thread of the launch.
    thread,   ///< The same in thread n of every block.
    block,    ///< The same in every thread of a block.
    segment,  ///< Dead where each segment starts, so its slot is shared and its idle lanes need no care.
    lasting,
  };

  Width width = Width::word;
  std::uint8_t bits = 32;
  Source source = Source::steps;
  Life life = Life::segment;
  bool spans_calls = false;               ///< It belongs to no single activation of a function.
  isa::Type type = isa::Type::b32;        ///< Of a parameter.
  std::uint64_t number = 0;               ///< The constant, the parameter's offset or the SpecialRegister.
  std::optional<std::uint32_t> variable;  ///< Whose address the constant is.
  Slot slot;                              ///< Unless its life is a segment.

  bool is_fixed() const { return life < Life::segment; }
  bool is_uniform() const { return life == Life::launch || life == Life::block; }
};

/// Steps that run with no change of path, then an exit. Only here do warps stop, part or rejoin.
struct Segment {  // NOLINT(bugprone-exception-escape): as for Step.
  enum class Exit : std::uint8_t { jump, branch, table, call, ret, exit, barrier, collective };
  /// Which side of a branch leaves the function without meeting the other.
  enum class EarlyReturn : std::uint8_t { none, taken, next };

  std::vector<Step> steps;
  Exit exit = Exit::jump;
  bool ends_with_instruction = false;  ///< The exit is the last of `instructions`.
  bool polls = false;                  ///< It reads what another thread may change, or sleeps.
  bool in_cycle = false;
  EarlyReturn early_return = EarlyReturn::none;
  bool skips_forward =
      false;  ///< A branch around segments that only compute, access memory and branch to the same place.
  bool returns_first = false;  ///< The early return runs before the other side.
  std::uint32_t instructions = 0;
  Pc next = no_pc;
  Pc taken = no_pc;             ///< Of a branch its target; of a call, where it returns to.
  Pc rejoin = no_pc;            ///< With an early return, it holds only where no outer branch has one.
  Pc callee = no_pc;            ///< None for an indirect call.
  std::uint32_t user_call = 0;  ///< Of a call in the user's code: the chain for callers that have none with it.
  std::vector<Pc> table;
  /// The exit's guard and operands. A barrier reads its number, count and predicate; a collective's last source is the
  /// member mask.
  Step last;
  isa::CodePoint start;
};

/// Its steps, then its exit.
template <class SegmentType, class Visit>
void for_each_step_of(SegmentType& segment, Visit&& visit) {
  for (auto& step : segment.steps) visit(step);
  visit(segment.last);
}

/// A variable in shared or local memory.
struct Window {
  std::string name;
  std::uint32_t size = 0;  ///< 0 for the dynamic shared memory.
  std::uint32_t element_bytes = 0;
  std::uint32_t start = 0;  ///< Of a shared variable: its address in a block of rank 0.
};

/// What a finding may cite.
struct SiteInfo {
  const Step* step = nullptr;
  bool in_user_code = true;
  std::uint32_t group = 0;  ///< Shared by accesses of one form with one chain of inlined calls.
};

/// The real calls that lead from the kernel to a function. A `user_call` is an index into Program::user_calls, where
/// the first is the kernel's own, empty chain.
struct CallChain {
  isa::CodePoint call;       ///< The innermost.
  std::uint32_t caller = 0;  ///< The chain of the others.
  /// For the segments that make a further call, in order: the chain that results.
  std::vector<std::pair<Pc, std::uint32_t>> longer{};
};

/// A kernel with all that it may call, decoded for blocks of some size.
struct Program {
  const isa::Module* module = nullptr;
  std::uint32_t kernel = 0;
  unsigned chunks = 0;

  std::vector<ValueInfo> values;
  std::vector<Segment> segments;
  Pc entry = 0;
  std::map<Address, Pc> function_entries;
  std::vector<Step> launch_steps, block_steps;  ///< They compute the fixed values.
  std::vector<Value> inputs;                    ///< The constants, parameters and special registers in use.
  std::vector<Value> unset_values;              ///< May be read before they are written.
  std::vector<Value> staging;       ///< By operand and width, for a collective whose lanes meet from several places.
  std::vector<Slot> operand_slots;  ///< Where the steps point: for each its results, then its sources.
  std::size_t register_bytes = 0;
  std::uint32_t patterns = 1;

  std::vector<Window> shared, local;
  std::map<std::uint32_t, Address> variable_addresses;  ///< Generic, of shared, local and parameter variables.
  std::vector<std::uint32_t> parameter_offsets;
  std::uint32_t parameter_bytes = 0;

  /// By function of the module: the value of each register, and what a recursive one adds to local addresses.
  std::vector<std::vector<Value>> registers;
  std::vector<Value> activations;

  std::vector<SiteInfo> sites = std::vector<SiteInfo>(1);
  std::vector<CallChain> user_calls = std::vector<CallChain>(1);
  /// By function of the module: the least that a call of it takes of the stack that Options::stack_bytes limits.
  std::vector<std::uint32_t> stack_bytes;
  bool needs_warps_of_32 = false;
  bool has_async_work = false;  ///< Bulk copies, asynchronous stores, products of a warpgroup, or bytes to wait for.
  bool reaches_peers = false;   ///< It can tell the shared memories of a cluster apart, so their addresses hold a rank.
  bool packs_shared = false;    ///< Its shared variables lie closer than a window apart: see decode/shared_layout.h.

  template <class Visit>
  void for_each_step(Visit&& visit) const {
    for (const Segment& segment : segments) for_each_step_of(segment, visit);
  }
};

/// Calls `visit` for each segment that may follow in the same function.
template <class Visit>
void for_each_successor(const Segment& segment, Visit&& visit) {
  if (segment.next != no_pc) visit(segment.next);
  if (segment.taken != no_pc) visit(segment.taken);
  for (const Pc target : segment.table) visit(target);
}

/// Calls `visit` for each value that the step reads.
template <class StepType, class Visit>
void for_each_read(StepType& step, Visit&& visit) {
  for (auto& source : step.sources) visit(source);
  if (step.guard != no_value) visit(step.guard);
}

}  // namespace warpsim::sim
