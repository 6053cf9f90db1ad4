#pragma once

#include <string_view>

#include "frontend/debugger/model/expression.h"
#include "frontend/debugger/model/scene.h"

namespace warpsim::debugger {

/// An expression that must hold for one lane. `thread 5`, `block == 1,2` and `lane 3 warp 1` are short forms.
class Condition {
 public:
  Condition() = default;
  /// An `if` before it is skipped. With `may_be_pending` its names may be those of a later launch. Throws CommandError.
  Condition(const Scene& scene, std::string_view text, bool may_be_pending);

  /// Those of `lanes` for which it holds. It does not where it has no value.
  sim::LaneMask holds_for(const Scene& scene, const sim::WarpEvent& event, sim::LaneMask lanes) const;

 private:
  std::optional<Expression> expression_;
};

}  // namespace warpsim::debugger
