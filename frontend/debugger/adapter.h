#pragma once

#include <memory>

#include "frontend/debugger/debugger.h"
#include "frontend/debugger/model/timeline.h"

namespace warpsim::debugger {

class Session;

/// Answers an editor's requests of the Debug Adapter Protocol while the launch is stopped. It moves by the console's
/// commands, so the two behave alike. What needs no launch is left to `warpsim dap`.
class Adapter {
 public:
  struct Stop {
    const Moment& moment;
    Timeline::Arrival arrival;
    const report::Diagnostic* finding;
  };

  explicit Adapter(EditorLink link);
  ~Adapter();

  /// Returns once the session has been told to move.
  void serve(Session& session, const Stop& stop);
  /// Shows text in the editor's console.
  void say(std::string_view text);

 private:
  class Server;

  std::unique_ptr<Server> server_;
};

}  // namespace warpsim::debugger
