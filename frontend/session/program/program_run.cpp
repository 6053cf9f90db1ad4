#include "frontend/session/program/program_run.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "frontend/session/program/collector.h"
#include "frontend/debugger/debugger.h"
#include "frontend/report/render.h"
#include "frontend/report/statistics.h"
#include "frontend/support/files.h"
#include "frontend/support/terminal.h"
#include "frontend/support/process.h"

namespace warpsim::session {
namespace {

void explain_signal(int signal) {
  // The reader of its output has had enough. Shells pass over that too.
  if (signal == SIGPIPE) return;
  support::write_stderr(fmt::format("warpsim: the program was ended by signal {} ({})\n", signal, strsignal(signal)));
  if (signal == SIGSEGV || signal == SIGBUS) {
    support::write_stderr(
        "warpsim: as on a GPU, host code cannot follow a pointer from cudaMalloc; it needs cudaMemcpy\n");
  }
}

}  // namespace

ProgramRun::ProgramRun(const RunOptions& options, const debugger::Settings* debugging)
    : reporting_(options.reporting),
      report_files_(options.reporting),
      settings_{.machine = options.simulation.machine,
                .kernel = options.launch.kernel,
                .colour = support::wants_colour(STDERR_FILENO)} {
  settings_.machine.profile = reporting_.stats;
  // The program was built for a GPU whose lanes all make progress, and its libraries rely on that.
  if (!options.simulation.model_is_named) {
    settings_.machine.model = sim::Model::independent;
    settings_.machine.tolerates_lockstep = true;
  }
  if (options.recording.wanted()) {
    settings_.trace = true;
    settings_.compress_trace = recording_.emplace(options.recording).compression() == trace::Compression::zstd;
    settings_.trace_filter = options.recording.filter_words;
  }
  if (debugging != nullptr) {
    settings_.debug = true;
    settings_.debug_batch = debugging->batch;
    // The program may change its working folder.
    for (const std::string& file : debugging->command_files) {
      settings_.debug_command_files.push_back(std::filesystem::absolute(file));
    }
  }
}

int ProgramRun::run(const Words& command) {
  report::Report report(reporting_.suppressions());
  const cuda::ProgramResult result = cuda::run_program(command, settings_, report, [&](std::string_view bytes) {
    if (recording_) recording_->write(bytes);
  });
  if (WIFSIGNALED(result.wait_status)) explain_signal(WTERMSIG(result.wait_status));
  if (reporting_.stats) {
    support::write_stdout(report::render_totals(report.stats(), settings_.machine.warp_size) + result.line_counts);
  }
  report_files_.write(report);
  support::flush_stdout();
  if (recording_) recording_->commit();
  report_files_.commit();

  // A misspelt name must not pass for a clean run.
  const bool unmatched = !settings_.kernel.empty() && !result.picked && !result.refused;
  if (unmatched) {
    const isa::InputError error(
        fmt::format("the program launched no kernel `{}`, so nothing was checked", settings_.kernel));
    support::write_stderr(report::render(error, settings_.colour));
  }
  if (report.launches() != 0 || !result.refused) support::write_stderr(report.summary());
  if (result.refused || unmatched) return 2;
  const int own_status = support::shell_status(result.wait_status);
  if (report.interrupted() && own_status != 0) return own_status;
  if (report.fails(reporting_.strict)) return 1;
  // A launch that was cut short must not pass either, whatever the program has made of that.
  return report.interrupted() ? 2 : own_status;
}

}  // namespace warpsim::session
