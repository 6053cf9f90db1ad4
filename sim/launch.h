#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace warpsim::sim {

class LoadedModule;
class Observer;

using Address = std::uint64_t;
/// Bit n is lane n of a warp.
using LaneMask = std::uint64_t;

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  /// The coordinates of element `index` of this shape, with x running fastest.
  Dim3 coordinates(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }
  auto operator<=>(const Dim3&) const = default;
};

/// What is run.
struct Launch {
  LoadedModule* module = nullptr;
  std::uint32_t kernel = 0;  ///< Into Module::functions.
  Dim3 grid;
  Dim3 block{32};
  std::uint64_t dynamic_shared_bytes = 0;
  std::vector<std::vector<std::byte>> arguments;  ///< One per parameter, of its size.
  bool cooperative = false;                       ///< Provides the workspace of grid-wide synchronisation.
  bool is_shader = false;                         ///< A thread that exits in place of reaching a barrier is an error.
  bool may_request = false;                       ///< The caller will carry out LaunchResult::requests.
  std::vector<Address> out_of_reach{};            ///< The starts of allocations that belong to another GPU.
  bool wants_touches = false;                     ///< Fill LaunchResult::touches.
  /// Called, from any thread, whenever the kernel has read the same unchanged flag in the host's memory many times.
  std::function<void()> on_host_poll{};
  /// The blocks of one cluster. By default it is what the kernel asks for, or else a single block.
  std::optional<Dim3> cluster{};
};

/// The shape of its clusters, if the launch or its kernel names one.
std::optional<Dim3> cluster_of(const Launch& launch);

enum class Model : std::uint8_t { stack, independent };

/// A switch for each row of checks.def: `race`, `sync`, `init` and so on.
struct Checks {
#define WARPSIM_CHECKER(name, is_default) bool name = is_default;
#define WARPSIM_STRICTER(name, checker) bool name = false;
#define WARPSIM_PROGRAM_CHECK(name, is_default) bool name = is_default;
#include "sim/checks.def"
};

/// Shared with another thread or a signal handler while a launch runs.
struct Progress {
  std::atomic<std::uint64_t> finished_blocks = 0;  ///< Of the current launch; updated in batches.
  std::atomic<bool> interrupt = false;             ///< Set it to stop the launch.
  std::atomic<bool> waits_for_host = false;  ///< All threads spin, and some poll memory that only the host can change.
};

/// How it is run.
struct Options {
  Model model = Model::stack;
  unsigned warp_size = 32;
  unsigned threads = 0;  ///< 0: all cores.
  Checks checks;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> resident_blocks;  ///< Default: what an H100 holds.
  std::optional<std::uint64_t> max_steps;
  bool profile = false;  ///< Fill Stats::memory and Stats::instructions.
  /// With any, the launch runs on the calling thread alone, so that they see one repeatable order.
  std::vector<Observer*> observers;
  std::function<void(std::string_view)> print;  ///< Receives the kernel's printf, one call at a time.
  Progress* progress = nullptr;
  /// Without them it is the plain machine: slower, and with the same results and findings.
  bool shortcuts = true;
  /// `lockstep-race` is only a warning, also under Model::independent.
  bool tolerates_lockstep = false;
  /// How much a thread's recursive calls may take. Default: no more than their depth is limited.
  std::optional<std::uint64_t> stack_bytes{};
};

}  // namespace warpsim::sim
