#include "sim/exec/load_store.h"

#include <atomic>

#include "sim/exec/access.h"
#include "sim/exec/vector_target.h"

namespace warpsim::sim {
namespace {

constexpr unsigned half_chunk = chunk_lanes / 2;
/// With more active lanes than this, loading the idle ones too is faster than picking.
constexpr int few_lanes = 12;

template <class T>
const T& at(const std::byte* bytes, std::ptrdiff_t offset) {
  return *reinterpret_cast<const T*>(bytes + offset);
}

template <class T>
void load_element(const Access& access, const std::byte* bytes, Slot out, std::byte* registers, Shape shape) {
  const bool may_clobber = !access.step.keep_idle_lanes && access.idle_offsets_valid;
  for (const unsigned chunk : access.threads.chunks()) {
    const ChunkMask mask = access.threads.masks[chunk];
    const std::int32_t* offsets = access.offsets + chunk * chunk_lanes;
    auto* words = out.in<WordFor<T>>(registers, chunk);
    if (mask == whole_chunk && shape == Shape::consecutive) {
      for (unsigned first = 0; first < chunk_lanes; first += half_chunk) {
        const T* from = &at<T>(bytes, offsets[first]);
#pragma GCC ivdep
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < half_chunk; ++lane) words[first + lane] = to_word(from[lane]);
      }
    } else if (mask == whole_chunk && shape == Shape::same) {
      const WordFor<T> lower = to_word(at<T>(bytes, offsets[0])), upper = to_word(at<T>(bytes, offsets[half_chunk]));
      std::fill_n(words, half_chunk, lower);
      std::fill_n(words + half_chunk, half_chunk, upper);
    } else if (mask == whole_chunk || (may_clobber && std::popcount(mask) > few_lanes)) {
#pragma GCC unroll 32
      for (std::size_t lane = 0; lane < chunk_lanes; ++lane) words[lane] = to_word(at<T>(bytes, offsets[lane]));
    } else {
      for (const unsigned lane : SetBits{mask}) words[lane] = to_word(at<T>(bytes, offsets[lane]));
    }
  }
}

template <class T>
void store_element(const Access& access, std::byte* bytes, Slot in, std::byte* registers, Shape shape) {
  for (const unsigned chunk : access.threads.chunks()) {
    const ChunkMask mask = access.threads.masks[chunk];
    const std::int32_t* offsets = access.offsets + chunk * chunk_lanes;
    const auto* words = in.in<WordFor<T>>(registers, chunk);
    if (mask == whole_chunk && shape == Shape::consecutive) {
      for (unsigned first = 0; first < chunk_lanes; first += half_chunk) {
        T* to = reinterpret_cast<T*>(bytes + offsets[first]);
#pragma GCC ivdep
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < half_chunk; ++lane) to[lane] = static_cast<T>(words[first + lane]);
      }
    } else {
      for_each_lane(
          mask, [&](std::size_t lane) { *reinterpret_cast<T*>(bytes + offsets[lane]) = static_cast<T>(words[lane]); });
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

/// The lanes of a vector access are consecutive by whole vectors, which is no help for one element.
Shape shape_of_element(const Access& access) {
  return access.form().elements > 1 && access.shape == Shape::consecutive ? Shape::scattered : access.shape;
}

template <class T>
void load(const Access& access, Block& block) {
  const AccessForm& form = access.form();
  const bool is_strong = form.strength != AccessForm::Strength::plain;
  if (is_strong && form.elements > 1) {
    move_strong_vectors<T>(access, block);
  } else {
    for (unsigned n = 0; n < form.elements; ++n) {
      load_element<T>(access, access.region.bytes + access.origin + n * sizeof(T), access.step.out[n],
                      block.registers(), shape_of_element(access));
    }
  }
  if (is_strong) std::atomic_thread_fence(std::memory_order_acquire);
}

template <class T>
void store(const Access& access, Block& block) {
  const AccessForm& form = access.form();
  if (form.strength != AccessForm::Strength::plain) {
    std::atomic_thread_fence(std::memory_order_release);
    if (form.elements > 1) return move_strong_vectors<T>(access, block);
  }
  for (unsigned n = 0; n < form.elements; ++n) {
    store_element<T>(access, access.region.bytes + access.origin + n * sizeof(T),
                     access.step.in[AccessForm::first_data + n], block.registers(), shape_of_element(access));
  }
}

template <Transfer Move>
Handler handler() {
  return vector_code<access_memory<Move>>();
}

}  // namespace

Handler load_handler(const AccessForm& form) {
  switch (form.element_bytes) {
    case 1:
      return form.is_signed ? handler<load<std::int8_t>>() : handler<load<std::uint8_t>>();
    case 2:
      return form.is_signed ? handler<load<std::int16_t>>() : handler<load<std::uint16_t>>();
    case 4:
      return handler<load<std::uint32_t>>();
    default:
      return handler<load<std::uint64_t>>();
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
