#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "sim/stats.h"

namespace warpsim::report {

/// The kind of what `--explore` finds by comparing runs.
constexpr std::string_view output_differs_kind = "output-differs";
/// The kinds of what is found in a whole program, outside any one launch.
constexpr std::string_view stream_race_kind = "stream-race", failed_launch_kind = "failed-launch", leak_kind = "leak";

/// Every Diagnostic::kind.
std::vector<std::string> all_kinds();

/// Findings that are meant.
struct Suppression {
  /// From `KIND[:FILE[:LINE]]`. Throws isa::InputError.
  static Suppression parse(std::string_view text);
  /// FILE matches the end of a path, and any frame of any site will do.
  bool matches(const Diagnostic& diagnostic) const;

  std::string kind, file;
  std::uint32_t line = 0;  ///< 0: any.
};

/// Suppression::parse of each.
std::vector<Suppression> parse_suppressions(const std::vector<std::string>& texts);

/// All that a run found, over any number of launches.
class Report {
 public:
  explicit Report(std::vector<Suppression> suppressions = {});

  /// True if it is to be shown: not suppressed, and either the first of its kernel, kind and sites or graver than
  /// that. Otherwise it is only counted.
  bool add(Diagnostic diagnostic);
  /// As add, for another run of the same launch: counts are not added up.
  bool add_from_rerun(Diagnostic diagnostic);
  /// Adds the findings of one launch, or of a rerun of it. Returns those to be shown, each with its consequences folded
  /// under it.
  std::vector<Diagnostic> add_launch(std::vector<Diagnostic> diagnostics, bool is_rerun = false);
  /// For one that was suppressed elsewhere.
  void add_suppressed(Diagnostic diagnostic);
  /// Counts one launch.
  void add(const sim::Stats& stats);
  /// Adds the findings and statistics of another report, such as a child process's.
  void add(const Report& other);
  /// Counts launches whose statistics were summed elsewhere.
  void add(const sim::Stats& stats, std::uint64_t launches);
  void mark_interrupted() { interrupted_ = true; }

  const std::vector<Diagnostic>& findings() const { return findings_; }
  const std::vector<Diagnostic>& suppressed() const { return suppressed_; }
  /// Summed over the launches, without Stats::instructions.
  const sim::Stats& stats() const { return stats_; }
  std::uint64_t launches() const { return launches_; }
  bool interrupted() const { return interrupted_; }

  /// Whether one of the suppressions matches.
  bool is_suppressed(const Diagnostic& diagnostic) const;
  /// Whether a finding is grave enough to fail the run.
  bool fails(bool strict) const;
  /// One line, with its line feed: `warpsim: 1 error, 2 warnings, 1 suppressed`.
  std::string summary() const;

 private:
  bool merge(Diagnostic diagnostic, bool meant, bool add_counts);

  std::vector<Suppression> suppressions_;
  std::vector<Diagnostic> findings_, suppressed_;
  std::map<std::pair<bool, std::string>, std::size_t> places_;  ///< Into one of those two, by identity.
  std::set<std::string> folded_;  ///< The identities of those that were shown under another.
  sim::Stats stats_;
  std::uint64_t launches_ = 0;
  bool interrupted_ = false;
};

}  // namespace warpsim::report
