#include "frontend/report/diagnostic.h"

#include <algorithm>

#include "frontend/report/wording.h"

namespace warpsim::report {

Diagnostic describe(const sim::Finding& finding, const LaunchContext& context) {
  using Kind = sim::FindingKind;
  Wording wording(finding, context);
  switch (finding.kind) {
    case Kind::race:
    case Kind::lockstep_race:
      word_race(wording);
      break;
    case Kind::barrier_divergence:
      word_barrier_divergence(wording);
      break;
    case Kind::deadlock:
      word_deadlock(wording);
      break;
    case Kind::warp_sync:
      word_warp_sync(wording);
      break;
    case Kind::uninitialized:
      word_uninitialized(wording);
      break;
    case Kind::out_of_bounds:
    case Kind::misaligned:
      word_bad_address(wording);
      break;
    case Kind::trap:
      word_trap(wording);
      break;
    case Kind::step_limit:
      word_step_limit(wording);
      break;
    case Kind::stale_read:
      word_stale_read(wording);
      break;
    case Kind::undefined:
      word_undefined(wording);
      break;
  }
  return std::move(wording.diagnostic);
}

std::string element_name(const sim::MemoryPlace& place) {
  std::string name = variable_name(place.name);
  const std::int64_t width = std::max(place.element_bytes, 1U);
  const std::int64_t index = (place.offset < 0 ? place.offset - width + 1 : place.offset) / width;
  if (index == 0 && place.size == place.element_bytes) return name;
  return fmt::format("{}[{}]", name, index);
}

}  // namespace warpsim::report
