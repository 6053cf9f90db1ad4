#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/source_line.h"
#include "sim/launch.h"

namespace warpsim::sim {

enum class Severity : std::uint8_t { error, warning };

enum class FindingKind : std::uint8_t {
#define WARPSIM_KIND(name, text) name,
#include "sim/checks.def"
};

inline constexpr std::array finding_kinds{
#define WARPSIM_KIND(name, text) FindingKind::name,
#include "sim/checks.def"
};

/// As the report spells it: `lockstep-race`.
std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);

/// Why a finding was made. Each group says what Finding::sites holds.
enum class Cause : std::uint8_t {
  // race, lockstep_race: the two accesses.
  no_barrier,        ///< Different warps of one block.
  different_blocks,  ///< No release and acquire between them.
  branch_sides,      ///< Lanes of one warp on different paths.
  one_instruction,   ///< Lanes of one warp in one store.
  lockstep,          ///< Only running together orders two lanes.
  same_value,        ///< Both write the same bytes.
  narrow_scope,      ///< Both are atomic, but at block scope in different blocks.
  volatile_only,     ///< Both are volatile or atomic.
  async_copy,        ///< A cp.async that has not been waited for.
  async_source,      ///< What such a copy reads is written.
  barrier_setup,     ///< An mbarrier is used with nothing to order that after its initialisation.
  unnamed_memory,    ///< A shader's barrier lies between them, but orders only other memory.
  swap_probe,        ///< A plain load decides whether to try a compare-and-swap.
  // barrier_divergence
  different_barriers,  ///< The two instructions. `number` is the barrier's.
  exited_threads,      ///< The barrier. `number` threads exited without reaching it.
  counts_differ,       ///< Two users of one named barrier, with their thread counts in Site::mask.
  kinds_differ,        ///< Two users of one named barrier, of which only one reduces.
  // deadlock: where lanes wait or spin, one site per line. See also Finding::warps.
  all_waiting,    ///< No thread can move.
  starved_lanes,  ///< Lanes spin while others of their warp wait for them on the stack.
  endless_spin,   ///< The running threads repeat one state.
  not_resident,   ///< As endless_spin, with `number` blocks that cannot start.
  stuck_phase,    ///< As endless_spin, waiting for a phase of the mbarrier at `place`.
  // warp_sync: the instruction, with Site::mask; when masks disagree, once per side.
  mask_omits_lane,
  masks_disagree,
  partial_warp,  ///< Only the lanes of Site::mask run an instruction that needs the whole warp.
  // uninitialized: the use, then the load or shuffle that first fetched the value.
  decides_branch,
  forms_address,
  printed,
  stored_to_global,
  // out_of_bounds, misaligned: the access.
  outside_allocation,  ///< Finding::place is the nearest one.
  freed_allocation,
  wild_address,     ///< Near no allocation; `number` is the address.
  read_only,        ///< A store to constant or parameter memory.
  invalid_free,     ///< `number` is the address.
  array_index,      ///< A shader's index: `place` has the array's name, the index as offset and the length as size.
  invalid_object,   ///< The handle `number` is not that of a live `text`: a texture, a sampler or a surface.
  outside_surface,  ///< As array_index, with an axis for the name; x counts bytes. `text` names the surface's array.
  off_alignment,    ///< `number` is the alignment needed.
  off_stride,       ///< A matrix's rows lie `number` bytes apart, which is not a multiple of 16.
  // trap: the instruction.
  trap_instruction,
  failed_assert,    ///< `text` is the assertion.
  call_overflow,    ///< `number` is the depth allowed.
  stack_overflow,   ///< `number` is Options::stack_bytes.
  invalid_target,   ///< An indirect call or brx.idx; `number` is the address or index.
  invalid_barrier,  ///< A barrier's number or thread count, or an mbarrier's state, is out of range.
  // step_limit: where the warp stood. `number` is the limit.
  out_of_steps,
  // stale_read: the write, then the read.
  read_only_path,   ///< The read is `ld.global.nc`.
  unfenced_lock,    ///< No acquiring fence follows the compare-and-swap that took a lock.
  unfenced_flag,    ///< No acquiring fence follows the read of a flag or counter.
  incoherent_read,  ///< A shader reads another workgroup's data from a resource that is not `coherent`.
  // undefined: the instruction.
  printf_format,   ///< `text` says what a GPU lacks.
  shuffle_range,   ///< A shader uses what it shuffled from beyond its subgroup.
  arrives_twice,   ///< A warp arrives at a named barrier again before it has opened.
  wrong_geometry,  ///< The instruction's coordinates do not suit the object, which `text` describes.
  // nan: the instruction that made it from Finding::operands, then the one that let it out. Of a matrix product the
  // operands are the infinities that it was given, and of a math function that was inlined there are none.
  nan_stored,
  nan_printed,
  // overflow: the check that the compiler put in, with Finding::operands. `text` is their type.
  sum_overflows,
  difference_overflows,
  product_overflows,
  quotient_overflows,
  negation_overflows,
  // out_of_bounds: such a check.
  declared_bound,  ///< The index in Finding::operands is outside an array of type `text`, with `number` elements.
  // race: a bulk copy or a warpgroup's product, and the other access, in the order in which they started.
  work_in_flight,         ///< The second does not come after a wait for the first.
  work_starts_early,      ///< Nothing orders the first, a plain access, before the start of the second.
  no_proxy_fence,         ///< They are ordered, but no `fence.proxy.async` lies between them.
  accumulator_in_flight,  ///< The second reads the register `text`, which the product may still write.
  no_product_fence,       ///< Only the product: no `wgmma.fence` has come before it.
  // out_of_bounds: an access to the shared memory of the block with rank `number`. The launch goes on.
  peer_exited,
  peer_not_started,
  peer_out_of_window,  ///< The instruction reaches only its own block's.
  // trap: the instruction.
  invalid_operand,  ///< `text` says what is wrong with its tensor map, descriptor or size.
};

