#include "sim/exec/memory/atomics.h"

#include <atomic>

#include "sim/base/vector_target.h"
#include "sim/exec/memory/access.h"
#include "sim/exec/memory/atomic_math.h"

namespace warpsim::sim {
namespace {

bool is_contended(const Access& access, const Block& block) {
  return access.region.space == isa::Space::global && block.context.workers > 1;
}

/// `apply(cell, b, c, thread)` updates the cell and gives what it held.
template <class T, class Apply>
void update_lanes(const Access& access, Block& block, Apply&& apply) {
  const Step& step = access.step;
  std::byte* bytes = access.region.bytes + access.origin;
  for (const unsigned chunk : access.threads.chunks()) {
    const ChunkReader<T> b(step.in[AccessForm::first_data], block.registers(), chunk);
    const ChunkReader<T> c(step.in[step.sources.size() - 1], block.registers(), chunk);
    std::array<WordFor<T>, chunk_lanes> unused;
    WordFor<T>* results = step.results.empty() ? unused.data() : step.out[0].in<WordFor<T>>(block.registers(), chunk);
    const std::int32_t* offsets = access.offsets + chunk * chunk_lanes;
    for (const unsigned lane : SetBits{access.threads.masks[chunk]}) {
      results[lane] = apply(*reinterpret_cast<T*>(bytes + offsets[lane]), b[lane], c[lane], chunk * chunk_lanes + lane);
    }
  }
}

/// Neighbours that add to one word make one update between them, since each takes the line from the other CPUs.
template <class T>
void add_in_groups(const Access& access, Block& block) {
  for (const unsigned chunk : access.threads.chunks()) {
    const ChunkReader<T> b(access.step.in[AccessForm::first_data], block.registers(), chunk);
    const std::int32_t* offsets = access.offsets + chunk * chunk_lanes;
    T sum = 0;
    for (ChunkMask rest = access.threads.masks[chunk]; rest != 0;) {
      const unsigned lane = std::countr_zero(rest);
      rest &= rest - 1;
      sum += b[lane];
      if (sum == 0 || (rest != 0 && offsets[std::countr_zero(rest)] == offsets[lane])) continue;
      std::atomic_ref(*reinterpret_cast<T*>(access.bytes(chunk * chunk_lanes + lane))).fetch_add(std::exchange(sum, 0));
    }
  }
}

/// Adds to `bytes`, which no other CPU thread touches, and gives no results.
template <class T>
void add_alone(const Access& access, std::byte* registers, std::byte* bytes) {
  const auto terms = source_at(access.step.in[AccessForm::first_data], registers);
  const auto add_all = [&](auto term) {
    const auto add_chunk = [&](const ChunkMask* mask, const std::byte* words, const std::int32_t* offsets) {
      for_each_lane(*mask,
                    [&](std::size_t lane) { *reinterpret_cast<T*>(bytes + offsets[lane]) += term(words, lane); });
    };
    walk_chunks(access.threads.occupied, add_chunk, masks_of(access.threads), terms,
                Strided<const std::int32_t>{access.offsets, chunk_lanes});
  };
  if (terms.stride == 0)
    return add_all([common = ChunkReader<T>(terms.start)[0]](const std::byte*, std::size_t) { return common; });
  add_all([](const std::byte* words, std::size_t lane) { return ChunkReader<T>(words)[lane]; });
}

template <class T>
void add(const Access& access, Block& block) {
  const bool contended = is_contended(access, block);
  if (access.form().needs_result && contended) {
    return update_lanes<T>(access, block, [](T& cell, T b, T, unsigned) { return std::atomic_ref(cell).fetch_add(b); });
  }
  if (access.form().needs_result) {
    return update_lanes<T>(access, block, [](T& cell, T b, T, unsigned) { return std::exchange(cell, cell + b); });
  }
  const bool may_wait =
      contended && block.context.options.shortcuts && block.journals == 0 && PendingSums::may_hold(access);
  if (contended && !may_wait) return add_in_groups<T>(access, block);
  add_alone<T>(access, block.registers(),
               (may_wait ? block.pending_sums.of(access.region) : access.region.bytes) + access.origin);
}

template <class T>
void update(const Access& access, Block& block) {
  const AtomicUpdate next = atomic_update(*access.step.instruction, access.region.space);
  const bool contended = is_contended(access, block),
             compares = access.step.sources.size() > AccessForm::first_data + 1;
  update_lanes<T>(access, block, [&](T& cell, T b, T c, unsigned thread) {
    const std::atomic_ref shared_cell(cell);
    T old = shared_cell.load();
    if (contended) {
      // Writing nothing when nothing changes keeps the line shared among the CPUs that spin on it.
      for (T fresh = next(old, b, c); fresh != old && !shared_cell.compare_exchange_weak(old, fresh);)
        fresh = next(old, b, c);
    } else {
      cell = next(old, b, c);
    }
    if (compares && old != b) access.failed.insert(thread);
    return old;
  });
}

}  // namespace

void check_vector(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  threads.for_each([&](unsigned thread) {
    locate_checked(step, thread, block, step.access.space, address_in(step, registers, thread), step.access.bytes());
  });
}

bool adds_words(const isa::Instruction& instruction) {
  return instruction.has(Modifier::add) && !isa::is_float(instruction.type()) && isa::bits_of(instruction.type()) == 32;
}

Handler atomic_handler(const isa::Instruction& instruction) {
  const unsigned bits = isa::bits_of(instruction.type());
  if (adds_words(instruction)) return vector_code<access_memory<add<std::uint32_t>>>();
  if (bits == 16) return access_memory<update<std::uint16_t>>;
  return bits == 32 ? vector_code<access_memory<update<std::uint32_t>>>() : access_memory<update<std::uint64_t>>;
}

}  // namespace warpsim::sim
