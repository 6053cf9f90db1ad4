#include "sim/exec/memory/load_store.h"

#include <atomic>

#include "sim/base/vector_target.h"
#include "sim/exec/memory/access.h"

namespace warpsim::sim {
namespace {

/// With more active lanes than this, loading the idle ones too is faster than picking.
constexpr int few_lanes = 6;

template <class T>
const T& at(const std::byte* bytes, std::ptrdiff_t offset) {
  return *reinterpret_cast<const T*>(bytes + offset);
}

Strided<const std::int32_t> offsets_of(const Access& access) { return {access.offsets, chunk_lanes}; }

/// Writes `value(lane)` to half of a chunk, where the low bits of `mask` say.
template <class T, class Value>
void write_half(T* to, ChunkMask mask, Value&& value) {
  if (mask == whole_chunk) {
#pragma GCC ivdep
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < half_chunk; ++lane) to[lane] = value(lane);
  } else {
#pragma GCC ivdep
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < half_chunk; ++lane)
      to[lane] ^= (to[lane] ^ value(lane)) & lane_fill<T>(mask, lane);
  }
}

/// Calls `visit(first_lane, mask)` for both halves of a chunk, as write_half wants them.
template <class Visit>
void for_each_half(ChunkMask mask, Visit&& visit) {
  visit(0, mask);
  visit(half_chunk, mask == whole_chunk ? mask : mask >> half_chunk);
}

template <class T>
void gather(const Access& access, std::uint32_t chunks, const std::byte* bytes, Strided<WordFor<T>> results) {
  const bool may_clobber = !access.step.keep_idle_lanes && access.idle_offsets_valid;
  const auto gather_chunk = [&](const ChunkMask* mask, WordFor<T>* words, const std::int32_t* offsets) {
    const bool takes_all = may_clobber && std::popcount(*mask) > few_lanes;
    for_each_lane(takes_all ? whole_chunk : *mask,
                  [&](std::size_t lane) { words[lane] = to_word(at<T>(bytes, offsets[lane])); });
  };
  walk_chunks(chunks, gather_chunk, masks_of(access.threads), results, offsets_of(access));
}

template <class T>
void scatter(const Access& access, std::uint32_t chunks, std::byte* bytes, Strided<const std::byte> data) {
  const auto scatter_chunk = [&](const ChunkMask* mask, const std::byte* words, const std::int32_t* offsets) {
    const ChunkReader<T> values(words);
    for_each_lane(*mask, [&](std::size_t lane) { *reinterpret_cast<T*>(bytes + offsets[lane]) = values[lane]; });
  };
  walk_chunks(chunks, scatter_chunk, masks_of(access.threads), data, offsets_of(access));
}

/// Element `n` of accesses that have `Elements`.
template <class T, unsigned Elements>
void load_element(const Access& access, unsigned n, std::byte* registers) {
  const ThreadSet& threads = access.threads;
  const std::byte* bytes = access.region.bytes + access.origin + n * sizeof(T);
  const auto results = result_at<T>(access.step.out[n], registers);
  const std::uint32_t shaped = access.shape != Shape::scattered ? threads.occupied & access.shaped : 0;
  const auto load_shaped = [&](auto stride) {
    const auto load_chunk = [&](ChunkMask mask, WordFor<T>* words, const std::int32_t* offsets) {
      for_each_half(mask, [&](unsigned first, ChunkMask half) {
        const T *from = &at<T>(bytes, offsets[first]), leading = *from;
        write_half(words + first, half,
                   [&](std::size_t lane) { return to_word(stride == 0 ? leading : from[lane * stride]); });
      });
    };
    compute_chunks(threads, shaped, access.step.keep_idle_lanes, load_chunk, results, offsets_of(access));
  };
  if (access.shape == Shape::consecutive) load_shaped(std::integral_constant<unsigned, Elements>{});
  if (access.shape == Shape::same) load_shaped(std::integral_constant<unsigned, 0>{});
  gather<T>(access, threads.occupied & ~shaped, bytes, results);
}

template <class T>
void store_one(const Access& access, std::byte* registers) {
  const ThreadSet& threads = access.threads;
  std::byte* bytes = access.region.bytes + access.origin;
  const auto data = source_at(access.step.in[AccessForm::first_data], registers);
  // Writing back what idle lanes' places hold is safe only where no other CPU thread may write.
  const std::uint32_t blendable = access.region.space == isa::Space::shared ? threads.occupied : threads.whole;
  const std::uint32_t shaped = access.shape == Shape::consecutive ? blendable & access.shaped : 0;
  const auto store_chunk = [&](ChunkMask mask, const std::int32_t* offsets, const std::byte* words) {
    const ChunkReader<T> values(words);
    for_each_half(mask, [&](unsigned first, ChunkMask half) {
      write_half(reinterpret_cast<T*>(bytes + offsets[first]), half,
                 [&](std::size_t lane) { return values[first + lane]; });
    });
  };
  if (shaped == 0) return scatter<T>(access, threads.occupied, bytes, data);
  if ((shaped & threads.whole) == threads.occupied) {
    return walk_chunks(
        shaped, [&](auto*... at) { store_chunk(whole_chunk, at...); }, offsets_of(access), data);
  }
  // In order, so that of stores that race the last thread's stays, as it does in a traced run.
  for (const unsigned chunk : threads.chunks()) {
    if ((shaped >> chunk & 1) != 0) {
      store_chunk(threads.masks[chunk], offsets_of(access)[chunk], data[chunk]);
    } else {
      scatter<T>(access, 1U << chunk, bytes, data);
    }
  }
}

