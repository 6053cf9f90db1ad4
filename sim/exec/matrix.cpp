#include "sim/exec/matrix.h"

namespace warpsim::sim {

void lower_matrix(StepBuilder& builder) {
  builder.refuse("`" + builder.instruction().mnemonic->name + "` is not supported");
}

}  // namespace warpsim::sim
