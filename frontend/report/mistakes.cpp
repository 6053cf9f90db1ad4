// One missing barrier makes a race of every pair of lines around it, and an uninitialised value of every read that came
// too early. A finding is folded under another only by one of the rules below, each of which names a single repair.
// Two findings that no rule joins stay apart, even in one variable.
#include "frontend/report/mistakes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "frontend/report/frames.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

using sim::Action;
using sim::Chain;

constexpr std::size_t most_listed_lines = 8, most_listed_groups = 4, most_compared = 256;

/// What the rules ask of a finding. Of a race, `first` ran first; of an uninitialised value, `second` fetched it.
struct Facts {
  explicit Facts(const Diagnostic& of)
      : diagnostic(&of), is_race(of.kind.ends_with("race")), is_uninitialized(of.kind == "uninitialized") {
    if (of.labels.empty()) return;
    first = sim::chain_of(of.labels.front().site);
    second = sim::chain_of(of.labels.back().site);
    first_writes = of.labels.front().site.action != Action::reads;
    second_writes = of.labels.back().site.action != Action::reads;
  }

  /// Whether a barrier anywhere between its sites would mend it.
  bool wants_barrier() const {
    return diagnostic->cause == "no-barrier" || diagnostic->cause == "lockstep" ||
           diagnostic->cause == "unnamed-memory";
  }
  bool has_site(const Chain& chain) const { return first == chain || second == chain; }
  bool overwrites() const { return is_race && first_writes && second_writes; }

  const Diagnostic* diagnostic;
  bool is_race, is_uninitialized, first_writes = false, second_writes = false;
  Chain first, second;
};

/// A compiler keeps all of a function's local variables in one array, whose name therefore tells nothing.
bool in_one_variable(const Facts& a, const Facts& b) {
  const std::string& memory = a.diagnostic->memory;
  return !memory.empty() && memory == b.diagnostic->memory && !memory.starts_with("__local_depot");
}

/// The barrier that goes just before the principal's second access lies between the other's two as well. A race from
/// one lap of a loop into the next is mended by a barrier at the loop's end.
bool same_barrier_mends(const Facts& principal, const Facts& other) {
  if (!principal.wants_barrier() || !other.wants_barrier()) return false;
  if (principal.diagnostic->cause == "lockstep" && other.diagnostic->cause != "lockstep") return false;
  if (!in_one_variable(principal, other) && (principal.overwrites() || principal.first_writes != other.first_writes ||
                                             principal.second_writes != other.second_writes)) {
    return false;
  }
  if (principal.first < principal.second) return other.first < principal.second && principal.second <= other.second;
  return principal.second < principal.first && other.second < other.first && other.second < principal.first &&
         principal.second < other.first;
}

/// The same lines of one function, reached through different calls of it.
bool same_lines_elsewhere(const Facts& a, const Facts& b) {
  if (a.diagnostic->kind != b.diagnostic->kind || a.diagnostic->cause != b.diagnostic->cause || a.first.empty() ||
      b.first.empty() || a.diagnostic->memory != b.diagnostic->memory) {
    return false;
  }
  const auto within_function = [](const Facts& facts) {
    const Label& label = facts.diagnostic->labels.front();
    const std::vector<std::size_t> quoted = quoted_frames(label);
    const auto own_line = static_cast<std::ptrdiff_t>(facts.first.size() - 1 - (quoted.empty() ? 0 : quoted.front()));
    const auto common = std::min(std::ranges::mismatch(facts.first, facts.second).in1 - facts.first.begin(), own_line);
    return std::set<Chain>{{facts.first.begin() + common, facts.first.end()},
                           {facts.second.begin() + common, facts.second.end()}};
  };
  return within_function(a) == within_function(b);
}

/// Races that no one barrier mends, but one change does: of an index, or of how a variable is shared.
bool same_sharing(const Facts& a, const Facts& b) {
  if (!a.is_race || !b.is_race || !in_one_variable(a, b)) return false;
  const bool meet = a.has_site(b.first) || a.has_site(b.second);
  if (a.overwrites() && b.overwrites() && a.wants_barrier() && b.wants_barrier()) return meet;
  if (a.diagnostic->cause != b.diagnostic->cause || a.diagnostic->cause == "no-barrier") return false;
  return a.diagnostic->cause == "lockstep"
             ? meet
             : a.first == b.first || a.second == b.second || (meet && a.diagnostic->cause == "different-blocks");
}

