#include "sim/block/findings.h"

#include "sim/observer.h"

namespace warpsim::sim {

void Findings::announce(const Finding& news) const {
  if (context_.is_trial) return;
  for (Observer* observer : context_.options.observers) observer->on_finding(news);
}

void Findings::move_to(std::vector<Finding>& all) {
  for (auto& [key, finding] : by_key_) all.push_back(std::move(finding));
  by_key_.clear();
}

}  // namespace warpsim::sim
