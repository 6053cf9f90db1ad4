#include "frontend/debugger/debugger.h"

#include "frontend/debugger/session.h"

namespace warpsim::debugger {

Debugger::Debugger(const Settings& settings) : workspace_(new Workspace{Console(settings), settings.more_launches}) {
  if (!settings.editor) return;
  workspace_->adapter = std::make_unique<Adapter>(*settings.editor);
  workspace_->console.divert([this](std::string_view text) { workspace_->adapter->say(text); });
}

Debugger::~Debugger() = default;

sim::LaunchResult Debugger::debug(const Target& target) { return Session(*workspace_, target).run(); }

void Debugger::stop_at_next_launch() { workspace_->is_continuing = false; }

bool Debugger::has_quit() const { return workspace_->has_quit; }

bool Debugger::script_failed() const { return workspace_->console.script_failed(); }

}  // namespace warpsim::debugger
