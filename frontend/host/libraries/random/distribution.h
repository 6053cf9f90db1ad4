#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpsim::libraries::random {

/// What one call asks for.
struct Distribution {
  enum class Kind : std::uint8_t { bits, uniform, normal, log_normal, poisson };

  Kind kind;
  std::size_t element_bytes;
  double mean = 0, deviation = 1;

  bool is_wide() const { return element_bytes == 8; }
  bool is_gaussian() const { return kind == Kind::normal || kind == Kind::log_normal; }
};

/// Turns variates of the standard forms into the bytes of a call's output.
class Output {
 public:
  Output(const Distribution& wanted, std::size_t count);

  void add_bits(std::uint64_t bits);
  /// 32 bits as a number, a standard normal variate for the Gaussian kinds, or else a uniform one in (0, 1].
  void add(double variate);
  bool is_full() const { return used_ == bytes.size(); }

  const Distribution distribution;
  std::vector<std::byte> bytes;

 private:
  template <class T>
  void append(T value);
  void append_real(double value);

  std::size_t used_ = 0;
  /// Of Poisson's: the cumulative probabilities of the values from `least_` on.
  std::vector<double> cumulative_;
  std::uint32_t least_ = 0;
};

/// In (0, 1], as cuRAND makes them.
inline float uniform_of(std::uint32_t bits) { return static_cast<float>(bits) * 0x1p-32F + 0x1p-33F; }
inline double uniform_of_53(std::uint64_t bits) { return static_cast<double>(bits) * 0x1p-53 + 0x1p-54; }

}  // namespace warpsim::libraries::random
