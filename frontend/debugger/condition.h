#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/debugger/scene.h"

namespace warpsim::debugger {

/// Comparisons that must all hold for one lane: `thread == 5`, `lane 3 warp 1`, `%r1 > 0 && threadIdx.x < 4`.
class Condition {
 public:
  Condition() = default;
  /// An `if` before it is skipped. Throws CommandError.
  explicit Condition(std::string_view text);

  /// Those of `lanes` for which it holds.
  sim::LaneMask holds_for(const Scene& scene, const sim::WarpEvent& event, sim::LaneMask lanes) const;
  /// The subjects that can only be registers.
  std::vector<std::string> register_names() const;

 private:
  struct Comparison {
    std::string subject, relation = "==";
    long double number = 0;
    std::optional<sim::Dim3> index;  ///< In place of `number`, for a thread or block.
  };

  std::vector<Comparison> comparisons_;
};

}  // namespace warpsim::debugger
