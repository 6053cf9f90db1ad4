#include "frontend/host/connection/connection.h"

#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "frontend/host/connection/launch_scope.h"
#include "frontend/host/connection/program_findings.h"
#include "frontend/report/formats/json.h"
#include "frontend/report/kernels.h"
#include "frontend/report/render.h"
#include "frontend/report/statistics.h"
#include "frontend/session/attended/editor.h"
#include "frontend/session/attended/launch.h"
#include "frontend/session/core/launch.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/ptx/printer.h"
#include "isa/symbols/names.h"

namespace warpsim::host {
namespace {

using sim::FindingKind;

session::Channel connect() {
  const char* const address = std::getenv(session::channel_variable);
  if (address == nullptr) {
    throw isa::InputError(
        fmt::format("warpsim's CUDA runtime was loaded without {} in the environment", session::channel_variable),
        "run the program with `warpsim exec -- PROGRAM`, and let its children inherit that variable");
  }
  return session::Channel::connect_to(address);
}

/// Error::none for a finding that a GPU runs past.
Error error_of(const sim::Finding& finding) {
  switch (finding.kind) {
    case FindingKind::out_of_bounds:
      return Error::illegal_address;
    case FindingKind::misaligned:
      return Error::misaligned_address;
    case FindingKind::trap:
      return finding.cause == sim::Cause::failed_assert ? Error::failed_assert : Error::launch_failure;
    case FindingKind::deadlock:
    case FindingKind::step_limit:
      return Error::launch_timeout;
    default:
      return Error::none;
  }
}

Error error_of(const sim::LaunchResult& result) {
  if (result.end == sim::LaunchResult::End::finished) return Error::none;
  for (const sim::Finding& finding : result.findings) {
    if (const Error error = error_of(finding); error != Error::none) return error;
  }
  return Error::launch_failure;
}

void place(report::HostLaunch& launch, const std::optional<CallSite>& site) {
  if (site) launch = {launch.number, site->file, site->line, site->function};
}

std::string command_line() {
  std::ifstream file("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return support::join(words, " ");
}

/// Turns a status of 0 into 1, so that a test runner marks this very test. glibc lets an exit handler call `exit`
/// again, and then goes on with the other handlers.
void fail_at_exit() {
  const auto change_status = [](int status, void* process) {
    if (status == 0 && address_of(process) == static_cast<sim::Address>(getpid())) std::exit(1);
  };
  on_exit(change_status, pointer_to(getpid()));
}

}  // namespace

Connection::Connection() : process_(getpid()), channel_(connect()) {
  const std::optional<session::Message> greeting = channel_.receive();
  if (!greeting) throw isa::InputError("the warpsim that started this program does not answer");
  settings_ = session::decode_settings(greeting->body);
  scoreboard_ = session::Scoreboard::map(channel_.receive_file());
  send(session::Topic::command, command_line());
  if (settings_.trace) {
    recorder_ = std::make_unique<trace::Recorder>(
        [this](std::string_view bytes) { send(session::Topic::trace, bytes); },
        settings_.compress_trace ? trace::Compression::zstd : trace::Compression::none,
        trace::Filter::of(settings_.trace_filter));
  }
  if (settings_.debugging) {
    debugger_ = std::make_unique<debugger::Debugger>(
        debugger::Settings{.command_files = settings_.debugging->command_files,
                           .batch = settings_.debugging->batch,
                           .more_launches = true,
                           .editor = session::connect_to_editor(settings_.debugging->editor)});
  }
}

bool Connection::is_of_this_process() const { return process_ == getpid(); }

Connection::Outcome Connection::launch(const Job& job) {
  const auto& [launch, image, device, memory, stack_bytes, find_site] = job;
  const isa::Function& kernel = image.module->functions[launch.kernel];
  const bool is_picked = picks(kernel), is_debugged = is_picked && debugger_;
  LaunchWatch& watch = launch_watch_ ? *launch_watch_ : launch_watch_.emplace(channel_);
  const LaunchScope scope(watch.begin_launch(), is_debugged);
  scoreboard_->begin_launch(kernel.name);
  if (recorder_ || debugger_ || settings_.machine.profile) watched_modules_.insert(image.module);
  report::LaunchContext context{*image.module, image.sources, settings_.machine.model, report::Language::cuda};
  context.launch = report::HostLaunch{.number = ++launches_};
  context.debug_info = [&]() -> const isa::debug::Info& { return debug_info_of(job.image); };
  if (recorder_) {
    context.is_suppressed = [report = report::Report(report::parse_suppressions(settings_.suppress))](
                                const report::Diagnostic& finding) { return report.is_suppressed(finding); };
  }
  sim::Options options = settings_.machine;
  options.progress = &scope.progress;
  options.stack_bytes = stack_bytes;
  // Initialisation is followed through the other kernels too, for the sake of those that are checked.
  if (!is_picked) {
    options.checks.race = options.checks.sync = options.checks.nan = options.checks.source = false;
    launch.wants_touches = false;
  }
  session::Audience audience{.held_output = &printed_};
  if (is_picked && recorder_) audience.recorders = {recorder_.get()};
  if (is_debugged) {
    audience.debugger = debugger_.get();
    audience.shares_memory = std::ranges::any_of(memory.blocks(), [](const auto& entry) {
      return entry.second.access || entry.second.kind == MemoryKind::registered;
    });
    place(*context.launch, find_site());
    flush_printed();
  }
  sim::LaunchResult result = session::launch_for(audience, device, launch, options, context);
  watch.end_launch();
  if (result.end != sim::LaunchResult::End::finished) flush_printed();
  if (!is_picked)
    std::erase_if(result.findings, [](const sim::Finding& finding) { return error_of(finding) == Error::none; });
  if (is_picked && options.profile) report_line_counts(result.stats, launch.kernel, context);
  if (!result.findings.empty()) place(*context.launch, find_site());
  // Leaving the debugger is no interrupt, and no failure.
  const bool has_quit = debugger_ && debugger_->has_quit();
  if (has_quit) result.end = sim::LaunchResult::End::finished;
  report_launch(result, job, context);
  scoreboard_->end_launch();
  if (has_quit) end_process(debugger_->script_failed() ? support::refusal_status : 0);
  return {error_of(result), std::move(result.requests), std::move(result.touches)};
}

void Connection::tell(report::Diagnostic finding, std::vector<std::uint64_t> work) {
  if (recorder_) record_line(trace::program_finding_line({finding, std::move(work)}));
  if (debugger_) debugger_->stop_at_next_launch();
  tell_again(std::move(finding));
}

void Connection::tell_again(report::Diagnostic finding) {
  report::Report report;
  report.add(std::move(finding));
  send_report(report);
}

void Connection::record(const trace::Work& work) {
  if (recorder_) record_line(trace::work_line(work));
}

void Connection::record_line(std::string line) {
  recorder_->add_line(std::move(line));
  if (!recorder_->is_in_launch()) send(session::Topic::whole_trace);
}

unsigned Connection::count_registers(const Image& image, std::uint32_t kernel) {
  if (settings_.architecture.empty()) return 0;
  const isa::Module& module = *image.module;
  send(session::Topic::registers,
       encode(session::RegisterQuestion{isa::print_ptx(module), module.functions[kernel].name, settings_.architecture,
                                        image.most_registers}));
  return std::stoul(channel_.receive().value_or(session::Message{.body = "0"}).body);
}

const isa::debug::Info& Connection::debug_info_of(Image& image) {
  if (image.debug_info) return *image.debug_info;
  if (!isa::debug::has_dwarf(*image.module)) return image.debug_info.emplace();
  send(session::Topic::debug_info, image.module->text);
  const std::optional<session::Message> answer = channel_.receive();
  return image.debug_info.emplace(answer ? session::decode_debug_info(answer->body) : isa::debug::Info());
}

bool Connection::picks(const isa::Function& kernel) {
  const auto [known, is_new] = matches_.try_emplace(kernel.name);
  if (is_new) known->second = settings_.kernel.empty() || report::kernel_matches(kernel.name, settings_.kernel);
  if (!known->second) return false;
  if (matching_launches_ == settings_.window.skip) send(session::Topic::picked);
  return settings_.window.contains(matching_launches_++);
}

void Connection::report_launch(const sim::LaunchResult& result, const Job& job, report::LaunchContext& context) {
  const bool is_quiet = result.findings.empty() && result.end == sim::LaunchResult::End::finished;
  if (is_quiet && !recorder_ && !result.stats.memory) return scoreboard_->count(result.stats);
  report::Report report;
  session::Telling telling{context, job.launch};
  if (!result.findings.empty()) {
    const KernelNotes notes(job.image, job.launch.kernel);
    context.language = notes.language;
    telling.word = [&, notes](const sim::Finding& finding) {
      return describe_in_program(finding, job.launch, context, job.memory, notes);
    };
    telling.is_excused = [notes](const sim::Finding& finding) {
      return notes.excuses(finding, error_of(finding) != Error::none);
    };
  }
  session::tell(report, result, telling);
  send_report(report);
  if (report.interrupted())
    note("interrupted; the running warps were here:\n" + report::describe_warps(result.running_warps, context));
}

void Connection::send_report(const report::Report& report) {
  if (report.findings().empty()) return send(session::Topic::launch, report::to_json(report));
  std::fflush(stdout);
  scoreboard_->shares_stderr = session::identity_of_stderr() == settings_.stderr_identity;
  send(session::Topic::launch, report::to_json(report));
  const std::string verdict = channel_.receive().value_or(session::Message{.body = "0"}).body;
  if (test_) {
    test_->fails |= verdict.starts_with('1');
    test_->findings.append(verdict, 1);
    return;
  }
  support::write_stderr(std::string_view(verdict).substr(1));
  if (verdict.starts_with('1') && !std::exchange(is_failing_, true)) fail_at_exit();
}

void Connection::begin_test(std::string_view suppressions) {
  send(session::Topic::test, fmt::format("1{}", suppressions));
  test_ = TestVerdict();
}

Connection::TestVerdict Connection::end_test() {
  send(session::Topic::test, "0");
  return std::exchange(test_, std::nullopt).value_or(TestVerdict());
}

void Connection::report_line_counts(const sim::Stats& stats, std::uint32_t kernel,
                                    const report::LaunchContext& context) {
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

void Connection::flush_printed() {
  if (printed_.empty()) return;
  std::fwrite(printed_.data(), 1, printed_.size(), stdout);
  std::fflush(stdout);
  printed_.clear();
}

void Connection::note(std::string_view text) {
  std::fflush(stdout);
  send(session::Topic::note, fmt::format("warpsim: {}\n", support::terminal_safe_lines(support::trim(text))));
  await_display();
}

std::vector<CallSite> Connection::locate(const std::string& file, const std::vector<std::uintptr_t>& addresses) {
  send(session::Topic::locate, fmt::format("{}\n{}", fmt::join(addresses, " "), file));
  std::istringstream answer(channel_.receive().value_or(session::Message{}).body);
  std::vector<CallSite> sites;
  unsigned line = 0;
  for (std::string name; std::getline((answer >> line).ignore(), name);)
    sites.push_back(line != 0 ? CallSite{name, line} : CallSite{.function = name});
  return sites;
}

bool Connection::fail_test(const support::Failure& failure) {
  if (!test_ || failure.status != support::refusal_status) return false;
  if (launch_watch_) launch_watch_->end_launch();
  scoreboard_->end_launch();
  test_->fails = true;
  test_->findings += report::render(failure.error, false);
  return true;
}

void Connection::give_up(const support::Failure& failure) {
  flush_printed();
  std::fflush(stdout);
  send(failure.status == support::bug_status ? session::Topic::bug : session::Topic::refusal,
       report::render(failure.error, settings_.colour));
  await_display();
  end_process(failure.status);
}

void Connection::send(session::Topic topic, std::string_view body) {
  if (channel_.send(topic, body)) return;
  std::fputs("error: the warpsim that started this program has gone\n", stderr);
  end_process(support::refusal_status);
}

void Connection::await_display() {
  send(session::Topic::echo);
  channel_.receive();
}

// The program's exit handlers would call the runtime, whose lock this thread holds.
void Connection::end_process(int status) {
  std::fflush(nullptr);
  _exit(status);
}

}  // namespace warpsim::host
