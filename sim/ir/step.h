#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>

#include "isa/analysis/idioms.h"
#include "isa/module.h"
#include "sim/finding.h"
#include "sim/ir/handler.h"

namespace warpsim::sim {

/// A register, a temporary or a constant: an index into Program::values.
using Value = std::uint32_t;
constexpr Value no_value = ~Value{0};
using Values = boost::container::small_vector<Value, 4>;

enum class Width : std::uint8_t { bit, word, double_word };

using isa::Flow;

/// The shape of a memory step. Its sources are the address, a base and then the data.
/// The address is 64 bits, or a 32-bit index that is extended, shifted and added to the base, which all threads share.
struct AccessForm {
  enum class Strength : std::uint8_t { plain, is_volatile, atomic };
  enum class Role : std::uint8_t {
    data,
    async_store,   ///< st.async or red.async. Its last source is the mbarrier that tells of its end.
    async_source,  ///< The read of a cp.async.
    async_copy,    ///< Its write.
    bulk,          ///< One side of a bulk or tensor copy. This and the next make a BulkAccess.
    product,       ///< The reads of a wgmma.
    // The rest are on an mbarrier object.
    barrier_setup,
    barrier_arrive,
    barrier_track,     ///< The barrier's phase is to wait for the thread's copies so far.
    barrier_expect,    ///< The phase is to wait for more bytes.
    barrier_complete,  ///< Some of them have come.
    barrier_test,
  };

  /// Whether the step's pattern is known to fit its addresses.
  enum class Fit : std::uint8_t {
    unknown,
    reused,  ///< An earlier step of the segment has fitted it.
    fixed,   ///< The addresses differ from block to block by a constant at most, so it is made once.
  };

  static constexpr unsigned first_data = 2;
  /// Where a step of Role::bulk has the address, or the tensor map, of each side.
  static constexpr unsigned bulk_target = 0, bulk_source = 1;

  isa::Space space = isa::Space::generic;
  Action action = Action::executes;
  std::uint8_t element_bytes = 0, elements = 1;
  bool is_signed = false;
  Strength strength = Strength::plain;
  Role role = Role::data;
  bool releases = false, acquires = false;
  isa::Scope scope = isa::Scope::device;
  bool is_read_only = false;      ///< It goes through the cache that writes do not reach.
  bool is_texel = false;          ///< Of a texture fetch, whose sources are an object and coordinates and no address.
  std::uint8_t first_result = 0;  ///< Of a texel: which of the fetch's four channels its first element goes into.
  bool exchanges = false;         ///< An atomic that stores its operand, whatever was there.
  bool adds_words = false;        ///< An atomic addition of 32-bit integers.
  isa::Idiom idiom;
  bool wide_address = false, signed_index = false;
  std::uint8_t index_shift = 0;
  bool struct_piece = false;  ///< One of several stores that copy one object.
  bool needs_result = true;
  Fit fit = Fit::unknown;
  std::uint32_t pattern = 0;  ///< Which of the block's AddressPattern it uses.
  std::int64_t offset = 0;

  unsigned bytes() const { return unsigned{element_bytes} * elements; }
  bool has_block_scope() const { return scope == isa::Scope::block; }
  bool writes() const { return action != Action::reads; }
  bool is_on_barrier() const { return role >= Role::barrier_setup; }
};

/// Where a step of Role::product has its sources, counted from the end of its accumulators, which come first.
struct ProductSources {
  /// `adds` says whether the accumulators count. A is one descriptor or four registers.
  static constexpr unsigned adds = 0, b = 1, metadata = 2, a = 3;
};

/// The Operands::mode of a barrier.
struct BarrierForm {
  enum class Reduction : std::uint8_t { none, count, all, any };
  enum class Level : std::uint8_t { block, warpgroup, cluster };
  /// Where the step has its sources.
  static constexpr unsigned id_source = 0, count_source = 1, vote_source = 2;

  bool waits = true;
  bool aligned = true;
  Reduction reduction = Reduction::none;
  Level level = Level::block;
};

/// One call of a handler. An instruction becomes any number of steps, usually one.
struct Step : Operands {  // NOLINT(bugprone-exception-escape): moving Values allocates nothing.
  enum class Kind : std::uint8_t {
    copy,
    compute,   ///< Lane by lane and without effect, so it may be moved or dropped.
    exchange,  ///< Its results depend on other lanes, or on the time.
    memory,
    effect,
  };

  Handler handler = nullptr;
  Value guard = no_value;
  Slot guard_slot;
  ChunkMask guard_flip = 0;  ///< All ones for `@!p`.
  AccessForm access;

  Kind kind = Kind::effect;
  Flow flow = Flow::mix;
  std::uint8_t data_sources = 0;
  bool is_main = false;  ///< It is the instruction itself, and no conversion or transfer around it.
  Values results, sources;

  isa::CodePoint code;
  const isa::Instruction* instruction = nullptr;
  std::uint32_t site = 0;  ///< Into Program::sites, if a finding may cite it.

  bool is_pure() const { return kind <= Kind::compute; }
};

}  // namespace warpsim::sim
