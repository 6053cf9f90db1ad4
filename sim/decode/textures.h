#pragma once

#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// tex and tld4
void lower_texture_fetch(StepBuilder& builder);
/// suld, sust and sured
void lower_surface_access(StepBuilder& builder);
/// txq and suq
void lower_texture_query(StepBuilder& builder);

}  // namespace warpsim::sim
