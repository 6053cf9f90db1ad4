#include "frontend/session/launcher.h"

#include <fmt/core.h>
#include <unistd.h>

#include <exception>

#include "frontend/support/interrupt.h"
#include "frontend/support/progress_bar.h"
#include "frontend/support/log.h"
#include "frontend/report/render.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"
#include "frontend/support/files.h"
#include "frontend/support/terminal.h"

namespace warpsim::session {
namespace {

sim::LaunchResult run_with_bar(lang::PreparedLaunch& prepared, sim::Options machine, std::string title) {
  sim::Progress progress;
  const support::InterruptGuard guard(progress);
  support::ProgressBar bar(std::move(title), progress, prepared.launch.grid.volume());
  machine.progress = &progress;
  std::exception_ptr failure;
  if (!machine.print) {
    machine.print = [&](std::string_view text) {
      try {
        bar.print(text);
      } catch (const isa::InputError&) {
        // This runs on the simulator's threads, which must not unwind.
        if (!failure) failure = std::current_exception();
        progress.interrupt = true;
      }
    };
  }
  sim::LaunchResult result = prepared.device->launch(prepared.launch, machine);
  if (failure) std::rethrow_exception(failure);
  return result;
}

}  // namespace

sim::LaunchResult run_launch(lang::PreparedLaunch& prepared, sim::Options machine, const std::string& remark) {
  const std::string kernel =
      isa::shortened(isa::function_name(prepared.module->functions[prepared.launch.kernel].name));
  const report::LaunchContext context = prepared.context(machine.model);
  sim::LaunchResult result = run_with_bar(prepared, std::move(machine), remark + kernel);
  support::log(fmt::format("`{}` took {:.3f} s", kernel, result.stats.seconds));
  if (result.end == sim::LaunchResult::End::interrupted) {
    const std::string warps = report::describe_warps(result.running_warps, context);
    support::write_stderr(support::terminal_safe_lines(fmt::format("\nwarpsim: interrupted in `{}`\n{}", kernel, warps)));
  }
  return result;
}

void show(const report::Diagnostic& diagnostic) {
  support::write_stderr(report::render(diagnostic, support::wants_colour(STDERR_FILENO)) + '\n');
}

}  // namespace warpsim::session
