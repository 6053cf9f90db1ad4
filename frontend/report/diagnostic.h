#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/report/source_files.h"
#include "frontend/report/sync_lines.h"
#include "frontend/report/vocabulary.h"
#include "isa/symbols/debug_info.h"
#include "sim/finding.h"

namespace warpsim::report {

/// What happened at one site. Its frames name functions as the source does. Its `code` does not survive a trip
/// through JSON.
struct Label {
  sim::Site site;
  std::string text;                        ///< `written by thread (255,0,0), warp 7`
  std::string source_text;                 ///< The line of source; empty if its file cannot be read.
  std::string ptx_text;                    ///< The instruction, which is shown in that case.
  std::vector<std::string> frame_texts{};  ///< The line of source of each of the site's frames, where it is shown.
};

/// Which launch of a program it was, and where the host made it.
struct HostLaunch {
  std::uint64_t number = 1;
  std::string file;  ///< Empty if that is not known.
  std::uint32_t line = 0;
  std::string function{};  ///< In place of the file and line, if the program has no line tables.
};

/// A finding in words. It stands without the module or the source files. Its strings are not escaped.
struct Diagnostic {
  std::string kind;  ///< `lockstep-race`
  sim::Severity severity = sim::Severity::error;
  std::string kernel;  ///< Demangled, without parameters.
  std::uint64_t count = 1;
  std::string headline;            ///< What is wrong.
  std::vector<Label> labels;       ///< One per site; the first is the primary one.
  std::vector<std::string> notes;  ///< Each may have several lines.
  std::string help;                ///< What to do.
  std::optional<HostLaunch> launch{};
  std::string memory{};                  ///< The variable or buffer in question, if any.
  std::string cause{};                   ///< Of a race: `no-barrier`.
  std::vector<std::string> processes{};  ///< Of a whole program: the command line of each process that had it.
};

/// Names bytes as the source does, such as `items[3].mass`, where it knows better than `element_name`.
using PlaceNamer = std::function<std::optional<std::string>(const sim::MemoryPlace&)>;

/// The launch that a finding came from.
struct LaunchContext {
  const isa::Module& module;
  SourceFiles& sources;
  sim::Model model = sim::Model::stack;
  std::optional<Language> language;  ///< Default: by the extension of the first site's file.
  PlaceNamer name_place;             ///< May be empty.
  /// By function, found when first needed. So a launch's findings should share one context.
  mutable std::map<std::uint32_t, SyncLines> sync_lines;
  std::optional<HostLaunch> launch{};  ///< Of a whole program.
  isa::debug::Source debug_info = isa::debug::nothing;
  std::function<bool(const Diagnostic&)> is_suppressed{};  ///< For recorders to mark. May be empty.
};

/// Names bytes of a buffer that a kernel's parameter points to, if its elements are structs or arrays.
std::optional<std::string> name_through_parameter(const isa::debug::Info& info, std::uint32_t kernel,
                                                  std::size_t parameter, const sim::MemoryPlace& place);

Diagnostic describe(const sim::Finding& finding, const LaunchContext& context);
std::vector<Diagnostic> describe(const std::vector<sim::Finding>& findings, const LaunchContext& context);

/// Each warp's paths with their lanes, lines and what they wait for, as lines of unescaped text.
/// Neighbours in the same state share an entry.
std::string describe_warps(const std::vector<sim::WarpState>& warps, const LaunchContext& context);

/// `tile[17]`
std::string element_name(const sim::MemoryPlace& place);

}  // namespace warpsim::report
