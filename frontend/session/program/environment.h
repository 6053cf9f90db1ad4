#pragma once

#include <string>

#include "frontend/support/process.h"

namespace warpsim::session {

/// The variables that put our libraries into a program and all that it starts, and tell them where warpsim listens.
support::Environment environment_of_program(const std::string& channel_address, const std::string& architecture);

}  // namespace warpsim::session