enum class Action : std::uint8_t { executes, reads, writes, updates_atomically, waits, spins, shuffles };

/// One thread at one instruction.
struct Site {
  isa::CodePoint code;
  isa::SourceLine source;  ///< In the user's code, found through the call stack if need be.
  std::uint32_t ptx_line = 0;
  Dim3 block{0, 0, 0}, thread{0, 0, 0};
  std::uint32_t warp = 0, lane = 0;
  Action action = Action::executes;
  LaneMask mask = 0;                     ///< The member mask of a `*.sync` instruction.
  std::vector<isa::CallFrame> frames{};  ///< Its own line, then each inlined or real call that leads there.
};

/// What tells one site from another: the file and line of each frame, outermost first. Within one kernel, chains
/// compare in the order in which they are written.
using Chain = std::vector<std::pair<std::string, std::uint32_t>>;
Chain chain_of(const Site& site);

/// Bytes of a variable or buffer.
struct MemoryPlace {
  isa::Space space = isa::Space::global;
  std::string name;                 ///< The variable's name in the PTX, or the allocation's label.
  std::int64_t offset = 0;          ///< Of the first byte in question.
  std::uint64_t size = 0;           ///< Of the whole variable.
  std::uint32_t element_bytes = 1;  ///< As declared where that is known, else the width of the access.
  std::uint32_t access_bytes = 1;
  bool element_is_guessed = false;  ///< `element_bytes` is only the width of the access.
};

enum class Waiting : std::uint8_t {
  no,             ///< The path runs, or will when those above it are done.
  reconvergence,  ///< For the paths above it to arrive.
  barrier,
  lanes,  ///< At a `*.sync` warp instruction.
};

/// An entry of a warp's reconvergence stack. A call pushes one too.
struct StackEntry {
  /// Numbers for `barrier` besides those of the block's named ones.
  static constexpr std::uint32_t cluster_barrier = 16, warpgroup_barrier = 17;

  isa::CodePoint pc;
  std::optional<isa::CodePoint> reconvergence;  ///< None: its lanes go on until they return or exit.
  LaneMask mask = 0;
  std::uint32_t call_depth = 0;
  std::optional<isa::CodePoint> call;  ///< The call that entered this function.
  Waiting waiting = Waiting::no;
  std::uint32_t barrier = 0, arrived = 0, expected = 0;  ///< With Waiting::barrier, in threads.
  LaneMask missing_lanes = 0;                            ///< With Waiting::lanes.
};

struct WarpState {
  Dim3 block{0, 0, 0};
  std::uint32_t warp = 0;
  std::vector<StackEntry> stack;       ///< The running path is last.
  std::vector<isa::SourceLine> lines;  ///< Of each entry's pc.
};

struct Finding {
  FindingKind kind = FindingKind::race;
  Severity severity = Severity::error;
  Cause cause = Cause::no_barrier;
  std::string kernel;  ///< Its name in the PTX.
  std::uint64_t count = 1;
  std::vector<Site> sites;
  std::optional<MemoryPlace> place;
  std::uint64_t number = 0;
  std::string text;
  unsigned warp_size = 32;

  std::vector<WarpState> warps;  ///< Of a deadlock: the first stuck warps, of `stuck_warps` in all.
  std::uint64_t stuck_warps = 0;
  /// Of a deadlock: whether the stuck blocks finish from there under the other model; none if that was not settled.
  std::optional<bool> other_model_finishes;
  /// Numbers in decimal, as Cause says. Of an access whose 32-bit index has wrapped: its exact value, and the one used.
  std::vector<std::string> operands{};
};

/// Leaves one finding per kernel, kind and set of chains: the most telling, with the counts added up. Sorts them.
void merge_findings(std::vector<Finding>& findings);

}  // namespace warpsim::sim
