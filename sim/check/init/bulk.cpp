#include "sim/check/init/bulk.h"

#include <cstring>

namespace warpsim::sim {
namespace {

constexpr std::uint32_t unit_bytes = 16;

/// Calls `visit(result, thread)` for a warp's sums in some rows or columns of its part of a product.
template <class Visit>
void for_each_sum(const Step& step, unsigned warp, bool in_columns, unsigned first, unsigned count, Visit&& visit) {
  const unsigned per_register = step.instruction->mnemonic->matrix.n / 2 / step.results.size();
  for (unsigned index = 0; index < step.results.size() * per_register; ++index) {
    for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
      const unsigned line = in_columns ? index / 4 * 8 + lane % 4 * 2 + index % 2 : lane / 4 + index / 2 % 2 * 8;
      if (line - first < count) visit(step.results[index / per_register], warp * chunk_lanes + lane);
    }
  }
}

}  // namespace

std::optional<std::uint64_t> first_unwritten_unit(Definedness& memory, std::uint64_t offset, std::uint32_t bytes) {
  for (std::uint64_t at = offset; at < offset + bytes && !memory.complete(); at += unit_bytes) {
    const std::span unit(memory.bits() + at, std::min<std::uint64_t>(unit_bytes, offset + bytes - at));
    if (std::ranges::all_of(unit, [](std::byte bits) { return bits == std::byte{0}; })) return at;
  }
  return std::nullopt;
}

bool is_wholly_defined(Definedness& memory, std::uint64_t offset, std::uint32_t bytes) {
  if (memory.complete()) return true;
  const std::byte* const bits = memory.bits() + offset;
  std::uint64_t common = ~std::uint64_t{0};
  for (std::uint32_t at = 0; at < bytes; at += sizeof common) {
    std::uint64_t word = ~std::uint64_t{0};
    if (bytes - at >= sizeof word) {
      std::memcpy(&word, bits + at, sizeof word);
    } else {
      std::memcpy(&word, bits + at, bytes - at);
    }
    common &= word;
  }
  return ~common == 0;
}

void copy_definedness(const BulkAccess& access, Definedness* source, Definedness& target) {
  const bool reduces = access.step.access.action == Action::updates_atomically && source != nullptr;
  for (const Piece& piece : access.pieces) {
    if (source == nullptr || piece.from == Piece::filled || is_wholly_defined(*source, piece.from, piece.bytes)) {
      if (!reduces && !target.complete()) std::memset(target.bits() + piece.offset, 0xff, piece.bytes);
      continue;
    }
    std::byte* const to = target.bits_to_undefine() + piece.offset;
    const std::byte* const from = source->bits() + piece.from;
    for (std::uint32_t at = 0; at < piece.bytes; ++at) to[at] = reduces ? to[at] & from[at] : from[at];
  }
  if (access.region.space == isa::Space::shared) target.update_complete();
}

void propagate_product(const Block& block, RegisterTaints& taints, const Step& step, const ThreadSet& threads) {
  if (!taints.any_tainted(step.sources)) return taints.define(step.results, threads);
  const unsigned sums = step.results.size(), first_of_a = sums + ProductSources::a;
  threads.for_each([&](unsigned thread) {
    const bool adds = block.source(step, sums + ProductSources::adds, thread) != 0;
    for (unsigned index = 0; index < sums; ++index) {
      const Taint old = adds ? taints.of(step.sources[index], thread) : Taint{};
      taints.set(step.results[index], thread, old.bits != 0 ? Taint{~std::uint64_t{0}, old.origin, true} : old);
    }
  });
  for (unsigned index = first_of_a; index < step.sources.size() && step.sources.size() > first_of_a + 1; ++index) {
    threads.for_each([&](unsigned holder) {
      const Taint factor = taints.of(step.sources[index], holder);
      if (factor.bits == 0) return;
      const unsigned row = holder % chunk_lanes / 4 + (index - first_of_a) % 2 * 8;
      for_each_sum(step, holder / chunk_lanes, false, row, 1, [&](Value sum, unsigned thread) {
        taints.set(sum, thread, {~std::uint64_t{0}, factor.origin, true});
      });
    });
  }
}

void taint_sums(RegisterTaints& taints, const BulkAccess& access, const Piece& piece, std::uint32_t origin) {
  for_each_sum(access.step, access.thread / chunk_lanes, access.is_of_b, piece.first_line, piece.lines,
               [&](Value sum, unsigned thread) {
                 taints.set(sum, thread, {~std::uint64_t{0}, origin, true});
               });
}

}  // namespace warpsim::sim
