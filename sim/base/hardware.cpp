#include "sim/hardware.h"

#include <fmt/format.h>

#include <algorithm>

#include "isa/error.h"

namespace warpsim::sim {
namespace {

std::vector<std::pair<std::string, Hardware>> known_gpus() {
  constexpr unsigned kib = 1024;
  constexpr std::uint64_t gib = std::uint64_t{1} << 30;
  return {{"sm_75", {"T4", 40, 16, 1024, 64 * kib, 0, 64 * kib, 16 * gib, 75}},
          {"sm_80", {"A100", 108, 32, 2048, 164 * kib, kib, 163 * kib, 80 * gib, 80}},
          {"sm_86", {"RTX 3090", 82, 16, 1536, 100 * kib, kib, 99 * kib, 24 * gib, 86}},
          {"sm_87", {"AGX Orin", 16, 16, 1536, 164 * kib, kib, 163 * kib, 64 * gib, 87}},
          {"sm_89", {"RTX 4090", 128, 24, 1536, 100 * kib, kib, 99 * kib, 24 * gib, 89}},
          {"sm_90", {.compute_capability = 90}},
          {"sm_90a", {.compute_capability = 90}}};
}

}  // namespace

std::vector<std::string> architectures() {
  std::vector<std::string> names;
  for (auto& [name, gpu] : known_gpus()) names.push_back(std::move(name));
  return names;
}

Hardware hardware_of(std::string_view architecture) {
  if (architecture.empty()) return {};
  for (const auto& [name, gpu] : known_gpus()) {
    if (name == architecture) return gpu;
  }
  throw isa::InputError(fmt::format("`{}` is not an architecture that warpsim knows", architecture),
                        fmt::format("they are {}", fmt::join(architectures(), ", ")));
}

unsigned Hardware::occupancy(std::uint64_t block_threads, std::uint64_t shared_bytes) const {
  const std::uint64_t whole_warps = std::max<std::uint64_t>((block_threads + 31) / 32, 1) * 32;
  const std::uint64_t shared_granules = (shared_bytes + reserved_shared_bytes_per_block + 127) / 128 * 128;
  return std::min({std::uint64_t{blocks_per_multiprocessor}, threads_per_multiprocessor / whole_warps,
                   shared_bytes_per_multiprocessor / shared_granules});
}

unsigned hardware::occupancy(std::uint64_t block_threads, std::uint64_t shared_bytes) {
  return Hardware().occupancy(block_threads, shared_bytes);
}

}  // namespace warpsim::sim
