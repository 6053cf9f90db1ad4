#include "frontend/session/explore.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "frontend/data/elements.h"
#include "frontend/session/attended/launch.h"
#include "frontend/session/core/launch.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::session {
namespace {

/// What two runs differ in, and what it means if their outputs do too.
struct Axis {
  std::string_view name, help;
};

constexpr Axis schedule_axis{
    "the schedule", "look for a race, or for atomics whose order shows, as in a float sum or a list that they fill"};
constexpr Axis model_axis{"the warp model",
                          "do not rely on lanes running in lockstep: synchronise them, and name them in a mask"};
constexpr Axis size_axis{
    "the warp size",
    "ask for the size in place of assuming it, and put a barrier where a warp was taken to be in step"};

struct Run {
  sim::Options machine;
  std::optional<lang::PreparedLaunch> owned;
  lang::PreparedLaunch* prepared = nullptr;
  std::string printed;
};

std::string replay_options(const sim::Options& machine) {
  return fmt::format("--model {} --warp-size {} --threads 1{}",
                     machine.model == sim::Model::stack ? "stack" : "independent", machine.warp_size,
                     machine.seed ? fmt::format(" --seed {}", *machine.seed) : "");
}

/// How a thing came out in two runs.
struct Difference {
  std::string subject, extent, before, after;
};

std::optional<Difference> compare(const data::Buffer& buffer, std::span<const std::byte> before,
                                  std::span<const std::byte> after) {
  if (std::ranges::equal(before, after)) return std::nullopt;
  const unsigned width = isa::bytes_of(buffer.type);
  std::uint64_t first = 0, count = 0;
  for (std::uint64_t index = 0; index < buffer.count(); ++index) {
    if (std::memcmp(&before[index * width], &after[index * width], width) != 0 && count++ == 0) first = index;
  }
  const auto value_in = [&](std::span<const std::byte> bytes) {
    return fmt::format("`{}{}` is {}", buffer.name, buffer.shape.empty() ? "" : fmt::format("[{}]", first),
                       data::format_element(buffer.type, &bytes[first * width]));
  };
  return Difference{
      fmt::format("`{}`", buffer.name),
      fmt::format("it differs in {} of {}", support::grouped(count), support::counted(buffer.count(), "element")),
      value_in(before), value_in(after)};
}

/// Threads print in no promised order, so the lines are compared as sets.
std::optional<Difference> compare_printed(std::string_view before, std::string_view after) {
  std::vector<std::string_view> old_lines = support::split(before, '\n'), new_lines = support::split(after, '\n');
  std::ranges::sort(old_lines);
  std::ranges::sort(new_lines);
  if (old_lines == new_lines) return std::nullopt;
  const auto [old_line, new_line] = std::ranges::mismatch(old_lines, new_lines);
  const std::string_view line = old_line == old_lines.end()   ? *new_line
                                : new_line == new_lines.end() ? *old_line
                                                              : std::min(*old_line, *new_line);
  const auto times_in = [&](const std::vector<std::string_view>& lines) {
    return fmt::format("`{}` is printed {}", line, support::counted(std::ranges::count(lines, line), "time"));
  };
  return Difference{"what is printed", "the order of the lines is not compared", times_in(old_lines),
                    times_in(new_lines)};
}

class Explorer {
 public:
  Explorer(const lang::LaunchFactory& prepare, lang::PreparedLaunch& first, report::Report& report, std::uint64_t runs)
      : prepare_(prepare), first_(first), report_(report), planned_(runs) {}

  /// Later runs are compared with the nearest that finished: of the same model, else of the same warp size, else any.
  void start_warp_size() { references_[1].reset(); }
  void start_model() { references_[0].reset(); }
  void run(const sim::Options& machine);

  std::uint64_t runs() const { return runs_; }
  std::uint64_t stopped_runs() const { return stopped_; }
  bool outputs_differ() const { return outputs_differ_; }
  sim::LaunchResult first_result;

 private:
  void compare_runs(const Run& before, const Run& after, const Axis& axis);

