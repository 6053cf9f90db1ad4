#include "frontend/cli/options.h"

#include <fmt/core.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <array>
#include <bit>

#include "frontend/report/report.h"
#include "frontend/support/log.h"
#include "frontend/support/numbers.h"
#include "frontend/support/text.h"
#include "frontend/viewer/pictures.h"
#include "sim/hardware.h"
#include "sim/limits.h"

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

/// A name that `--check` takes.
struct CheckName {
  std::string_view name;
  bool sim::Checks::*flag;
  bool sim::Checks::*checker;  ///< The same, unless the flag only makes a checker stricter.
};

constexpr std::array check_names{
#define WARPSIM_CHECKER(name, is_default) CheckName{#name, &sim::Checks::name, &sim::Checks::name},
#define WARPSIM_STRICTER(name, checker) CheckName{#name, &sim::Checks::name, &sim::Checks::checker},
#define WARPSIM_PROGRAM_CHECK(name, is_default) CheckName{#name, &sim::Checks::name, &sim::Checks::name},
#include "sim/checks.def"
};

/// Those that `all` stands for, or the others.
Words checks_that_are(bool is_default) {
  Words names;
  for (const CheckName& check : check_names) {
    if (sim::Checks{}.*check.flag == is_default) names.emplace_back(check.name);
  }
  return names;
}

sim::Checks parse_checks(const std::string& text) {
  const std::string list = support::lower_case(text);
  sim::Checks checks;
  for (const CheckName& check : check_names) checks.*check.flag = false;
  if (list == "none") return checks;
  for (const std::string_view part : support::split(list, ',')) {
    const std::string_view name = support::trim(part);
    if (name != "all" && std::ranges::count(check_names, name, &CheckName::name) == 0) {
      throw isa::InputError(fmt::format("write `none`, or some of `all,{},{}`",
                                        support::join(checks_that_are(true), ","),
                                        support::join(checks_that_are(false), ",")));
    }
    for (const CheckName& check : check_names) {
      if (name == "all" ? sim::Checks{}.*check.flag : name == check.name)
        checks.*check.flag = checks.*check.checker = true;
    }
  }
  return checks;
}

Compiler parse_compiler(const std::string& text) {
  const std::string name = support::lower_case(text);
  if (name == "nvcc") return Compiler::nvcc;
  if (name == "clang") return Compiler::clang;
  if (name == "slang") return Compiler::slang;
  throw isa::InputError("the compilers are nvcc and clang, and slang for HLSL");
}

void log_to_stderr(std::string_view message) {
  static const auto logger = [] {
    auto made = spdlog::stderr_logger_mt("warpsim");
    made->set_pattern("%n: [%T.%e] %v");
    return made;
  }();
  logger->info(message);
}

}  // namespace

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

void add_window_options(CommandLine& line, LaunchWindow& window) {
  line.option("launch-skip", "N", "In a whole program, let the first N launches (of --kernel) just run.",
              [&](const std::string& text) { window.skip = support::parse_count(text); });
  line.option("launch-count", "N", "Check and trace only the next N; the rest just run too.",
              [&](const std::string& text) { window.count = support::parse_count(text, 1); });
}

void add_simulation_options(CommandLine& line, Request& request, bool warp_size_list) {
  sim::Options& machine = request.machine;
  line.section("Simulation");
  line.option(
      "model", "stack|independent",
      "How a warp handles divergence. Default: stack for one kernel. A whole program runs as under independent, "
      "but a lockstep-race is only a warning.",
      [&](const std::string& text) {
        machine.model = parse_model(text);
        request.model_is_named = true;
      });
  line.option("warp-size", "N",
              std::string("1, 2, 4, 8, 16, 32 (default) or 64.") + (warp_size_list ? " With --explore, a list." : ""),
              [&, warp_size_list](const std::string& text) {
                request.warp_sizes = parse_warp_sizes(text);
                if (request.warp_sizes.size() > 1 && !warp_size_list)
                  throw isa::InputError("only `run --explore` takes a list");
                machine.warp_size = request.warp_sizes.front();
              });
  line.choices({"1", "2", "4", "8", "16", "32", "64"});
  line.option("arch", "sm_XX", "Be a GPU of this architecture, with its limits, and build CUDA source for it.",
              [&](const std::string& text) {
                request.compiler.architecture = support::lower_case(text);
                sim::hardware_of(request.compiler.architecture);
              });
  line.choices(sim::architectures());
  line.option("devices", "N", "How many GPUs a whole program sees. Default: 1.",
              [&](const std::string& text) { request.devices = support::parse_count(text, 1, most_devices); });
  line.option("threads", "N", "CPU threads. Default: all cores.",
              [&](const std::string& text) { machine.threads = support::parse_count(text, 1, sim::limits::threads); });
  line.option("check", "LIST",
              fmt::format("all (default), none, or some of {}. Only on request, as in `all,nan`: {}. Bounds, "
                          "alignment and deadlock are always checked.",
                          support::join(checks_that_are(true), ","), support::join(checks_that_are(false), ",")),
              [&](const std::string& text) { machine.checks = parse_checks(text); });
  Words checks{"all", "none"};
  for (const CheckName& check : check_names) checks.emplace_back(check.name);
  line.choices(checks);
  line.option("seed", "N", "Shuffle the schedule of streams, blocks, warps and paths, repeatably.",
              [&](const std::string& text) { machine.seed = support::parse_count(text); });
  line.option("resident-blocks", "N", "Blocks that may be started and unfinished at once. Default: what an H100 holds.",
              [&](const std::string& text) { machine.resident_blocks = support::parse_count(text, 1); });
  line.option("max-steps", "N", "Stop a warp after N instructions.",
              [&](const std::string& text) { machine.max_steps = support::parse_count(text, 1); });
  line.option("no-shortcuts", "", "Turn every optimisation off. It is slower, and should change no answer.",
              [&](const std::string&) { machine.shortcuts = false; });
}

