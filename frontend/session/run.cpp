#include "frontend/session/run.h"

#include <optional>

#include "frontend/lang/language.h"
#include "frontend/report/statistics.h"
#include "frontend/session/attended/editor.h"
#include "frontend/session/attended/launch.h"
#include "frontend/session/core/exit_status.h"
#include "frontend/session/core/launch.h"
#include "frontend/session/core/registers.h"
#include "frontend/session/explore.h"
#include "frontend/session/outputs/buffers.h"
#include "frontend/session/outputs/drawing.h"
#include "frontend/session/outputs/paths.h"
#include "frontend/session/outputs/recording.h"
#include "frontend/session/outputs/report_files.h"
#include "frontend/session/program/program_run.h"
#include "frontend/session/source_check.h"
#include "frontend/support/errors.h"
#include "frontend/support/interrupt.h"
#include "frontend/support/streams.h"
#include "isa/ptx/printer.h"
#include "sim/workers.h"

namespace warpsim::session {
namespace {

using End = sim::LaunchResult::End;

void refuse_conflicts(const Request& request) {
  if (request.warp_sizes.size() > 1 && request.explore == 0) {
    throw isa::InputError("`--warp-size` takes a list only with `--explore`", "add `--explore 1` to compare the sizes");
  }
  const bool is_recorded = request.recording.wanted() || !request.drawings.empty();
  if (request.explore != 0 && is_recorded) {
    throw isa::InputError("`--explore` makes many runs, but a recording or drawing holds one",
                          "explore first, and then record with the options that it gives for a replay");
  }
  if (request.debugging && (request.explore != 0 || is_recorded))
    throw isa::InputError("a launch under the debugger cannot be explored, recorded or drawn");
  refuse_clashing_paths(request);
}

lang::LaunchFactory on_chosen_gpu(lang::LaunchFactory prepare, const Request& request) {
  return [prepare = std::move(prepare),
          gpu = sim::hardware_of(request.compiler.architecture)](const sim::Options& machine) {
    lang::PreparedLaunch prepared = prepare(machine);
    prepared.device->set_hardware(gpu);
    return prepared;
  };
}

void check_registers(const lang::PreparedLaunch& prepared, const std::string& architecture) {
  const sim::Launch& launch = prepared.launch;
  if (architecture.empty() || launch.is_shader || launch.block.volume() <= threads_that_always_fit) return;
  const isa::Module& module = *prepared.module;
  const unsigned registers =
      count_registers({isa::print_ptx(module), module.functions[launch.kernel].name, architecture});
  if (launch.block.volume() > threads_that_fit(registers)) {
    throw isa::InputError(register_shortage(registers, launch.block.volume()),
                          "use smaller blocks, or give the kernel `__launch_bounds__`");
  }
}

std::vector<debugger::Buffer> buffers_to_debug(const lang::PreparedLaunch& prepared) {
  std::vector<debugger::Buffer> buffers;
  for (const data::Buffer& buffer : prepared.buffers) {
    buffers.push_back({buffer.name, buffer.type, buffer.address, buffer.count()});
    for (const std::string& alias : buffer.aliases)
      buffers.push_back({alias, buffer.type, buffer.address, buffer.count()});
  }
  return buffers;
}

/// One launch, from its source to its exit status. Making it refuses what is wrong with the request's outputs, so
/// that this shows before anything slow.
class KernelSession {
 public:
  explicit KernelSession(const Request& request) : request_(request), report_files_(request.reporting) {
    request_.machine.profile |= request.reporting.stats;
    run_.report = report::Report(report::parse_suppressions(request.reporting.suppress));
    if (request.debugging)
      debugger_.emplace(debugger::Settings{.command_files = request.debugging->command_files,
                                           .batch = request.debugging->batch,
                                           .editor = connect_to_editor(request.debugging->editor)});
    if (request.recording.wanted()) {
      RecordingFiles& files = recording_.emplace(request.recording);
      audience_.recorders.push_back(&recorder_.emplace([&files](std::string_view bytes) { files.write(bytes); },
                                                       files.compression(),
                                                       trace::Filter::of(request.recording.filter)));
    }
    if (!request.drawings.empty()) audience_.recorders.push_back(&drawing_.emplace(request).recorder());
  }

