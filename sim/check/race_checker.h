#pragma once

#include <memory>

#include "sim/check/footprint.h"
#include "sim/check/happens_before.h"
#include "sim/check/shadow.h"

namespace warpsim::sim {

/// What the race checkers of one launch share.
class RaceDetection {
 public:
  explicit RaceDetection(const LaunchContext& context) : layout(context), footprint(context) {}

  std::unique_ptr<Monitor> make_checker(Block& block);
  /// Made when first asked for.
  const Shadow& shadow_of(const Allocation& allocation);
  void drop_shadow(const Allocation& allocation);

  const StampLayout layout;
  const Footprint footprint;
  DeviceReleases releases;

 private:
  std::mutex mutex_;
  std::unordered_map<const Allocation*, Shadow> shadows_;
};

}  // namespace warpsim::sim
