#include "sim/decode/passes/idioms.h"

namespace warpsim::sim {

void mark_idioms(Program& program) {
  const std::map<isa::CodePoint, isa::Idiom> idioms = isa::find_idioms(*program.module, program.kernel);
  if (idioms.empty()) return;
  for (Segment& segment : program.segments) {
    for (Step& step : segment.steps) {
      const auto found = idioms.find(step.code);
      if (found != idioms.end() && step.kind == Step::Kind::memory) step.access.idiom = found->second;
    }
  }
}

}  // namespace warpsim::sim
