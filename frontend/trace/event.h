#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "frontend/trace/pipeline.h"
#include "frontend/trace/program.h"
#include "sim/finding.h"

/// What a trace holds. docs/traces.md describes how it is spelt.
namespace warpsim::trace {

constexpr std::string_view format_name = "warpsim-trace";
constexpr unsigned format_version = 1;

constexpr unsigned most_lanes = 64;
/// By lane.
using LaneBits = std::array<std::uint64_t, most_lanes>;

struct Launch {
  std::shared_ptr<const Program> program;
  std::string kernel;
  sim::Dim3 grid, block;
  unsigned warp_size = 32;
  sim::Model model = sim::Model::stack;
  bool filtered = false;  ///< Some events were left out when it was recorded.

  unsigned warps_per_block() const { return (block.volume() + warp_size - 1) / warp_size; }
};

/// What some lanes of one instruction did to one variable or buffer.
struct Access {
  sim::Action action = sim::Action::reads;
  isa::Space space = isa::Space::global;
  std::string name;
  sim::Address base = 0;
  std::uint32_t element_bytes = 1, bytes = 1;
  sim::LaneMask lanes = 0;
  std::uint32_t part = 0;          ///< Of an instruction that goes to memory several times, such as `wmma.load`.
  LaneBits offsets;                ///< From `base`; only those of `lanes` are set.
  const Layout* layout = nullptr;  ///< The program's, if it has one of this name.
};

struct StackEntry {
  Pc pc = 0;
  std::optional<Pc> reconvergence;
  sim::LaneMask mask = 0;
  std::uint32_t call_depth = 0;
  sim::Waiting waiting = sim::Waiting::no;
  std::uint32_t barrier = 0;  ///< With Waiting::barrier.

  bool operator==(const StackEntry&) const = default;
};

struct Site {
  std::uint64_t block = 0;
  std::uint32_t warp = 0, lane = 0;
  Pc pc = 0;

  bool operator==(const Site&) const = default;
};

struct Finding {
  report::Diagnostic diagnostic;
  std::vector<Site> sites;  ///< One per label of the diagnostic.
  std::string name;         ///< Of the variable or buffer in question, as in Access; empty if there is none.
  std::int64_t offset = 0;
  bool is_suppressed = false;
};

enum class Kind : std::uint8_t {
  launch,
  launch_end,
  block,
  block_end,
  step,    ///< An instruction ran.
  result,  ///< The values of an earlier step, which had to wait for them.
  fault,   ///< An instruction stopped the launch instead of running.
  push,
  pop,
  update,
  barrier,
  finding,
};

/// One line of a trace. Each group of fields names the kinds that set it.
struct Event {
  Kind kind = Kind::step;
  std::uint64_t block = 0;  ///< Counted with x fastest. All but launch, launch_end and finding.
  std::uint32_t warp = 0;

  // step, result, fault
  std::uint64_t time = 0;  ///< How many instructions the launch had issued before.
  Pc pc = 0;
  std::uint32_t depth = 0;  ///< Of the stack. Of push, pop and update: the entry's place, from 1.
  sim::LaneMask active = 0, executed = 0;
  std::vector<LaneBits> values;  ///< Empty, or by CodeLine::results; only the executed lanes are set.
  std::vector<Access> accesses;
  std::optional<Pipeline> pipeline;  ///< The block's after this step, if the warp last saw another.

  StackEntry entry;  ///< push, pop, update

  // barrier
  std::uint32_t barrier = 0;
  std::vector<sim::LaneMask> released;  ///< By warp.

  std::vector<Finding> findings;  ///< One of a finding; all of a launch_end, merged and counted.
  std::string outcome;            ///< launch_end: `finished`, `stopped` or `interrupted`.

  bool is_instruction() const { return kind == Kind::step || kind == Kind::result || kind == Kind::fault; }
  bool is_stack_change() const { return kind == Kind::push || kind == Kind::pop || kind == Kind::update; }
};

// The format's words, in the order of their enumerations.
inline constexpr std::array<std::string_view, 12> kind_names{"launch", "launch_end", "block",   "block_end",
                                                             "step",   "result",     "fault",   "push",
                                                             "pop",    "update",     "barrier", "finding"};
inline constexpr std::array<std::string_view, 4> action_names{"execute", "read", "write", "atomic"};
inline constexpr std::array<std::string_view, 6> space_names{"generic", "global", "shared", "local", "const", "param"};
inline constexpr std::array<std::string_view, 4> waiting_names{"no", "reconvergence", "barrier", "lanes"};
inline constexpr std::array<std::string_view, 2> model_names{"stack", "independent"};

template <std::size_t count, class Enum>
std::string_view word_for(const std::array<std::string_view, count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

}  // namespace warpsim::trace
