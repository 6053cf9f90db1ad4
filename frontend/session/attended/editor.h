#pragma once

#include "frontend/debugger/debugger.h"

namespace warpsim::session {

/// The way to `warpsim dap` at this address; none if that is empty. It connects when it is first used.
std::optional<debugger::EditorLink> connect_to_editor(const std::string& address);

}  // namespace warpsim::session
