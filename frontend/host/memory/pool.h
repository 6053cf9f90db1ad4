#pragma once

#include <algorithm>
#include <array>
#include <bitset>

#include "frontend/host/base/objects.h"
#include "frontend/request.h"
#include "sim/bits.h"

namespace warpsim::host {

/// A bit for each device.
using DeviceSet = std::bitset<most_devices>;

/// A pool of stream-ordered memory. Only its accounts are kept: each allocation gets addresses of its own, so that a
/// use after it is freed is found.
struct Pool {
  static constexpr const char* noun = "memory pool";
  static constexpr Error bad_handle = Error::invalid_value;
  /// An H100's pools grow in steps of this size.
  static constexpr std::uint64_t growth = std::uint64_t{32} << 20;

  struct Gauge {
    std::uint64_t current = 0, high = 0;

    void set(std::uint64_t bytes) { high = std::max(high, current = bytes); }
  };

  void take(std::uint64_t bytes) {
    used.set(used.current + bytes);
    reserved.set(std::max(reserved.current, sim::round_up(used.current, growth)));
  }
  void give_back(std::uint64_t bytes) { used.current -= bytes; }
  void trim_to(std::uint64_t bytes) {
    if (bytes < reserved.current) reserved.current = sim::round_up(std::max(bytes, used.current), growth);
  }

  int device = 0;
  DeviceSet peers{};             ///< The other devices that may reach its memory.
  std::uint64_t most_bytes = 0;  ///< 0: no limit of its own.
  Handle handle = nullptr;
  Gauge used{}, reserved{};
  std::uint64_t release_threshold = 0;
  std::array<int, 3> reuse_policies{1, 1, 1};
};

}  // namespace warpsim::host
