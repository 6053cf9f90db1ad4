#include "frontend/host/connection.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "frontend/support/progress_bar.h"
#include "frontend/session/core/library_races.h"
#include "frontend/host/launch_scope.h"
#include "frontend/host/program_findings.h"
#include "frontend/support/files.h"
#include "frontend/report/formats/json.h"
#include "frontend/report/kernels.h"
#include "frontend/report/render.h"
#include "frontend/report/statistics.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::host {
namespace {

using sim::FindingKind;

constexpr int bad_input_status = 2;
constexpr std::size_t most_printed_bytes_held = 1 << 16;

session::Channel connect() {
  const char* const address = std::getenv(session::channel_variable);
  if (address == nullptr) {
    throw isa::InputError(
        fmt::format("warpsim's CUDA runtime was loaded without {} in the environment", session::channel_variable),
        "run the program with `warpsim exec -- PROGRAM`, and let its children inherit that variable");
  }
  return session::Channel::connect_to(address);
}

/// cudaSuccess for a finding that a GPU runs past.
cudaError_t error_of(const sim::Finding& finding) {
  switch (finding.kind) {
    case FindingKind::out_of_bounds:
      return cudaErrorIllegalAddress;
    case FindingKind::misaligned:
      return cudaErrorMisalignedAddress;
    case FindingKind::trap:
      return finding.cause == sim::Cause::failed_assert ? cudaErrorAssert : cudaErrorLaunchFailure;
    case FindingKind::deadlock:
    case FindingKind::step_limit:
      return cudaErrorLaunchTimeout;
    default:
      return cudaSuccess;
  }
}

cudaError_t error_of(const sim::LaunchResult& result) {
  if (result.end == sim::LaunchResult::End::finished) return cudaSuccess;
  for (const sim::Finding& finding : result.findings) {
    if (const cudaError_t error = error_of(finding)) return error;
  }
  return cudaErrorLaunchFailure;
}

void place(report::HostLaunch& launch, const std::optional<CallSite>& site) {
  if (site) launch = {launch.number, site->file, site->line};
}

}  // namespace

Session::Session() : process_(getpid()), channel_(connect()) {
  const std::optional<session::Message> greeting = channel_.receive();
  if (!greeting) throw isa::InputError("the warpsim that started this program does not answer");
  settings_ = session::decode_settings(greeting->body);
  if (settings_.trace) {
    trace::Filter filter;
    for (const std::string& word : settings_.trace_filter) filter.add(word);
    recorder_ = std::make_unique<trace::Recorder>(
        [this](std::string_view bytes) { send(session::Topic::trace, bytes); },
        settings_.compress_trace ? trace::Compression::zstd : trace::Compression::none, filter);
  }
  if (settings_.debug) {
    debugger_ = std::make_unique<debugger::Debugger>(debugger::Settings{
        .command_files = settings_.debug_command_files, .batch = settings_.debug_batch, .more_launches = true});
  }
}

bool Session::is_of_this_process() const { return process_ == getpid(); }

cudaError_t Session::launch(const sim::Launch& launch, Image& image, DeviceState& state, const SiteFinder& find_site) {
  const isa::Function& kernel = image.module->functions[launch.kernel];
  const bool is_picked = picks(kernel), is_debugged = is_picked && debugger_;
  LaunchWatch& watch = launch_watch_ ? *launch_watch_ : launch_watch_.emplace(channel_);
  const LaunchScope scope(watch.begin_launch(), is_debugged);
  send(session::Topic::launching, kernel.name);
  report::LaunchContext context{*image.module, image.sources, settings_.machine.model, report::Language::cuda};
  context.launch = report::HostLaunch{.number = ++launches_};
  sim::Options options = settings_.machine;
  options.progress = &scope.progress;
  options.stack_bytes = state.limits[cudaLimitStackSize];
  // Initialisation is followed through the other kernels too, for the sake of those that are checked.
  if (!is_picked) options.checks.race = options.checks.sync = false;
  if (is_debugged) place(*context.launch, find_site());
  sim::LaunchResult result = is_debugged
                                 ? debug(launch, options, context, state.device)
                                 : run(launch, options, context, state.device, is_picked ? recorder_.get() : nullptr);

  watch.end_launch();
  if (result.end != sim::LaunchResult::End::finished) flush_printed();
  if (!is_picked)
    std::erase_if(result.findings, [](const sim::Finding& finding) { return error_of(finding) == cudaSuccess; });
  if (is_picked && options.profile) report_line_counts(result.stats, launch.kernel, context);
  if (!result.findings.empty()) place(*context.launch, find_site());
  report_launch(result, launch, context, state.memory);
  if (debugger_ && debugger_->has_quit()) end_process(debugger_->script_failed() ? bad_input_status : 0);
  return error_of(result);
}

