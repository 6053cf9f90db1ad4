#pragma once

#include <optional>
#include <string_view>

#include "sim/ir/step.h"

namespace warpsim::sim {

/// A function that the simulator supplies. Its sources and its results are 64 bits wide.
struct Builtin {
  Handler handler;
  std::size_t argument_count;  ///< In words of 64 bits: a `dim3` takes two.
  Step::Kind kind = Step::Kind::effect;
  /// With one, a second result of this type is stored where the first argument points.
  std::optional<isa::Type> output{};
};

std::optional<Builtin> find_builtin(std::string_view name);

}  // namespace warpsim::sim
