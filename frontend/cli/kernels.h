#pragma once

#include "frontend/report/kernels.h"

namespace warpsim::cli {

using report::find_kernel;

}  // namespace warpsim::cli
