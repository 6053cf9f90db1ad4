// Runs the programs in programs/.
#pragma once

#include "frontend/cli/workspace.h"
#include "frontend/report/formats/json.h"

namespace warpsim::cli {

/// One for all the tests, so that each program is built once.
inline const Workspace& workspace() {
  static const Workspace shared;
  static const Outcome copied =
      shared.shell("cp -R " + support::shell_word(PROJECT_FOLDER "/tests/frontend/cuda/programs") + "/. .");
  return shared;
}

inline Outcome run(const std::string& words) { return workspace().shell("warpsim run --compiler clang " + words); }

struct Checked : Outcome {
  report::Report report;
};

inline Checked with_report(const std::string& command, const std::string& rest) {
  const Outcome outcome = workspace().shell("rm -f report.json; warpsim " + command + " --report report.json " + rest);
  INFO(outcome.err);
  return {outcome, report::report_from_json(workspace().read("report.json"))};
}

/// For a program that checks itself.
inline void check_is_done(const Outcome& outcome) {
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  CHECK(outcome.status == 0);
}

}  // namespace warpsim::cli
