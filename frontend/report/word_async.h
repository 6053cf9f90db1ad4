#pragma once

#include "frontend/report/wording.h"

// Findings about bulk copies, the products of a warpgroup, and clusters. Each returns false for any other finding.
namespace warpsim::report {

bool word_async_race(Wording& w);
bool word_peer_access(Wording& w);

}  // namespace warpsim::report
