#include "frontend/session/core/exit_status.h"

#include "frontend/support/errors.h"

namespace warpsim::session {

int exit_status(const report::Report& report, const Ending& ending) {
  if (ending.failure != 0) return ending.failure;
  if (report.interrupted() && ending.own_status != 0) return ending.own_status;
  if (report.fails(ending.strict) || ending.stopped_early) return 1;
  // A launch that was cut short must not pass, whatever the program has made of that.
  return report.interrupted() && !ending.user_has_quit ? support::refusal_status : ending.own_status;
}

}  // namespace warpsim::session
