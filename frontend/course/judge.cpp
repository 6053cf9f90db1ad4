#include "frontend/course/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "frontend/data/elements.h"
#include "frontend/report/render.h"
#include "frontend/session/run.h"
#include "frontend/support/files.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"

namespace warpsim::course {
namespace {

namespace fs = std::filesystem;
using session::KernelRun;

/// For each warp, unless a trial has `--max-steps`. So an endless answer is judged too.
constexpr std::uint64_t most_steps = 100'000;

struct Schedule {
  sim::Model model;
  std::optional<std::uint64_t> seed;
  std::string_view options;
};

/// The bounds are for the first, where the counts do not depend on luck.
constexpr std::array schedules{Schedule{sim::Model::stack, std::nullopt, ""},
                               Schedule{sim::Model::independent, std::nullopt, " --model independent"},
                               Schedule{sim::Model::independent, 1, " --model independent --seed 1"}};

/// A trial's `@in.npy` lies in the exercise's folder, wherever the answer does.
Words with_paths_in(const fs::path& folder, Words words) {
  for (std::string& word : words) {
    const std::size_t at = word.find('@');
    if (at != std::string::npos) word = word.substr(0, at + 1) + (folder / word.substr(at + 1)).string();
  }
  return words;
}

KernelRun run_quietly(Request request, const std::string& file, const Schedule& schedule) {
  request.launch.files = {file};
  sim::Options& machine = request.machine;
  machine.model = schedule.model;
  machine.seed = schedule.seed;
  machine.threads = 1;
  machine.profile = true;
  machine.max_steps = machine.max_steps.value_or(most_steps);
  machine.print = [](std::string_view) {};
  const support::CapturedStreams unwanted;
  return session::run_kernel(request);
}

std::string first_finding(const KernelRun& run) {
  if (run.report.findings().empty())
    return run.result.end == sim::LaunchResult::End::finished ? "" : "It did not end.\n";
  return report::render(run.report.findings().front(), /*colour=*/false);
}

bool are_close(isa::Type type, const std::byte* got, const std::byte* wanted, double tolerance) {
  if (std::equal(got, got + isa::bytes_of(type), wanted)) return true;
  if (!isa::is_float(type)) return false;
  std::array<double, 2> values{};
  data::convert_element(type, got, isa::Type::f64, reinterpret_cast<std::byte*>(&values[0]));
  data::convert_element(type, wanted, isa::Type::f64, reinterpret_cast<std::byte*>(&values[1]));
  return std::isfinite(values[1]) && std::abs(values[0] - values[1]) <= tolerance * std::max(1.0, std::abs(values[1]));
}

/// Empty if there is none. An element that the solution leaves uninitialised may hold anything.
std::string difference_in(const std::string& name, const lang::PreparedLaunch& answer,
                          const lang::PreparedLaunch& solution, double tolerance) {
  const data::Buffer &got = answer.buffer(name), &wanted = solution.buffer(name);
  if (got.type != wanted.type || got.count() != wanted.count())
    return fmt::format("`{}` is {}, and should be {}.\n", name, got.description(), wanted.description());
  const std::span<const std::byte> ours = got.contents(*answer.device), theirs = wanted.contents(*solution.device);
  std::string first;
  std::uint64_t count = 0;
  for (std::uint64_t index = 0; index < wanted.count(); ++index) {
    const std::size_t offset = index * isa::bytes_of(wanted.type);
    if (!is_written(*solution.device, wanted, index)) continue;
    const bool is_set = is_written(*answer.device, got, index);
    if ((is_set && are_close(wanted.type, &ours[offset], &theirs[offset], tolerance)) || count++ != 0) continue;
    first = fmt::format("`{}[{}]` is {}, and should be {}", name, index,
                        is_set ? data::format_element(got.type, &ours[offset]) : "never written",
                        data::format_element(wanted.type, &theirs[offset]));
  }
  if (count == 0) return "";
  return fmt::format("{}. Wrong: {} of {}.\n", first, support::grouped(count),
                     support::counted(wanted.count(), "element"));
}

std::string mistake_in(const KernelRun& answer, const KernelRun& solution, const Exercise& exercise) {
  if (std::string finding = first_finding(answer); !finding.empty()) return finding;
  std::string differences;
  for (const std::string& name : exercise.outputs)
    differences += difference_in(name, *answer.prepared, *solution.prepared, exercise.tolerance);
  return differences;
}

std::string excess_of(const sim::Stats& stats, const Exercise& exercise) {
  std::string text;
  for (const auto& [measure, most, hint] : exercise.bounds) {
    if (measure.of(stats) <= most) continue;
    text += fmt::format("Too many {}: {}, where the limit is {}.\n{}{}", measure.noun,
                        support::grouped(measure.of(stats)), support::grouped(most), hint, hint.empty() ? "" : "\n");
  }
  return text;
}

struct PreparedTrial {
  Request request;
  KernelRun solution;
};

/// Whatever goes wrong here is the teacher's to mend, so it is placed at the trial's line.
PreparedTrial prepare(const Exercise& exercise, const Exercise::Trial& trial, const RequestReader& read_request) {
  try {
    const Request request = read_request(with_paths_in(exercise.folder, trial.words));
    KernelRun solution = run_quietly(request, exercise.folder / exercise.solution, schedules.front());
    const std::string fault = mistake_in(solution, solution, exercise) + excess_of(solution.result.stats, exercise);
    if (!fault.empty()) throw isa::InputError("it is no right answer", std::string(support::trim_end(fault)));
    return {request, std::move(solution)};
  } catch (const isa::InputError& error) {
    throw isa::InputError(fmt::format("the exercise's own solution fails: {}", error.what()), error.help(),
                          trial.origin);
  }
}

Verdict wrong(std::string_view headline, std::string_view why, const std::string& command) {
  return {false,
          support::terminal_safe_lines(fmt::format("Not yet: {}.\n\n{}\nTo see it:  {}\n", headline, why, command))};
}

}  // namespace

bool is_written(const sim::Device& device, const data::Buffer& buffer, std::uint64_t index) {
  const unsigned width = isa::bytes_of(buffer.type);
  return std::ranges::all_of(device.defined_bits(buffer.address + index * width, width),
                             [](std::byte bits) { return bits == std::byte{0xFF}; });
}

Verdict judge(const Exercise& exercise, const std::string& answer, const RequestReader& read_request) {
  support::read_file(answer);  // A file that is missing is no wrong answer.
  // An answer hears of its costs only once it is right in every trial.
  std::optional<Verdict> too_costly;
  for (const Exercise::Trial& trial : exercise.trials) {
    const auto [request, solution] = prepare(exercise, trial, read_request);
    for (const Schedule& schedule : schedules) {
      const std::string command =
          fmt::format("warpsim run {} {}{}", support::shell_word(answer), trial.text, schedule.options);
      try {
        const KernelRun run = run_quietly(request, answer, schedule);
        if (const std::string mistake = mistake_in(run, solution, exercise); !mistake.empty())
          return wrong(run.report.findings().empty() ? "the result is wrong" : "there is a finding", mistake, command);
        if (&schedule != &schedules.front() || too_costly) continue;
        if (const std::string excess = excess_of(run.result.stats, exercise); !excess.empty())
          too_costly = wrong("the result is right, but it costs too much", excess, command + " --stats");
      } catch (const isa::InputError& error) {
        return wrong("it does not run", report::render(error, /*colour=*/false), command);
      }
    }
  }
  if (too_costly) return *too_costly;
  return {true,
          support::terminal_safe_lines("Right. The answer has\n  " + support::join(terms_of(exercise), "\n  ") + '\n')};
}

}  // namespace warpsim::course
