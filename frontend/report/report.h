#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "sim/stats.h"

namespace warpsim::report {

/// Findings that are meant.
struct Suppression {
  /// From `KIND[:FILE[:LINE]]`. Throws isa::InputError.
  static Suppression parse(std::string_view text);
  /// FILE matches the end of a path, and either site will do.
  bool matches(const Diagnostic& diagnostic) const;

  std::string kind, file;
  std::uint32_t line = 0;  ///< 0: any.
};

/// All that a run found, over any number of launches.
class Report {
 public:
  explicit Report(std::vector<Suppression> suppressions = {});

  /// True if it is to be shown: not suppressed, and either the first of its kernel, kind and lines or graver than
  /// that. Otherwise it is only counted.
  bool add(Diagnostic diagnostic);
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

  /// Whether the exit status is 1.
  bool fails(bool strict) const;
  /// One line: `warpsim: 1 error, 2 warnings, 1 suppressed`.
  std::string summary() const;

 private:
  std::vector<Suppression> suppressions_;
  std::vector<Diagnostic> findings_, suppressed_;
  sim::Stats stats_;
  std::uint64_t launches_ = 0;
  bool interrupted_ = false;
};

}  // namespace warpsim::report
