#include "frontend/report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "frontend/report/mistakes.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

bool path_ends_with(const std::string& path, const std::string& ending) {
  const auto rooted = [](const std::string& name) {
    return (std::filesystem::path("/") / name).lexically_normal().string();
  };
  return rooted(path).ends_with(rooted(ending)) || std::filesystem::absolute(ending).lexically_normal() ==
                                                       std::filesystem::absolute("./" + path).lexically_normal();
}

std::string identity_of(const Diagnostic& diagnostic) {
  std::vector<std::string> sites;
  for (const Label& label : diagnostic.labels) {
    std::string& site = sites.emplace_back();
    for (const auto& [file, line] : sim::chain_of(label.site)) site += fmt::format("{}:{} ", file, line);
  }
  std::ranges::sort(sites);
  return support::join(
      {diagnostic.kernel, diagnostic.kind, sites.empty() ? diagnostic.headline : support::join(sites, "\n")}, "\n");
}

}  // namespace

std::vector<std::string> all_kinds() {
  return {
#define WARPSIM_KIND(name, spelling) spelling,
#include "sim/checks.def"
      std::string(output_differs_kind), std::string(stream_race_kind), std::string(failed_launch_kind),
      std::string(leak_kind)};
}

Suppression Suppression::parse(std::string_view text) {
  Suppression suppression;
  const std::size_t colon = std::min(text.find(':'), text.size());
  suppression.kind = support::lower_case(text.substr(0, colon));
  const std::vector<std::string> kinds = all_kinds();
  if (std::ranges::find(kinds, suppression.kind) == kinds.end()) {
    throw isa::InputError(fmt::format("`{}` is not a kind of finding", suppression.kind),
                          "the kinds are " + support::join(kinds, ", "));
  }
  if (colon == text.size()) return suppression;
  std::string_view file = text.substr(colon + 1);
  if (const std::size_t last = file.rfind(':'); last != std::string_view::npos) {
    const char* const end = file.data() + file.size();
    if (std::from_chars(file.data() + last + 1, end, suppression.line).ptr != end || suppression.line == 0) {
      throw isa::InputError(fmt::format("`{}` is not a line number", file.substr(last + 1)),
                            "write KIND[:FILE[:LINE]]");
    }
    file = file.substr(0, last);
  }
  if (file.find_first_not_of("0123456789") == std::string_view::npos) {
    throw isa::InputError("the file's name is missing", "write KIND[:FILE[:LINE]]");
  }
  suppression.file = file;
  return suppression;
}

std::vector<Suppression> parse_suppressions(const std::vector<std::string>& texts) {
  std::vector<Suppression> rules(texts.size());
  std::ranges::transform(texts, rules.begin(), Suppression::parse);
  return rules;
}

bool Suppression::matches(const Diagnostic& diagnostic) const {
  const auto is_named = [&](const isa::SourceLine& source) {
    return (line == 0 || line == source.line) && path_ends_with(source.file, file);
  };
  const auto passes_through = [&](const Label& label) {
    return is_named(label.site.source) || std::ranges::any_of(label.site.frames, is_named, &isa::CallFrame::source);
  };
  return kind == diagnostic.kind && (file.empty() || std::ranges::any_of(diagnostic.labels, passes_through));
}

Report::Report(std::vector<Suppression> suppressions) : suppressions_(std::move(suppressions)) {}

bool Report::add(Diagnostic diagnostic) {
  const bool meant = is_suppressed(diagnostic);
  return merge(std::move(diagnostic), meant, true) && !meant;
}

bool Report::add_from_rerun(Diagnostic diagnostic) {
  const bool meant = is_suppressed(diagnostic);
  return merge(std::move(diagnostic), meant, false) && !meant;
}

std::vector<Diagnostic> Report::add_launch(std::vector<Diagnostic> diagnostics, bool is_rerun) {
  std::vector<Diagnostic> news;
  for (Diagnostic& diagnostic : diagnostics) {
    if (is_rerun ? add_from_rerun(diagnostic) : add(diagnostic)) news.push_back(std::move(diagnostic));
  }
  std::vector<Diagnostic> shown;
  for (const Mistake& mistake : find_mistakes(news)) {
    folded_.erase(identity_of(*mistake.principal));
    for (const Diagnostic* consequence : mistake.consequences) folded_.insert(identity_of(*consequence));
    shown.push_back(fold(mistake));
  }
  return shown;
}

void Report::add_suppressed(Diagnostic diagnostic) { merge(std::move(diagnostic), true, true); }

bool Report::is_suppressed(const Diagnostic& diagnostic) const {
  return std::ranges::any_of(suppressions_, [&](const Suppression& rule) { return rule.matches(diagnostic); });
}

bool Report::merge(Diagnostic diagnostic, bool meant, bool add_counts) {
  std::vector<Diagnostic>& list = meant ? suppressed_ : findings_;
  const auto [place, is_new] = places_.try_emplace({meant, identity_of(diagnostic)}, list.size());
  if (is_new) {
    list.push_back(std::move(diagnostic));
    return true;
  }
  Diagnostic& kept = list[place->second];
  const std::uint64_t total = kept.count + diagnostic.count;
  const bool graver = diagnostic.severity < kept.severity;
  std::vector<std::string> processes = std::move(kept.processes);
  for (const std::string& process : diagnostic.processes) {
    if (std::ranges::find(processes, process) == processes.end()) processes.push_back(process);
  }
  if (graver) kept = std::move(diagnostic);
  kept.processes = std::move(processes);
  if (add_counts) kept.count = total;
  return graver;
}

void Report::add(const sim::Stats& stats) { add(stats, 1); }

void Report::add(const sim::Stats& stats, std::uint64_t launches) {
  launches_ += launches;
  stats_.seconds += stats.seconds;
  stats_.flow += stats.flow;
  stats_.max_stack_depth = std::max(stats_.max_stack_depth, stats.max_stack_depth);
  if (stats.memory) stats_.memory = stats_.memory.value_or(sim::MemoryCounts{}) += *stats.memory;
}

void Report::add(const Report& other) {
  for (const Diagnostic& diagnostic : other.findings_) add(diagnostic);
  for (const Diagnostic& diagnostic : other.suppressed_) add_suppressed(diagnostic);
  add(other.stats_, other.launches_);
  folded_.insert(other.folded_.begin(), other.folded_.end());
  interrupted_ |= other.interrupted_;
}

bool Report::fails(bool strict) const {
  return std::ranges::any_of(findings_,
                             [&](const Diagnostic& d) { return strict || d.severity == sim::Severity::error; });
}

std::string Report::summary() const {
  std::size_t errors = 0, warnings = 0;
  for (const Diagnostic& diagnostic : findings_) {
    if (!folded_.contains(identity_of(diagnostic))) ++(diagnostic.severity == sim::Severity::error ? errors : warnings);
  }
  std::vector<std::string> parts;
  if (errors != 0) parts.push_back(support::counted(errors, "error"));
  if (warnings != 0) parts.push_back(support::counted(warnings, "warning"));
  if (!folded_.empty()) parts.push_back(support::counted(folded_.size(), "consequence"));
  if (parts.empty()) parts.emplace_back("no findings");
  if (!suppressed_.empty()) parts.push_back(support::grouped(suppressed_.size()) + " suppressed");
  return fmt::format("warpsim: {}{}{}\n", support::join(parts, ", "),
                     launches_ == 1 ? "" : fmt::format(" in {} launches", support::grouped(launches_)),
                     interrupted_ ? " before the interrupt" : "");
}

}  // namespace warpsim::report
