// Two runs may order their threads in any way, and neither fits in memory. So three passes narrow the search by
// hashes: to a block, to a chunk of each thread's values, and to the value.

#include "frontend/trace/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/wording.h"
#include "sim/hardware.h"

namespace warpsim::trace {
namespace {

constexpr std::uint64_t chunk_values = 512;
constexpr std::uint32_t branch_result = std::numeric_limits<std::uint32_t>::max();

/// One thing that a thread computed.
struct Value {
  Pc pc = 0;
  std::uint32_t result = 0;  ///< Into CodeLine::results, or branch_result.
  std::uint64_t bits = 0;
  std::uint64_t time = 0;

  bool operator==(const Value& other) const { return pc == other.pc && result == other.result && bits == other.bits; }
};

void mix(std::uint64_t& hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  hash ^= hash >> 29;
}

void mix(std::uint64_t& hash, const Value& value) {
  mix(hash, (std::uint64_t{value.pc} << 32 | value.result) + 1);
  mix(hash, value.bits);
}

/// Calls `visit(thread, value)`.
template <class Visit>
void for_each_value(const Event& event, const Launch& launch, Visit&& visit) {
  if (!event.is_instruction()) return;
  const unsigned first_thread = event.warp * launch.warp_size;
  for (const unsigned lane : lanes_of(launch.program->code[event.pc].is_branch ? event.active : 0)) {
    visit(first_thread + lane, Value{event.pc, branch_result, has_lane(event.executed, lane), event.time});
  }
  for (std::uint32_t result = 0; result < event.values.size(); ++result) {
    for (const unsigned lane : lanes_of(event.executed)) {
      visit(first_thread + lane, Value{event.pc, result, event.values[result][lane], event.time});
    }
  }
}

struct BlockDigest {
  std::uint64_t launch = 0, block = 0, hash = 0;
  auto operator<=>(const BlockDigest&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer
};

struct Digest {
  std::map<std::uint64_t, Launch> launches;
  std::vector<BlockDigest> blocks;  ///< In the order in which they started.
  std::uint64_t values = 0;
  bool truncated = false;
};

Digest digest_of(const Selection& selection) {
  struct Running {
    std::size_t digest = 0;
    std::vector<std::uint64_t> threads;
  };
  Digest digest;
  std::map<std::uint64_t, Running> running;
  const auto close = [&](const Running& block) {
    for (std::size_t thread = 0; thread < block.threads.size(); ++thread) {
      if (block.threads[thread] != 0) mix(digest.blocks[block.digest].hash, block.threads[thread] + thread);
    }
  };
  const auto close_all = [&] {
    for (const auto& [index, block] : std::exchange(running, {})) close(block);
  };
  digest.truncated = for_each_event(selection, [&](const Event& event, const Reader& reader) {
    const Launch& launch = reader.launch();
    if (event.kind == Kind::launch) {
      close_all();
      digest.launches[reader.launch_number()] = launch;
    } else if (event.kind == Kind::block) {
      running[event.block] = {digest.blocks.size(),
                              std::vector<std::uint64_t>(launch.warps_per_block() * launch.warp_size)};
      digest.blocks.push_back({reader.launch_number(), event.block});
    } else if (event.kind == Kind::block_end) {
      close(running.extract(event.block).mapped());
    } else if (event.is_instruction()) {
      std::vector<std::uint64_t>& threads = running.at(event.block).threads;
      for_each_value(event, launch, [&](unsigned thread, const Value& value) {
        mix(threads[thread], value);
        ++digest.values;
      });
    }
  });
  close_all();
  return digest;
}

void require_alike(const Digest& ours, const Digest& theirs) {
  for (const auto& [number, launch] : ours.launches) {
    const auto other = theirs.launches.find(number);
    if (other == theirs.launches.end()) continue;
    const auto same_shape = [](const CodeLine& a, const CodeLine& b) { return a.results.size() == b.results.size(); };
    if (launch.grid != other->second.grid || launch.block != other->second.block ||
        !std::ranges::equal(launch.program->code, other->second.program->code, same_shape)) {
      throw isa::InputError(
          fmt::format("launch {} of the two traces has different code or another grid or block size", number),
          "--diff compares one kernel under different inputs, models, seeds or warp sizes");
    }
  }
}

std::optional<BlockDigest> first_missing(const std::vector<BlockDigest>& ours, std::vector<BlockDigest> theirs) {
  std::ranges::sort(theirs);
  const auto missing =
      std::ranges::find_if(ours, [&](const BlockDigest& block) { return !std::ranges::binary_search(theirs, block); });
  return missing == ours.end() ? std::nullopt : std::optional(*missing);
}

/// Calls `visit(thread, position among the thread's values, value)`.
template <class Visit>
void for_each_value_in(const Selection& selection, const BlockDigest& block, Visit&& visit) {
  std::vector<std::uint64_t> counts(sim::hardware::threads_per_block);
  for_each_event(selection, [&](const Event& event, const Reader& reader) {
    if (reader.launch_number() != block.launch || event.block != block.block) return;
    for_each_value(event, reader.launch(),
                   [&](unsigned thread, const Value& value) { visit(thread, counts[thread]++, value); });
  });
}

template <class Item>
using ByThread = std::vector<std::vector<Item>>;

ByThread<std::uint64_t> chunk_hashes(const Selection& selection, const BlockDigest& block) {
  ByThread<std::uint64_t> hashes(sim::hardware::threads_per_block);
  for_each_value_in(selection, block, [&](unsigned thread, std::uint64_t position, const Value& value) {
    if (position % chunk_values == 0) hashes[thread].push_back(0);
    mix(hashes[thread].back(), value);
  });
  return hashes;
}

ByThread<Value> values_of(const Selection& selection, const BlockDigest& block,
                          const std::vector<std::uint64_t>& chunk_by_thread) {
  ByThread<Value> values(chunk_by_thread.size());
  for_each_value_in(selection, block, [&](unsigned thread, std::uint64_t position, const Value& value) {
    if (position / chunk_values == chunk_by_thread[thread]) values[thread].push_back(value);
  });
  return values;
}

struct Difference {
  unsigned thread = 0;
  std::optional<Value> ours, theirs;  ///< None: the thread's record ends before.

