#pragma once

#include <optional>
#include <string_view>

#include "sim/ir/step.h"

namespace warpsim::sim {

/// A function that the simulator supplies. Its sources and its one result are 64 bits wide.
struct Builtin {
  Handler handler;
  std::size_t argument_count;
  Step::Kind kind = Step::Kind::effect;
};

std::optional<Builtin> find_builtin(std::string_view name);

}  // namespace warpsim::sim
