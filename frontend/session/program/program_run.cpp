#include "frontend/session/program/program_run.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "frontend/report/render.h"
#include "frontend/report/statistics.h"
#include "frontend/session/channel/scoreboard.h"
#include "frontend/session/core/exit_status.h"
#include "frontend/session/program/collector.h"
#include "frontend/session/program/program_explorer.h"
#include "frontend/support/errors.h"
#include "frontend/support/process.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"

namespace warpsim::session {
namespace {

void explain_signal(int signal) {
  // The reader of its output has had enough. Shells pass over that too.
  if (signal == SIGPIPE) return;
  support::write_stderr(fmt::format("warpsim: the program was ended by signal {} ({})\n", signal, strsignal(signal)));
  if (signal == SIGSEGV || signal == SIGBUS) {
    support::write_stderr(
        "warpsim: one usual cause: as on a GPU, host code cannot follow a pointer from cudaMalloc; it needs "
        "cudaMemcpy\n");
  }
}

}  // namespace

ProgramRun::ProgramRun(const Request& request)
    : reporting_(request.reporting),
      schedules_(request.explore),
      report_files_(request.reporting),
      settings_{.machine = request.machine,
                .kernel = request.launch.kernel,
                .window = request.checked_launches,
                .colour = support::wants_colour(STDERR_FILENO),
                .debugging = request.debugging,
                .architecture = request.compiler.architecture,
                .devices = request.devices,
                .stderr_identity = identity_of_stderr(),
                .suppress = request.reporting.suppress} {
  settings_.machine.profile = reporting_.stats;
  // The program was built for a GPU whose lanes all make progress, and its libraries rely on that.
  if (!request.model_is_named) {
    settings_.machine.model = sim::Model::independent;
    settings_.machine.tolerates_lockstep = true;
  }
  if (request.recording.wanted()) {
    settings_.trace = true;
    settings_.compress_trace = recording_.emplace(request.recording).compression() == trace::Compression::zstd;
    settings_.trace_filter = request.recording.filter;
  }
  if (!settings_.debugging) return;
  // The program may change its working folder.
  for (std::string& file : settings_.debugging->command_files) file = std::filesystem::absolute(file);
}

int ProgramRun::run(const Words& command) {
  report::Report report(report::parse_suppressions(reporting_.suppress));
  const auto record = [&](std::string_view bytes) {
    if (recording_) recording_->write(bytes);
  };
  const ProgramResult result = schedules_ != 0 ? explore_program(command, schedules_, settings_, reporting_, report)
                                               : run_program(command, settings_, reporting_, report, record);
  if (WIFSIGNALED(result.wait_status)) explain_signal(WTERMSIG(result.wait_status));
  if (reporting_.stats) {
    support::write_stdout(report::render_totals(report.stats(), settings_.machine.warp_size) + result.line_counts);
  }
  report_files_.write(report);
  support::flush_stdout();
  if (recording_) recording_->commit();
  report_files_.commit();

  // A misspelt name, or too large a number, must not pass for a clean run.
  const bool unmatched =
      (!settings_.kernel.empty() || settings_.window.skip != 0) && !result.picked && result.failure == 0;
  if (unmatched) {
    const isa::InputError error(fmt::format("the program launched no kernel{}{}, so nothing was checked",
                                            settings_.kernel.empty() ? "" : fmt::format(" `{}`", settings_.kernel),
                                            settings_.window.skip == 0 ? "" : " after those of `--launch-skip`"));
    support::write_stderr(report::render(error, settings_.colour));
  } else if (!settings_.window.is_everything()) {
    support::write_stderr(
        "warpsim: launches outside `--launch-skip` and `--launch-count` were checked only for faults that stop them\n");
  }
  if (report.launches() != 0 || result.failure == 0) support::write_stderr(report.summary());
  return exit_status(report, {.strict = reporting_.strict,
                              .failure = unmatched ? support::refusal_status : result.failure,
                              .own_status = support::shell_status(result.wait_status)});
}

}  // namespace warpsim::session