/// A volatile or atomic vector must not tear: libraries keep a flag and its value in one.
void copy_at_once(std::byte* to, const std::byte* from, unsigned bytes) {
  using Sixteen = std::uint64_t __attribute__((vector_size(16)));
  const auto copy = [&]<class T>(T) {
    *reinterpret_cast<volatile T*>(to) = *reinterpret_cast<const volatile T*>(from);
  };
  if (bytes == 2) copy(std::uint16_t{});
  if (bytes == 4) copy(std::uint32_t{});
  if (bytes == 8) copy(std::uint64_t{});
  if (bytes == 16) copy(Sixteen{});
  if (bytes > 16) std::memcpy(to, from, bytes);
}

template <class T>
[[gnu::noinline]] void move_strong_vectors(const Access& access, Block& block) {
  const AccessForm& form = access.form();
  access.threads.for_each([&](unsigned thread) {
    alignas(16) std::array<T, 64 / sizeof(T)> elements{};
    auto* held = reinterpret_cast<std::byte*>(elements.data());
    if (form.writes()) {
      for (unsigned n = 0; n < form.elements; ++n)
        elements[n] = block.source(access.step, AccessForm::first_data + n, thread);
      copy_at_once(access.bytes(thread), held, form.bytes());
    } else {
      copy_at_once(held, access.bytes(thread), form.bytes());
      for (unsigned n = 0; n < form.elements; ++n) block.set_result(access.step, n, thread, to_word(elements[n]));
    }
  });
}

/// A load of a size that is worth code of its own.
template <class T, unsigned Elements>
void load(const Access& access, Block& block) {
#pragma GCC unroll 1
  for (unsigned n = 0; n < Elements; ++n) load_element<T, Elements>(access, n, block.registers());
  if (access.form().strength != AccessForm::Strength::plain) std::atomic_thread_fence(std::memory_order_acquire);
}

template <class T>
void load_vector(const Access& access, Block& block) {
  const AccessForm& form = access.form();
  const bool is_strong = form.strength != AccessForm::Strength::plain;
  if (is_strong) {
    move_strong_vectors<T>(access, block);
  } else {
    for (unsigned n = 0; n < form.elements; ++n) {
      gather<T>(access, access.threads.occupied, access.region.bytes + access.origin + n * sizeof(T),
                result_at<T>(access.step.out[n], block.registers()));
    }
  }
  if (is_strong) std::atomic_thread_fence(std::memory_order_acquire);
}

/// Vectors of words that lie one after another, as those of a `float4` array. Gives false for any other store.
template <unsigned Elements>
bool store_consecutive_vectors(const Access& access, std::byte* registers) {
  const ThreadSet& threads = access.threads;
  if (access.form().elements != Elements || access.shape != Shape::consecutive ||
      (threads.whole & access.shaped) != threads.occupied)
    return false;
  for (const unsigned chunk : threads.chunks()) {
    std::array<const std::uint32_t*, Elements> sources;
    for (unsigned n = 0; n < Elements; ++n)
      sources[n] = access.step.in[AccessForm::first_data + n].in<std::uint32_t>(registers, chunk);
    for (const unsigned first : {0U, half_chunk}) {
      auto* const words = reinterpret_cast<std::uint32_t*>(access.bytes(chunk * chunk_lanes + first));
#pragma GCC ivdep
      for (std::size_t lane = 0; lane < half_chunk; ++lane) {
        for (unsigned n = 0; n < Elements; ++n) words[lane * Elements + n] = sources[n][first + lane];
      }
    }
  }
  return true;
}

template <class T>
void store(const Access& access, Block& block) {
  const AccessForm& form = access.form();
  const bool is_strong = form.strength != AccessForm::Strength::plain;
  if (is_strong) std::atomic_thread_fence(std::memory_order_release);
  if (form.elements == 1) return store_one<T>(access, block.registers());
  if (is_strong) return move_strong_vectors<T>(access, block);
  if (sizeof(T) == 4 && (store_consecutive_vectors<4>(access, block.registers()) ||
                         store_consecutive_vectors<2>(access, block.registers())))
    return;
  for (unsigned n = 0; n < form.elements; ++n) {
    scatter<T>(access, access.threads.occupied, access.region.bytes + access.origin + n * sizeof(T),
               source_at(access.step.in[AccessForm::first_data + n], block.registers()));
  }
}

template <Transfer Move>
Handler handler() {
  return vector_code<access_memory<Move>>();
}

template <class T>
Handler load_handler_of(const AccessForm& form) {
  if (form.elements == 1) return handler<load<T, 1>>();
  if (form.strength != AccessForm::Strength::plain) return handler<load_vector<T>>();
  if constexpr (sizeof(T) >= 4) {
    if (form.elements == 2) return handler<load<T, 2>>();
  }
  if constexpr (sizeof(T) == 4) {
    if (form.elements == 4) return handler<load<T, 4>>();
  }
  return handler<load_vector<T>>();
}

}  // namespace

Handler load_handler(const AccessForm& form) {
  switch (form.element_bytes) {
    case 1:
      return form.is_signed ? load_handler_of<std::int8_t>(form) : load_handler_of<std::uint8_t>(form);
    case 2:
      return form.is_signed ? load_handler_of<std::int16_t>(form) : load_handler_of<std::uint16_t>(form);
    case 4:
      return load_handler_of<std::uint32_t>(form);
    default:
      return load_handler_of<std::uint64_t>(form);
  }
}

Handler store_handler(const AccessForm& form) {
  switch (form.element_bytes) {
    case 1:
      return handler<store<std::uint8_t>>();
    case 2:
      return handler<store<std::uint16_t>>();
    case 4:
      return handler<store<std::uint32_t>>();
    default:
      return handler<store<std::uint64_t>>();
  }
}

}  // namespace warpsim::sim
