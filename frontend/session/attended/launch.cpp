#include "frontend/session/attended/launch.h"

#include <fmt/core.h>
#include <unistd.h>
#include <exception>
#include <utility>

#include "frontend/report/render.h"
#include "frontend/session/core/launch.h"
#include "frontend/support/interrupt.h"
#include "frontend/support/log.h"
#include "frontend/support/progress_bar.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::session {
namespace {

constexpr std::size_t most_bytes_held = 1 << 16;

std::string name_of_kernel(const sim::Launch& launch, const report::LaunchContext& context) {
  return isa::shortened(isa::function_name(context.module.functions[launch.kernel].name));
}

sim::LaunchResult debug(const Audience& audience, sim::Device& device, const sim::Launch& launch, sim::Options options,
                        const report::LaunchContext& context) {
  if (!options.print) options.print = support::write_stdout;
  return session::launch(device, launch, options, [&](const Replay& replay) {
    return audience.debugger->debug({launch, options, context, replay, audience.buffers, audience.shares_memory});
  });
}

sim::LaunchResult run_with_bar(const Audience& audience, sim::Device& device, const sim::Launch& launch,
                               sim::Options options, const std::string& kernel) {
  support::ProgressBar bar(audience.remark + kernel, *options.progress, launch.grid.volume());
  std::exception_ptr failure;
  const auto print = [&](std::string_view text) {
    try {
      std::string* const held = audience.held_output;
      if (held == nullptr) return bar.print(text);
      if (held->append(text).size() > most_bytes_held) bar.print(std::exchange(*held, {}));
    } catch (const isa::InputError&) {
      // This runs on the simulator's threads, which must not unwind.
      if (!failure) failure = std::current_exception();
      options.progress->interrupt = true;
    }
  };
  if (!options.print) options.print = print;
  sim::LaunchResult result = session::launch(device, launch, options);
  if (!failure) return result;
  options.progress->interrupt = false;
  std::rethrow_exception(failure);
}

}  // namespace

sim::LaunchResult launch_for(const Audience& audience, sim::Device& device, const sim::Launch& launch,
                             sim::Options options, const report::LaunchContext& context) {
  sim::Progress progress;
  std::optional<support::InterruptGuard> guard;
  if (options.progress == nullptr) {
    options.progress = &progress;
    guard.emplace(progress);
    // Only Ctrl-C asks for the debugger's prompt.
    if (audience.debugger != nullptr) std::signal(SIGTERM, SIG_DFL);
  }
  if (audience.debugger != nullptr) return debug(audience, device, launch, std::move(options), context);

  for (trace::Recorder* recorder : audience.recorders)
    options.observers.push_back(&recorder->begin_launch(launch, options, context));
  const std::string kernel = name_of_kernel(launch, context);
  sim::LaunchResult result = run_with_bar(audience, device, launch, std::move(options), kernel);
  for (trace::Recorder* recorder : audience.recorders) recorder->end_launch(result);
  support::log(fmt::format("`{}` took {:.3f} s", kernel, result.stats.seconds));
  return result;
}

void show_running_warps(const sim::LaunchResult& result, const sim::Launch& launch,
                        const report::LaunchContext& context) {
  if (result.end != sim::LaunchResult::End::interrupted) return;
  support::write_stderr(
      support::terminal_safe_lines(fmt::format("\nwarpsim: interrupted in `{}`\n{}", name_of_kernel(launch, context),
                                               report::describe_warps(result.running_warps, context))));
}

void show(const std::vector<report::Diagnostic>& diagnostics) {
  for (const report::Diagnostic& diagnostic : diagnostics)
    support::write_stderr(report::render(diagnostic, support::wants_colour(STDERR_FILENO)) + '\n');
}

}  // namespace warpsim::session
