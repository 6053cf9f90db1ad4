#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/compiler_options.h"
#include "sim/launch.h"

namespace warpsim {

using Words = std::vector<std::string>;

/// `NAME=VALUE`
struct Assignment {
  std::string name, value;
};

/// What to launch, as the user wrote it.
struct LaunchRequest {
  Words files{};  ///< At least one; only CUDA source may have more.
  std::string kernel{};
  sim::Dim3 grid{};
  std::optional<sim::Dim3> block{};
  std::uint64_t shared_bytes = 0;
  std::vector<Assignment> arguments{}, globals{};
};

/// What to say of the run.
struct ReportOptions {
  bool strict = false, stats = false;
  std::string report_file{}, sarif_file{};
  Words suppress{};  ///< Each is `KIND[:FILE[:LINE]]`.
};

struct RecordingOptions {
  std::string trace_file{}, html_file{};
  Words filter{};  ///< Such as `block=1,0`, `warp=0-3`, `lines=5-9` or `events=memory,barrier`.

  bool wanted() const { return !trace_file.empty() || !html_file.empty(); }
};

struct DebugOptions {
  Words command_files{};  ///< Run first, in order.
  bool batch = false;     ///< Quit after them, instead of reading standard input.
  std::string editor{};   ///< If set, the address at which `warpsim dap` passes on an editor's requests.
};

/// Which launches of a program's process are checked and recorded, among those of the chosen kernel. The rest just run.
struct LaunchWindow {
  std::uint64_t skip = 0;
  std::optional<std::uint64_t> count{};  ///< Default: all that follow.

  bool is_everything() const { return skip == 0 && !count; }
  /// Launches are numbered from 0.
  bool contains(std::uint64_t launch) const { return launch >= skip && (!count || launch - skip < *count); }
};

constexpr unsigned most_devices = 64;

/// All that can be asked of one run, as plain data. The command line fills it in, and so may a user of the library.
struct Request {
  LaunchRequest launch{};
  CompilerOptions compiler{};
  sim::Options machine{};
  ReportOptions reporting{};
  RecordingOptions recording{};

  Words prints{};                      ///< Each is `NAME[:TYPE]`.
  std::vector<Assignment> saves{};     ///< `NAME[:TYPE]` and a file.
  Words drawings{};                    ///< Each is `PICTURE[:LINES]`.
  std::uint64_t explore = 0;           ///< How many schedules to compare; 0 for a single run.
  std::vector<unsigned> warp_sizes{};  ///< For `explore` to compare. The first must be that of `machine`.
  std::optional<DebugOptions> debugging{};

  Words program_arguments{};  ///< For a program's main().
  LaunchWindow checked_launches{};
  bool model_is_named = false;  ///< Otherwise a whole program gets the model that suits it.
  Words config_files{};         ///< Where this came from, so that no output replaces them.
  unsigned devices = 1;         ///< How many a whole program sees.
};

}  // namespace warpsim
