#include "frontend/session/program/program_explorer.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/session/attended/launch.h"
#include "frontend/session/program/output_comparison.h"
#include "frontend/support/child_watch.h"
#include "frontend/support/redirection.h"
#include "frontend/support/repeatable_input.h"
#include "frontend/support/streams.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/support/text.h"

namespace warpsim::session {
namespace {

using Seed = std::optional<std::uint64_t>;

struct Outcome {
  Seed seed;
  ProgramResult result;
  std::string output;

  int status() const { return support::shell_status(result.wait_status); }
  std::string replay_options() const { return seed ? fmt::format("--threads 1 --seed {}", *seed) : "--threads 1"; }
};

std::string line_in(const Outcome& run, const std::optional<OutputDifference::Line>& line) {
  constexpr std::size_t longest = 200;
  if (!line) return fmt::format("there is no such line with `{}`", run.replay_options());
  return fmt::format("line {} is `{}{}` with `{}`", support::grouped(line->number), line->text.substr(0, longest),
                     line->text.size() > longest ? "..." : "", run.replay_options());
}

class ProgramExplorer {
 public:
  ProgramExplorer(const support::Command& command, RuntimeSettings settings, const ReportOptions& reporting,
                  report::Report& report)
      : command_(command), settings_(std::move(settings)), reporting_(reporting), report_(report) {
    // Only then does a seed fix the run.
    settings_.machine.threads = 1;
  }

  void run_first() {
    first_ = run(settings_.machine.seed, report_);
    support::write_stdout(first_.output);
    settings_.machine.profile = false;
  }

  void run_next() {
    const Outcome next = rerun(first_.seed.value_or(0) + schedules_++);
    if (must_end() || !differs_anew(next)) return;
    // A difference counts only if both schedules give the same again. The first goes last, so that what changes
    // slowly, such as the date, shows too.
    const Outcome next_again = rerun(next.seed);
    if (must_end()) return;
    const Outcome first_again = rerun(first_.seed);
    if (must_end()) return;
    comparison_.learn_noise(next.output, next_again.output);
    comparison_.learn_noise(first_.output, first_again.output);
    status_is_noisy_ |= next.status() != next_again.status() || first_.status() != first_again.status();
    report_differences(next);
  }

  bool must_end() const { return first_.result.failure != 0 || report_.interrupted(); }
  const ProgramResult& result() const { return first_.result; }

  std::string summary() const {
    return fmt::format(
        "warpsim: explored {}; {}{}\n", support::counted(schedules_, "schedule"),
        output_differs_ || status_differs_ ? "outputs differ"
        : schedules_ < 2                   ? "there was nothing to compare"
                                           : "no output differs",
        comparison_.has_noise() || status_is_noisy_ ? ", apart from what varies under one seed too" : "");
  }

 private:
  Outcome run(Seed seed, report::Report& report) {
    settings_.machine.seed = seed;
    Outcome outcome{seed};
    const support::File output = support::temporary_file();
    input_.feed([&] {
      const support::Redirection redirection(stdout, fileno(output.get()));
      outcome.result = run_program(command_, settings_, reporting_, report, [](std::string_view) {});
    });
    if (support::ChildWatch::was_told_to_stop()) report_.mark_interrupted();
    outcome.output = support::contents_of(fileno(output.get()));
    return outcome;
  }

  /// Shows nothing of the run but its new findings, or why it could not be made.
  Outcome rerun(Seed seed) {
    report::Report own(report::parse_suppressions(reporting_.suppress));
    const support::File errors = support::temporary_file();
    Outcome outcome = [&] {
      const support::Redirection redirection(stderr, fileno(errors.get()));
      return run(seed, own);
    }();
    std::vector<report::Diagnostic> findings = own.findings();
    std::ranges::copy_if(own.suppressed(), std::back_inserter(findings),
                         [&](const report::Diagnostic& finding) { return report_.is_suppressed(finding); });
    for (report::Diagnostic& finding : findings)
      finding.notes.push_back(fmt::format("replay with `{}`", outcome.replay_options()));
    show(report_.add_launch(std::move(findings), /*is_rerun=*/true));
    if (own.interrupted()) report_.mark_interrupted();
    if (outcome.result.failure != 0) {
      support::write_stderr(fmt::format("warpsim: the run with `{}` failed:\n{}", outcome.replay_options(),
                                        support::contents_of(fileno(errors.get()))));
      first_.result.failure = outcome.result.failure;
    }
    return outcome;
  }

  bool status_differs_in(const Outcome& next) const { return !status_is_noisy_ && next.status() != first_.status(); }

  bool differs_anew(const Outcome& next) const {
    return (!status_differs_ && status_differs_in(next)) ||
           (!output_differs_ && comparison_.compare(first_.output, next.output));
  }

  void report_differences(const Outcome& next) {
    if (const std::optional<OutputDifference> difference = comparison_.compare(first_.output, next.output)) {
      output_differs_ = true;
      add("standard output", {line_in(first_, difference->before), line_in(next, difference->after)});
    }
    if (!status_differs_in(next)) return;
    status_differs_ = true;
    const auto status_of = [](const Outcome& of) {
      return fmt::format("it is {} with `{}`", of.status(), of.replay_options());
    };
    add("the exit status", {status_of(first_), status_of(next)});
  }

  void add(std::string_view subject, std::vector<std::string> notes) {
    const report::Diagnostic diagnostic{
        .kind = std::string(report::output_differs_kind),
        .headline = fmt::format("{} depends on the schedule", subject),
        .notes = std::move(notes),
        .help = "look for a race, for atomics whose order shows, as in a float sum, or for `__activemask()` as a mask"};
    if (report_.add_from_rerun(diagnostic)) show({diagnostic});
  }

  const support::Command& command_;
  RuntimeSettings settings_;
  const ReportOptions& reporting_;
  report::Report& report_;
  support::RepeatableInput input_;
  OutputComparison comparison_;
  Outcome first_;
  std::uint64_t schedules_ = 1;  // That have been run.
  bool output_differs_ = false, status_differs_ = false, status_is_noisy_ = false;
};

}  // namespace

ProgramResult explore_program(const support::Command& command, std::uint64_t schedules, RuntimeSettings settings,
                              const ReportOptions& reporting, report::Report& report) {
  // Before any stream is redirected, since the parent would hold it open.
  support::flush_stdout();
  support::ChildWatch::fork_once();
  ProgramExplorer explorer(command, std::move(settings), reporting, report);
  explorer.run_first();
  for (std::uint64_t done = 1; done < schedules && !explorer.must_end(); ++done) explorer.run_next();
  support::write_stderr(explorer.summary());
  return explorer.result();
}

}  // namespace warpsim::session