void add_explore_option(CommandLine& line, std::uint64_t& schedules) {
  constexpr std::uint64_t most_schedules = 1'000'000;
  line.option(
      "explore", "N",
      "Run N schedules, and report any output that differs: of one kernel its buffers, under both models; of a whole "
      "program its standard output and exit status.",
      [&](const std::string& text) { schedules = support::parse_count(text, 1, most_schedules); });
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
              [](const std::string&) { support::log_to(log_to_stderr); });
  line.option("report", "FILE", "Write the JSON report, whatever the run finds.", options.report_file);
  line.option("sarif", "FILE", "Write the findings as SARIF, for code scanning.", options.sarif_file);
}

void add_compiler_options(CommandLine& line, CompilerOptions& options) {
  line.section("CUDA source (-I and -D are for shaders too)");
  line.option("compiler", "nvcc|clang|slang", "Default: nvcc where it is on the PATH. slang is for HLSL.",
              [&](const std::string& text) { options.compiler = parse_compiler(text); });
  line.option("include,I", "FOLDER", "Look for headers there too.", options.include_folders);
  line.option("define,D", "NAME[=VALUE]", "Define a macro.", options.definitions);
  line.option("optimize,O", "LEVEL", "The compiler's -O, from 0 to 3.",
              [&](const std::string& text) { options.optimisation = support::parse_count(text, 0, 3); });
  line.choices({"0", "1", "2", "3"});
  line.flag("device-debug,G",
            "Do not optimise device code, so that every access and variable is kept. Try it when a run finds nothing.",
            options.device_debug);
  line.option("compiler-option", "WORD", "Give the compiler one more word: --compiler-option=-std=c++20.",
              options.extra_words);
  line.section("Shaders");
  line.flag("robust", "Outside a resource, read zero and drop writes, with a warning.", options.robust);
  line.flag("16-bit-types", "HLSL's half has 16 bits.", options.sixteen_bit_types);
}

void add_buffer_options(CommandLine& line, Request& request) {
  line.option("print", "NAME[:TYPE]", "Show a buffer or module variable after the run.", request.prints);
  line.option("save", "NAME[:TYPE]=FILE", "Write it as .npy, .csv or .bin.",
              [&](const std::string& text) { request.saves.push_back(parse_assignment(text)); });
}

void add_drawing_option(CommandLine& line, Words& drawings) {
  line.option(
      "draw", "PICTURE[:LINES]",
      "Draw block 0 in the terminal: its lanes over time, those and the stack, or its memory accesses. PICTURE is "
      "lanes, stack or memory. --trace-block and --trace-warp choose another part.",
      [&](const std::string& text) {
        viewer::parse_picture(text);
        drawings.push_back(text);
      });
  line.choices({viewer::picture_names.begin(), viewer::picture_names.end()});
}

void add_filter_options(CommandLine& line, const std::string& prefix, const CommandLine::Handler& take) {
  const auto add = [&](const std::string& key, const char* value_name, const char* help) {
    line.option(prefix + key, value_name, help, [key, take](const std::string& value) { take(key + "=" + value); });
  };
  add("block", "X[,Y[,Z]]", "Only this block. May be repeated.");
  add("warp", "LIST", "Only these warps of each block, such as 0,4-7.");
  add("lines", "LIST", "Only the instructions of these source lines, such as 10-20.");
  add("events", "LIST", "Only some of step, memory, branch, stack, barrier and finding.");
  line.choices({"step", "memory", "branch", "stack", "barrier", "finding"});
}

void add_recording_options(CommandLine& line, RecordingOptions& options) {
  line.section("Recording");
  line.option("trace", "FILE", "Record what every lane did, as JSON Lines; compressed if FILE ends in .zst.",
              options.trace_file);
  line.option("html", "FILE", "Write the one-file HTML view.", options.html_file);
  add_filter_options(line, "trace-", [&options](const std::string& word) {
    trace::Filter().add(word);
    options.filter.push_back(word);
  });
}

}  // namespace warpsim::cli
