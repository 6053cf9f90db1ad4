#include "frontend/cli/options.h"

#include <bit>

#include "frontend/support/log.h"
#include "frontend/support/text.h"
#include "sim/limits.h"
#include "frontend/support/numbers.h"

namespace warpsim::cli {
namespace {

constexpr unsigned largest_warp = 64;

sim::Model parse_model(const std::string& text) {
  const std::string name = support::lower_case(text);
  if (name != "stack" && name != "independent") throw isa::InputError("the models are `stack` and `independent`");
  return name == "stack" ? sim::Model::stack : sim::Model::independent;
}

std::vector<unsigned> parse_warp_sizes(const std::string& text) {
  std::vector<unsigned> sizes;
  for (const std::string_view part : support::split(text, ',')) {
    const std::uint64_t size = support::parse_count(part);
    if (!std::has_single_bit(size) || size > largest_warp)
      throw isa::InputError("a warp has 1, 2, 4, 8, 16, 32 or 64 lanes");
    if (std::ranges::find(sizes, size) == sizes.end()) sizes.push_back(size);
  }
  return sizes;
}

sim::Checks parse_checks(const std::string& text) {
  const std::string list = support::lower_case(text);
  sim::Checks checks{.race = false, .sync = false, .init = false};
  if (list == "none") return checks;
  for (const std::string_view part : support::split(list, ',')) {
    const std::string_view name = support::trim(part);
    if (name == "all") {
      checks.race = checks.sync = checks.init = true;
    } else if (name == "race") {
      checks.race = true;
    } else if (name == "sync") {
      checks.sync = true;
    } else if (name == "init") {
      checks.init = true;
    } else if (name == "acquire") {
      checks.race = checks.acquire = true;
    } else {
      throw isa::InputError("write `none`, or some of `all,race,sync,init,acquire`");
    }
  }
  return checks;
}

}  // namespace

std::vector<report::Suppression> ReportOptions::suppressions() const {
  std::vector<report::Suppression> rules(suppress.size());
  std::ranges::transform(suppress, rules.begin(), report::Suppression::parse);
  return rules;
}

Assignment parse_assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals != std::string::npos) {
    const std::string_view whole = text, name = support::trim(whole.substr(0, equals)),
                           value = support::trim(whole.substr(equals + 1));
    // In `f32[8]:fill=1` the name has been left out.
    const bool is_value = name.ends_with(":fill") || name.ends_with(":random");
    if (!name.empty() && !value.empty() && !is_value) return {std::string(name), std::string(value)};
  }
  throw isa::InputError("expected a name, `=` and a value",
                        "for example `n=1024`, `x=f32[1024]:iota` or `out=out.npy`");
}

void add_launch_options(CommandLine& line, LaunchRequest& request) {
  line.section("Launch");
  line.option("kernel", "NAME", "Mangled or plain name. Optional when the file has one kernel.", request.kernel);
  line.option("grid", "X[,Y[,Z]]", "Blocks in the grid. Default 1.",
              [&](const std::string& text) { request.grid = support::parse_dim3(text); });
  line.option("block", "X[,Y[,Z]]", "Threads in a block. Default 32; a shader brings its own.",
              [&](const std::string& text) { request.block = support::parse_dim3(text); });
  line.option("shared", "BYTES", "Dynamic shared memory.",
              [&](const std::string& text) { request.shared_bytes = support::parse_count(text); });
  line.option("arg", "NAME=VALUE",
              "One per kernel parameter, in order; NAME is your label for it. For a shader, NAME is a resource's name "
              "or binding.",
              [&](const std::string& text) { request.arguments.push_back(parse_assignment(text)); });
  line.option("global", "NAME=VALUE", "Fill a __device__ or __constant__ variable.",
              [&](const std::string& text) { request.globals.push_back(parse_assignment(text)); });
}

void add_simulation_options(CommandLine& line, SimulationOptions& options, bool warp_size_list) {
  sim::Options& machine = options.machine;
  options.warp_sizes = {machine.warp_size};
  line.section("Simulation");
  line.option(
      "model", "stack|independent",
      "How a warp handles divergence. Default: stack for one kernel. A whole program runs as under independent, "
      "but a lockstep-race is only a warning.",
      [&](const std::string& text) {
        machine.model = parse_model(text);
        options.model_is_named = true;
      });
  line.option("warp-size", "N",
              std::string("1, 2, 4, 8, 16, 32 (default) or 64.") + (warp_size_list ? " With --explore, a list." : ""),
              [&, warp_size_list](const std::string& text) {
                options.warp_sizes = parse_warp_sizes(text);
                if (options.warp_sizes.size() > 1 && !warp_size_list)
                  throw isa::InputError("only `run --explore` takes a list");
                machine.warp_size = options.warp_sizes.front();
              });
  line.choices({"1", "2", "4", "8", "16", "32", "64"});
  line.option("threads", "N", "CPU threads. Default: all cores.",
              [&](const std::string& text) { machine.threads = support::parse_count(text, 1, sim::limits::threads); });
  line.option("check", "LIST",
              "all (default), none, or some of race,sync,init. `all,acquire` also asks for acquiring fences. Bounds, "
              "alignment and deadlock are always checked.",
              [&](const std::string& text) { machine.checks = parse_checks(text); });
  line.choices({"all", "none", "race", "sync", "init", "acquire"});
  line.option("seed", "N", "Shuffle the schedule of blocks, warps and paths, repeatably.",
              [&](const std::string& text) { machine.seed = support::parse_count(text); });
  line.option("resident-blocks", "N", "Blocks that may be started and unfinished at once. Default: what an H100 holds.",
              [&](const std::string& text) { machine.resident_blocks = support::parse_count(text, 1); });
  line.option("max-steps", "N", "Stop a warp after N instructions.",
              [&](const std::string& text) { machine.max_steps = support::parse_count(text, 1); });
  line.option("no-shortcuts", "", "Turn every optimisation off. It is slower, and should change no answer.",
              [&](const std::string&) { machine.shortcuts = false; });
}

void add_report_options(CommandLine& line, ReportOptions& options) {
  line.section("Reporting");
  line.flag("strict", "Warnings fail the run too.", options.strict);
  line.option("suppress", "KIND[:FILE[:LINE]]", "Count such findings, but neither show them nor fail.",
              [&](const std::string& text) {
                report::Suppression::parse(text);
                options.suppress.push_back(text);
              });
  line.choices(report::all_kinds());
  line.flag("stats", "Print divergence and memory statistics.", options.stats);
  line.option("verbose", "", "Log the compilers and programs that are started, and the time of a kernel.",
              [](const std::string&) { support::start_logging(); });
  line.option("report", "FILE", "Write the JSON report, whatever the run finds.", options.report_file);
  line.option("sarif", "FILE", "Write the findings as SARIF, for code scanning.", options.sarif_file);
}

}  // namespace warpsim::cli
