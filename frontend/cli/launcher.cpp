#include "frontend/cli/launcher.h"

#include <fmt/core.h>
#include <unistd.h>

#include <exception>

#include "frontend/cli/interrupt.h"
#include "frontend/cli/progress_bar.h"
#include "frontend/report/log.h"
#include "frontend/report/render.h"
#include "frontend/report/text.h"

namespace warpsim::cli {
namespace {

sim::LaunchResult run_with_bar(PreparedLaunch& prepared, sim::Options machine, std::string title) {
  sim::Progress progress;
  const InterruptGuard guard(progress);
  ProgressBar bar(std::move(title), progress, prepared.launch.grid.volume());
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

sim::LaunchResult run_launch(PreparedLaunch& prepared, sim::Options machine, const std::string& remark) {
  const std::string kernel =
      report::shortened(report::function_name(prepared.module->functions[prepared.launch.kernel].name));
  const report::LaunchContext context = prepared.context(machine.model);
  sim::LaunchResult result = run_with_bar(prepared, std::move(machine), remark + kernel);
  report::log(fmt::format("`{}` took {:.3f} s", kernel, result.stats.seconds));
  if (result.end == sim::LaunchResult::End::interrupted) {
    const std::string warps = report::describe_warps(result.running_warps, context);
    report::write_stderr(report::terminal_safe_lines(fmt::format("\nwarpsim: interrupted in `{}`\n{}", kernel, warps)));
  }
  return result;
}

void show(const report::Diagnostic& diagnostic) {
  report::write_stderr(report::render(diagnostic, report::wants_colour(STDERR_FILENO)) + '\n');
}

}  // namespace warpsim::cli
