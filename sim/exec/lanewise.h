#pragma once

#include <tuple>
#include <utility>

#include "sim/base/vector_target.h"
#include "sim/ir/chunk.h"

// Turns a scalar function into a handler. Its parameters are the sources in written order and its result the
// destination, or a std::tuple of them. A bool is a predicate. A parameter of type Mode, which must be the last,
// receives Binding::mode.
namespace warpsim::sim {

struct Mode {
  std::uint32_t bits;
};

template <>
class ChunkReader<Mode> {
 public:
  explicit ChunkReader(std::uint32_t bits) : mode_{bits} {}
  Mode operator[](unsigned /*lane*/) const { return mode_; }

 private:
  Mode mode_;
};

template <auto Function>
struct Lanewise;

template <class Result, class... Sources, Result (*Function)(Sources...)>
struct Lanewise<Function> {
  static void all_lanes(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
    const auto compute = [mode = operands.mode](ChunkMask mask, WordFor<Result>* out, auto*... bytes) {
      const auto in_lane = [&](unsigned lane) { return Function(reader<Sources>(bytes, mode)[lane]...); };
      if constexpr (std::is_same_v<Result, bool>) {
        write_predicate(*out, mask, lanes_where(in_lane));
      } else {
        write_lanes(out, mask, [&](unsigned lane) { return to_word(in_lane(lane)); });
      }
    };
    std::apply(
        [&](auto... in) {
          compute_chunks(threads, threads.occupied, operands.keep_idle_lanes, compute,
                         result_at<Result>(operands.out[0], registers), source_at(in, registers)...);
        },
        source_slots(operands));
  }

  static void active_lanes(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
    const auto compute = [&](unsigned chunk, auto... sources) {
      for (const unsigned lane : SetBits{threads.masks[chunk]})
        write(operands.out, registers, chunk, lane, Function(sources[lane]...));
    };
    std::apply(
        [&](auto... in) {
          for (const unsigned chunk : threads.chunks())
            compute(chunk, reader<Sources>(in.template in<std::byte>(registers, chunk), operands.mode)...);
        },
        source_slots(operands));
  }

 private:
  static std::array<Slot, sizeof...(Sources)> source_slots([[maybe_unused]] const Operands& operands) {
    [[maybe_unused]] std::size_t position = 0;
    return {(std::is_same_v<Sources, Mode> ? Slot{} : operands.in[position++])...};
  }

  template <class T>
  static ChunkReader<T> reader(const std::byte* chunk, std::uint32_t mode) {
    if constexpr (std::is_same_v<T, Mode>) {
      return ChunkReader<Mode>(mode);
    } else {
      return ChunkReader<T>(chunk);
    }
  }

  template <class T>
  static void write(const Slot* out, std::byte* registers, unsigned chunk, unsigned lane, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      write_predicate(*out->in<ChunkMask>(registers, chunk), lane_bits[lane], value ? whole_chunk : 0);
    } else if constexpr (std::is_arithmetic_v<T>) {
      out->in<WordFor<T>>(registers, chunk)[lane] = to_word(value);
    } else {
      std::apply([&](const auto&... parts) { (write(out++, registers, chunk, lane, parts), ...); }, value);
    }
  }
};

/// Vector code, for a cheap function with one result. Idle lanes compute too, so it must be defined for every input.
template <auto Function>
Binding vectorised(std::uint32_t mode = 0) {
  return {vector_code<&Lanewise<Function>::all_lanes>(), mode};
}

/// A loop over the active lanes, for what is rare or does not vectorise. It compiles much faster.
template <auto Function>
Binding lane_by_lane(std::uint32_t mode = 0) {
  return {&Lanewise<Function>::active_lanes, mode};
}

}  // namespace warpsim::sim