  auto order() const { return std::tuple(!ours, ours ? ours->time : theirs->time, thread); }
};

std::vector<Difference> differences_in(const Selection& ours, const Selection& theirs, const BlockDigest& block) {
  const auto our_hashes = chunk_hashes(ours, block), their_hashes = chunk_hashes(theirs, block);
  std::vector<std::uint64_t> chunks(our_hashes.size());
  for (unsigned thread = 0; thread < chunks.size(); ++thread) {
    chunks[thread] = std::ranges::mismatch(our_hashes[thread], their_hashes[thread]).in1 - our_hashes[thread].begin();
  }
  const auto our_values = values_of(ours, block, chunks), their_values = values_of(theirs, block, chunks);
  std::vector<Difference> differences;
  for (unsigned thread = 0; thread < chunks.size(); ++thread) {
    const auto [our_value, their_value] = std::ranges::mismatch(our_values[thread], their_values[thread]);
    Difference difference{thread};
    if (our_value != our_values[thread].end()) difference.ours = *our_value;
    if (their_value != their_values[thread].end()) difference.theirs = *their_value;
    if (difference.ours || difference.theirs) differences.push_back(difference);
  }
  return differences;
}

std::string describe_side(const std::string& path, const Program& program, const std::optional<Value>& value) {
  if (!value) return fmt::format("  {}: nothing more is recorded for this thread\n", path);
  const CodeLine& code = program.code[value->pc];
  std::string what = value->bits != 0 ? "the branch is taken" : "the branch is not taken";
  if (value->result != branch_result) {
    const Result& result = code.results[value->result];
    what = fmt::format("{} ({:#x})", describe_result(result, format_value(value->bits, result.type)), value->bits);
  }
  return fmt::format("  {}: {}, at time {} in `{}`\n", path, what, value->time, code.text);
}

}  // namespace

Comparison compare(const Selection& selection, const std::string& other_path) {
  Selection other = selection;
  other.path = other_path;
  const Digest ours = digest_of(selection), theirs = digest_of(other);
  require_alike(ours, theirs);
  Comparison comparison{.truncated = ours.truncated || theirs.truncated};
  std::optional<BlockDigest> block = first_missing(ours.blocks, theirs.blocks);
  if (!block) block = first_missing(theirs.blocks, ours.blocks);
  comparison.differs = block.has_value();
  if (!block) {
    comparison.text = fmt::format("No difference in {}.\n", support::counted(ours.values, "value"));
    return comparison;
  }
  const bool both_have_launch = ours.launches.contains(block->launch) && theirs.launches.contains(block->launch);
  const auto differences = both_have_launch ? differences_in(selection, other, *block) : std::vector<Difference>{};
  if (differences.empty()) {
    comparison.text = fmt::format("Only one of the traces has block {} of launch {}.\n", block->block, block->launch);
    return comparison;
  }
  const Difference first = std::ranges::min(differences, {}, &Difference::order);
  const Launch& launch = ours.launches.at(block->launch);
  const Pc pc = first.ours ? first.ours->pc : first.theirs->pc;
  comparison.text = support::terminal_safe_lines(
      fmt::format("First difference: launch {}, kernel {}, {}\n  {}  {}\n{}{}In this block the runs differ for {}.\n",
                  block->launch, launch.kernel, describe_thread(launch, block->block, first.thread),
                  describe_line(*launch.program, pc), SourceText(*launch.program).at(pc),
                  describe_side(selection.path, *launch.program, first.ours),
                  describe_side(other_path, *theirs.launches.at(block->launch).program, first.theirs),
                  support::counted(differences.size(), "thread")));
  return comparison;
}

}  // namespace warpsim::trace