/// The read came before its write, or the write went to another thread's element, or nothing fills the variable.
bool leaves_unwritten(const Facts& cause, const Facts& other) {
  if (!other.is_uninitialized) return false;
  if (cause.is_uninitialized)
    return cause.second == other.second ? cause.diagnostic->memory == other.diagnostic->memory
                                        : in_one_variable(cause, other);
  return cause.is_race && in_one_variable(cause, other) && (cause.has_site(other.second) || cause.overwrites());
}

bool follows_from(const std::vector<const Facts*>& group, const Facts& other) {
  if (same_barrier_mends(*group.front(), other)) return true;
  return std::any_of(group.begin(), group.begin() + static_cast<std::ptrdiff_t>(std::min(group.size(), most_compared)),
                     [&](const Facts* member) {
                       return leaves_unwritten(*member, other) || same_sharing(*member, other) ||
                              same_lines_elsewhere(*member, other);
                     });
}

/// `lines 7-9, 12`, or with the names of files other than `home`.
std::string list_lines(const std::set<std::pair<std::string, std::uint32_t>>& lines, const std::string& home) {
  std::vector<std::string> ranges;
  for (auto first = lines.begin(); first != lines.end();) {
    if (ranges.size() == most_listed_lines) {
      ranges.emplace_back("...");
      break;
    }
    std::uint32_t last = first->second;
    auto next = std::next(first);
    for (; next != lines.end() && next->first == first->first && next->second == last + 1; ++next) ++last;
    ranges.push_back(fmt::format("{}{}{}",
                                 first->first == home ? "" : fmt::format("{}:", support::base_name(first->first)),
                                 first->second, last == first->second ? "" : fmt::format("-{}", last)));
    first = next;
  }
  return (lines.size() == 1 ? "line " : "lines ") + support::join(ranges, ", ");
}

}  // namespace

std::vector<Mistake> find_mistakes(const std::vector<Diagnostic>& diagnostics) {
  std::vector<Facts> all(diagnostics.begin(), diagnostics.end());
  // Causes come before their effects. Taking races by their second site, and the nearest first site, gives the fewest
  // barriers.
  std::ranges::stable_sort(all, [](const Facts& a, const Facts& b) {
    const auto rank = [](const Facts& facts) {
      return std::tuple(facts.diagnostic->severity, !facts.is_race, facts.diagnostic->kind != "race");
    };
    return std::forward_as_tuple(rank(a), a.second, b.first) < std::forward_as_tuple(rank(b), b.second, a.first);
  });
  std::vector<std::vector<const Facts*>> groups;
  for (const Facts& facts : all) {
    const auto group = std::ranges::find_if(groups, [&](const auto& members) { return follows_from(members, facts); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&facts);
  }
  std::vector<Mistake> mistakes;
  for (const std::vector<const Facts*>& group : groups) {
    Mistake& mistake = mistakes.emplace_back(Mistake{group.front()->diagnostic});
    for (std::size_t index = 1; index < group.size(); ++index) mistake.consequences.push_back(group[index]->diagnostic);
  }
  std::ranges::sort(mistakes, {}, &Mistake::principal);
  return mistakes;
}

Diagnostic fold(const Mistake& mistake) {
  Diagnostic folded = *mistake.principal;
  if (mistake.consequences.empty()) return folded;
  struct Tally {
    std::size_t findings = 0;
    std::set<std::pair<std::string, std::uint32_t>> lines;
  };
  std::map<std::pair<std::string, std::string>, Tally> tallies;
  for (const Diagnostic* consequence : mistake.consequences) {
    Tally& tally =
        tallies[{consequence->kind, consequence->memory.starts_with("__local_depot") ? "" : consequence->memory}];
    ++tally.findings;
    for (const Mark& mark : marks_of(consequence->labels)) tally.lines.emplace(mark.source.file, mark.source.line);
  }
  const std::string home = marks_of(folded.labels).front().source.file;
  std::string note = fmt::format("the same mistake seems to cause {}, which `--report` has in full:",
                                 support::counted(mistake.consequences.size(), "more finding"));
  std::size_t listed = 0;
  for (const auto& [subject, tally] : tallies) {
    if (listed++ == most_listed_groups) {
      note += "\n  ...";
      break;
    }
    note += fmt::format("\n  {} {}{} at {}", support::grouped(tally.findings), subject.first,
                        subject.second.empty() ? "" : fmt::format(" in `{}`", subject.second),
                        list_lines(tally.lines, home));
  }
  folded.notes.push_back(std::move(note));
  return folded;
}

}  // namespace warpsim::report
