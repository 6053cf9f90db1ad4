#include "frontend/playground/engine/limits.h"

#include <fmt/core.h>

#include "frontend/data/elements.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::playground {
namespace {

/// Of a value such as `f32[32,32]:iota`, and 0 for any other. It is a double so that no product overflows.
double declared_bytes(std::string_view value) {
  const std::size_t open = value.find('['), close = value.find(']');
  const std::optional<isa::Type> type = data::element_type_named(support::trim(value.substr(0, open)));
  if (!type || open == std::string_view::npos || close < open) return 0;
  double bytes = isa::bytes_of(*type);
  for (const std::string_view text : support::split(value.substr(open + 1, close - open - 1), ',')) {
    std::uint64_t length = 0;
    support::read_number(text, length);
    bytes *= static_cast<double>(length);
  }
  return bytes;
}

double volume_of(sim::Dim3 shape) { return static_cast<double>(shape.x) * shape.y * shape.z; }

}  // namespace

void check_limits(const LaunchRequest& launch) {
  constexpr const char* help = "make it smaller, or run it with warpsim on Linux";
  if (volume_of(launch.grid) * volume_of(launch.block.value_or(sim::Launch{}.block)) > most_threads) {
    throw isa::InputError(
        fmt::format("in the playground a launch may have {} threads at most", support::grouped(most_threads)), help);
  }
  double bytes = 0;
  for (const Assignment& argument : launch.arguments) bytes += declared_bytes(argument.value);
  for (const Assignment& global : launch.globals) bytes += declared_bytes(global.value);
  if (bytes > most_buffer_bytes) {
    throw isa::InputError(
        fmt::format("in the playground a launch's buffers may have {} MiB at most", most_buffer_bytes >> 20), help);
  }
}

}  // namespace warpsim::playground