  KernelRun run(const lang::Language& language) && {
    const lang::LaunchFactory prepare = on_chosen_gpu(language.load(request_.launch, request_.compiler), request_);
    if (request_.launch.grid.volume() > 1 && !debugger_) sim::start_workers(request_.machine.threads);
    run_.prepared = std::make_shared<lang::PreparedLaunch>(prepare(request_.machine));
    require_source_checks(request_, *run_.prepared->module);
    check_registers(*run_.prepared, request_.compiler.architecture);
    BufferOutputs buffers(request_, *run_.prepared);
    run_.result = request_.explore != 0 ? explore(request_, prepare, *run_.prepared, run_.report) : launch_once();
    write_outputs(buffers);
    run_.status = exit_status(run_.report, ending());
    return std::move(run_);
  }

 private:
  sim::LaunchResult launch_once() {
    lang::PreparedLaunch& prepared = *run_.prepared;
    report::LaunchContext context = prepared.context(request_.machine.model);
    context.is_suppressed = [&](const report::Diagnostic& finding) { return run_.report.is_suppressed(finding); };
    if (debugger_) audience_ = {.debugger = &*debugger_, .buffers = buffers_to_debug(prepared)};
    sim::LaunchResult result = launch_for(audience_, *prepared.device, prepared.launch, request_.machine, context);
    const std::vector<report::Diagnostic> news = tell(run_.report, result, {context, prepared.launch});
    // The debugger has shown each finding as it met it.
    if (debugger_) return result;
    show_running_warps(result, prepared.launch, context);
    show(news);
    return result;
  }

  void write_outputs(BufferOutputs& buffers) {
    const bool has_results = run_.result.end != End::interrupted;
    const bool was_abandoned = debugger_ && !has_results;
    if (run_.result.end == End::stopped_by_finding && !buffers.empty())
      support::write_stderr("warpsim: the launch stopped early, so buffers hold only what was written until then\n");
    if (drawing_) drawing_->print();
    if (has_results) buffers.write(*run_.prepared->device);
    if (request_.reporting.stats && !was_abandoned) print_statistics();
    report_files_.write(run_.report);
    support::flush_stdout();

    // Nothing is replaced until everything has been written.
    if (recording_) recording_->commit();
    if (has_results) buffers.commit();
    report_files_.commit();
    if (!was_abandoned || !run_.result.findings.empty()) support::write_stderr(run_.report.summary());
  }

  void print_statistics() const {
    const sim::Options& machine = request_.machine;
    support::write_stdout(report::render_totals(run_.result.stats, machine.warp_size));
    support::write_stdout(report::render_lines(run_.result.stats, machine.warp_size, run_.prepared->launch.kernel,
                                               run_.prepared->context(machine.model)));
  }

  Ending ending() const {
    const bool by_signal = run_.report.interrupted() && !debugger_;
    return {.strict = request_.reporting.strict,
            .failure = debugger_ && debugger_->script_failed() ? support::refusal_status : 0,
            .stopped_early = run_.result.end == End::stopped_by_finding,
            .user_has_quit = debugger_.has_value(),
            .own_status = by_signal ? support::InterruptGuard::exit_status() : 0};
  }

  Request request_;
  KernelRun run_;
  ReportFiles report_files_;
  std::optional<RecordingFiles> recording_;
  std::optional<trace::Recorder> recorder_;
  std::optional<Drawing> drawing_;
  std::optional<debugger::Debugger> debugger_;
  Audience audience_;
};

}  // namespace

int run(const Request& request) {
  const lang::ProgramBuilder build = lang::language_of(request.launch.files).whole_program(with_source_checks(request));
  if (!build) return run_kernel(request).status;
  refuse_conflicts(request);
  if (!request.prints.empty() || !request.saves.empty() || !request.drawings.empty() || request.warp_sizes.size() > 1) {
    throw isa::InputError(
        "`--print`, `--save`, `--draw` and a list of warp sizes are for one launch, not for a whole program",
        "to launch one kernel of this file, give its `--block` and `--arg`");
  }
  ProgramRun program(request);
  Words command = request.program_arguments;
  command.insert(command.begin(), build());
  return program.run(command);
}

int exec(const Request& request, const Words& command) {
  refuse_conflicts(request);
  require_source_checks(request, command.front());
  return ProgramRun(request).run(command);
}

KernelRun run_kernel(const Request& request) {
  const lang::Language& language = lang::language_of(request.launch.files);
  refuse_conflicts(request);
  if (!request.program_arguments.empty()) {
    throw isa::InputError("words after `--` are for a CUDA program with main()",
                          "give a kernel its arguments with `--arg`");
  }
  if (!request.checked_launches.is_everything())
    throw isa::InputError("`--launch-skip` and `--launch-count` are for a CUDA program with main()");
  return KernelSession(with_source_checks(request)).run(language);
}

}  // namespace warpsim::session
