#pragma once

#include <memory>
#include "sim/block/block.h"

namespace warpsim::sim {

/// One check of one launch. It gives each resident block a monitor, and holds what those have in common.
class Checker {
 public:
  virtual ~Checker() = default;
  /// Workers may call it at the same time.
  virtual std::unique_ptr<Monitor> make_monitor(const Block& block, Findings& findings) = 0;
  /// The launch will probably fill this allocation. Adds the checker's own memory about it.
  virtual void warm(Allocation& /*allocation*/, PageWarming& /*pages*/) {}
};

/// A checker whose monitors have nothing in common.
template <class BlockMonitor>
class PerBlockChecker : public Checker {
 public:
  std::unique_ptr<Monitor> make_monitor(const Block& block, Findings& findings) override {
    return std::make_unique<BlockMonitor>(block, findings);
  }
};

/// What the monitors of one cluster have in common. It is made from the first block that asks.
template <class State>
class PerCluster {
 public:
  State& of(const Block& block) {
    const std::scoped_lock lock(mutex_);
    return states_.try_emplace(&block.cluster, block).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<const Cluster*, State> states_;
};

#define WARPSIM_CHECKER(name, is_default) std::unique_ptr<Checker> make_##name##_checker(const LaunchContext& context);
#include "sim/checks.def"

}  // namespace warpsim::sim