bool Session::picks(const isa::Function& kernel) {
  if (settings_.kernel.empty()) return true;
  const auto [known, is_new] = picked_.try_emplace(&kernel);
  if (is_new) {
    known->second = report::kernel_matches(kernel.name, settings_.kernel);
    if (known->second) send(session::Topic::picked);
  }
  return known->second;
}

sim::LaunchResult Session::run(const sim::Launch& launch, sim::Options options, const report::LaunchContext& context,
                               sim::Device& device, trace::Recorder* recorder) {
  support::ProgressBar bar(isa::shortened(isa::function_name(context.module.functions[launch.kernel].name)),
                       *options.progress, launch.grid.volume());
  options.print = [&](std::string_view text) {
    printed_ += text;
    if (printed_.size() <= most_printed_bytes_held) return;
    bar.print(printed_);
    printed_.clear();
  };
  if (recorder != nullptr) options.observers.push_back(&recorder->begin_launch(launch, options, context));
  sim::LaunchResult result = device.launch(launch, options);
  if (recorder != nullptr) recorder->end_launch(result);
  return result;
}

sim::LaunchResult Session::debug(const sim::Launch& launch, sim::Options options, const report::LaunchContext& context,
                                 sim::Device& device) {
  flush_printed();
  options.print = support::write_stdout;
  const auto before = device.snapshot();
  const auto run_from_start = [&](const sim::Options& replay) {
    device.restore(*before);
    return device.launch(launch, replay);
  };
  return debugger_->debug({launch, options, context, run_from_start});
}

void Session::report_launch(const sim::LaunchResult& result, const sim::Launch& launch,
                            const report::LaunchContext& context, Memory& memory) {
  report::Report report;
  report.add(result.stats);
  for (const sim::Finding& finding : result.findings) {
    report::Diagnostic diagnostic = describe_in_program(finding, launch, context, memory);
    if (session::is_library_look_back(finding, context.module.functions[launch.kernel])) {
      report.add_suppressed(std::move(diagnostic));
    } else {
      report.add(std::move(diagnostic));
    }
  }
  const bool interrupted = result.end == sim::LaunchResult::End::interrupted && !(debugger_ && debugger_->has_quit());
  if (interrupted) report.mark_interrupted();
  if (!result.findings.empty()) std::fflush(stdout);
  send(session::Topic::launch, report::to_json(report));
  if (!result.findings.empty()) await_display();
  if (interrupted)
    note("interrupted; the running warps were here:\n" + report::describe_warps(result.running_warps, context));
}

void Session::report_line_counts(const sim::Stats& stats, std::uint32_t kernel, const report::LaunchContext& context) {
  const isa::Function& function = context.module.functions[kernel];
  auto& totals = instruction_counts_[&function];
  for (const sim::InstructionCounts& counts : stats.instructions) {
    sim::InstructionCounts& total = totals[&context.module.at(counts.code)];
    total.code = counts.code;
    total.flow += counts.flow;
    total.memory += counts.memory;
  }
  sim::Stats all_launches;
  for (const auto& [instruction, counts] : totals) all_launches.instructions.push_back(counts);
  send(session::Topic::line_counts,
       fmt::format("kernel {}\n{}", support::terminal_safe(isa::demangle(function.name)),
                   report::render_lines(all_launches, settings_.machine.warp_size, kernel, context).substr(1)));
}

void Session::flush_printed() {
  if (printed_.empty()) return;
  std::fwrite(printed_.data(), 1, printed_.size(), stdout);
  std::fflush(stdout);
  printed_.clear();
}

void Session::note(std::string_view text) {
  std::fflush(stdout);
  send(session::Topic::note, fmt::format("warpsim: {}\n", support::terminal_safe_lines(support::trim(text))));
  await_display();
}

void Session::refuse(const isa::InputError& error) {
  flush_printed();
  std::fflush(stdout);
  send(session::Topic::refusal, report::render(error, settings_.colour));
  await_display();
  end_process(bad_input_status);
}

void Session::send(session::Topic topic, std::string_view body) {
  if (channel_.send(topic, body)) return;
  std::fputs("error: the warpsim that started this program has gone\n", stderr);
  end_process(bad_input_status);
}

void Session::await_display() {
  send(session::Topic::echo);
  channel_.receive();
}

// The program's exit handlers would call the runtime, whose lock this thread holds.
void Session::end_process(int status) {
  std::fflush(nullptr);
  _exit(status);
}

}  // namespace warpsim::host