  const lang::LaunchFactory& prepare_;
  lang::PreparedLaunch& first_;
  report::Report& report_;
  std::uint64_t planned_, runs_ = 0, stopped_ = 0;
  bool outputs_differ_ = false;
  std::array<std::shared_ptr<Run>, 3> references_;
};

void Explorer::run(const sim::Options& machine) {
  const bool is_first = runs_++ == 0;
  const auto run = std::make_shared<Run>();
  run->machine = machine;
  run->prepared = is_first ? &first_ : &run->owned.emplace(prepare_(machine));
  sim::Options options = machine;
  options.profile &= is_first;
  options.print = [&printed = run->printed](std::string_view text) { printed += text; };
  lang::PreparedLaunch& prepared = *run->prepared;
  const report::LaunchContext context = prepared.context(machine.model);
  const sim::LaunchResult result = launch_for({.remark = fmt::format("run {} of {}: ", runs_, planned_)},
                                              *prepared.device, prepared.launch, options, context);
  if (is_first) {
    (machine.print ? machine.print : support::write_stdout)(run->printed);
    first_result = result;
  }
  const auto word = [&](const sim::Finding& finding) {
    report::Diagnostic diagnostic = report::describe(finding, context);
    diagnostic.notes.push_back(fmt::format("replay with `{}`", replay_options(machine)));
    return diagnostic;
  };
  show_running_warps(result, prepared.launch, context);
  show(tell(report_, result, {context, prepared.launch, word, /*is_rerun=*/!is_first}));
  if (report_.interrupted()) return;
  if (result.end != sim::LaunchResult::End::finished) {
    ++stopped_;
    return;
  }
  constexpr std::array axes{schedule_axis, model_axis, size_axis};
  for (std::size_t level = 0; level < axes.size(); ++level) {
    if (references_[level]) return compare_runs(*references_[level], *run, axes[level]);
    references_[level] = run;
  }
}

void Explorer::compare_runs(const Run& before, const Run& after, const Axis& axis) {
  const lang::PreparedLaunch &old_launch = *before.prepared, &new_launch = *after.prepared;
  std::vector<std::optional<Difference>> differences{compare_printed(before.printed, after.printed)};
  for (std::size_t index = 0; index < old_launch.buffers.size(); ++index) {
    const data::Buffer& buffer = old_launch.buffers[index];
    differences.push_back(
        compare(buffer, buffer.contents(*old_launch.device), new_launch.buffers[index].contents(*new_launch.device)));
  }
  for (const std::optional<Difference>& difference : differences) {
    if (!difference) continue;
    outputs_differ_ = true;
    const std::string kernel = isa::function_name(old_launch.module->functions[old_launch.launch.kernel].name);
    const report::Diagnostic diagnostic{
        .kind = std::string(report::output_differs_kind),
        .kernel = kernel,
        .headline = fmt::format("{} depends on {}", difference->subject, axis.name),
        .notes = {fmt::format("in `{}`; {}", kernel, difference->extent),
                  fmt::format("{} with `{}`", difference->before, replay_options(before.machine)),
                  fmt::format("{} with `{}`", difference->after, replay_options(after.machine))},
        .help = std::string(axis.help)};
    if (report_.add_from_rerun(diagnostic)) show({diagnostic});
  }
}

}  // namespace

sim::LaunchResult explore(const Request& request, const lang::LaunchFactory& prepare, lang::PreparedLaunch& first,
                          report::Report& report) {
  const sim::Options& own = request.machine;
  const std::uint64_t schedules = request.explore;
  const std::vector<unsigned> warp_sizes = request.warp_sizes.empty() ? std::vector{own.warp_size} : request.warp_sizes;
  const std::array models{own.model, own.model == sim::Model::stack ? sim::Model::independent : sim::Model::stack};
  Explorer explorer(prepare, first, report, warp_sizes.size() * models.size() * schedules);
  sim::Options machine = own;
  // Only then does a seed fix the run.
  machine.threads = 1;
  for (const unsigned warp_size : warp_sizes) {
    machine.warp_size = warp_size;
    explorer.start_warp_size();
    for (const sim::Model model : models) {
      machine.model = model;
      explorer.start_model();
      for (std::uint64_t schedule = 0; schedule < schedules && !report.interrupted(); ++schedule) {
        machine.seed = schedule == 0 ? own.seed : own.seed.value_or(0) + schedule;
        explorer.run(machine);
      }
    }
  }
  const std::uint64_t stopped = explorer.stopped_runs();
  support::write_stderr(
      fmt::format("warpsim: explored {} ({}, both models, {}); {}{}\n", support::counted(explorer.runs(), "run"),
                  support::counted(warp_sizes.size(), "warp size"), support::counted(schedules, "schedule"),
                  stopped == 0 ? "" : fmt::format("{} stopped at a finding; ", support::grouped(stopped)),
                  explorer.outputs_differ()       ? "outputs differ"
                  : explorer.runs() - stopped < 2 ? "there was nothing to compare"
                                                  : "no output differs"));
  return std::move(explorer.first_result);
}

}  // namespace warpsim::session
