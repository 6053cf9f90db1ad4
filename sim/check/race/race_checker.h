#pragma once

#include <memory>

#include "sim/check/race/flags.h"
#include "sim/check/race/footprint.h"
#include "sim/check/race/shadow.h"

namespace warpsim::sim {

/// What the race checkers of one launch share.
class RaceDetection {
 public:
  explicit RaceDetection(const LaunchContext& context) : stamps(context), footprint(context), flags(context.program) {}

  std::unique_ptr<Monitor> make_checker(Block& block);
  /// Made when first asked for.
  const Shadow& shadow_of(const Allocation& allocation);
  void drop_shadow(const Allocation& allocation);

  Stamps stamps;
  const Footprint footprint;
  DeviceFlags flags;

 private:
  std::mutex mutex_;
  std::unordered_map<const Allocation*, Shadow> shadows_;
};

}  // namespace warpsim::sim
