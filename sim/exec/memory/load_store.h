#pragma once

#include "sim/ir/step.h"

namespace warpsim::sim {

Handler load_handler(const AccessForm& form);
Handler store_handler(const AccessForm& form);

}  // namespace warpsim::sim
