#include "frontend/report/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

constexpr std::size_t widest_source = 70;

std::string efficiency(const sim::FlowCounts& flow, unsigned warp_size) {
  if (flow.warp_instructions == 0) return "-";
  const double lanes = static_cast<double>(flow.warp_instructions) * warp_size;
  return fmt::format("{:.1f}%", 100 * static_cast<double>(flow.lane_instructions) / lanes);
}

std::string ratio(std::uint64_t amount, std::uint64_t requests) {
  return requests == 0 ? "-" : fmt::format("{:.1f}", static_cast<double>(amount) / static_cast<double>(requests));
}

std::string total(std::string_view name, std::string_view value) { return fmt::format("{:<20}{}\n", name, value); }

std::string traffic(std::string_view name, std::uint64_t requests, std::uint64_t amount, std::string_view unit) {
  if (requests == 0) return {};
  return total(name, fmt::format("{}, {} ({} per request)", support::counted(requests, "request"),
                                 support::counted(amount, unit), ratio(amount, requests)));
}

using Row = std::array<std::string, 7>;

Row row_of(std::uint32_t line, const sim::InstructionCounts& counts, unsigned warp_size) {
  const sim::FlowCounts& flow = counts.flow;
  const sim::MemoryCounts& memory = counts.memory;
  return {
      std::to_string(line),
      support::grouped(flow.warp_instructions),
      efficiency(flow, warp_size),
      flow.branches == 0
          ? "-"
          : fmt::format("{}/{}", support::grouped(flow.divergent_branches), support::grouped(flow.branches)),
      ratio(memory.global_load_sectors, memory.global_load_requests),
      ratio(memory.global_store_sectors, memory.global_store_requests),
      memory.shared_load_requests + memory.shared_store_requests == 0 ? "-" : support::grouped(memory.bank_conflicts)};
}

std::string table_of(const std::string& file, const std::map<std::uint32_t, sim::InstructionCounts>& lines,
                     unsigned warp_size, SourceFiles& sources) {
  std::vector<std::pair<Row, std::string_view>> rows{
      {{"", "warp", "SIMT", "divergent", "sectors", "sectors", "bank"}, ""},
      {{"line", "instructions", "efficiency", "branches", "per load", "per store", "conflicts"}, ""}};
  for (const auto& [line, counts] : lines) {
    rows.emplace_back(row_of(line, counts, warp_size), support::trim(sources.line(file, line).value_or("")));
  }
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const auto& [row, source] : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text = fmt::format("\n{}\n", support::terminal_safe(support::short_path(file)));
  for (const auto& [row, source] : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    }
    text += fmt::format("{}{:.{}}\n", source.empty() ? "" : "  ", support::terminal_safe(source), widest_source);
  }
  return text;
}

}  // namespace

std::string render_totals(const sim::Stats& stats, unsigned warp_size) {
  const sim::FlowCounts& flow = stats.flow;
  std::string text = total("time", fmt::format("{:.3f} ms", stats.seconds * 1000));
  text += total("warp instructions", support::grouped(flow.warp_instructions));
  text += total("lane instructions", support::grouped(flow.lane_instructions));
  text += total("SIMT efficiency", efficiency(flow, warp_size));
  text += total("branches", fmt::format("{}, of which {} divergent", support::grouped(flow.branches),
                                        support::grouped(flow.divergent_branches)));
  text += total("max stack depth", support::grouped(stats.max_stack_depth));
  if (!stats.memory) return text;
  const sim::MemoryCounts& memory = *stats.memory;
  text += traffic("global loads", memory.global_load_requests, memory.global_load_sectors, "sector");
  text += traffic("global stores", memory.global_store_requests, memory.global_store_sectors, "sector");
  text += traffic("shared loads", memory.shared_load_requests, memory.shared_load_wavefronts, "wavefront");
  text += traffic("shared stores", memory.shared_store_requests, memory.shared_store_wavefronts, "wavefront");
  if (memory.shared_load_requests + memory.shared_store_requests != 0) {
    text += total("bank conflicts", support::grouped(memory.bank_conflicts));
  }
  return text;
}

std::string render_lines(const sim::Stats& stats, unsigned warp_size, std::uint32_t kernel,
                         const LaunchContext& context) {
  std::map<std::string, std::map<std::uint32_t, sim::InstructionCounts>> files;
  for (const sim::InstructionCounts& counts : stats.instructions) {
    const isa::SourceLine source = isa::source_line(context.module, counts.code, kernel);
    sim::InstructionCounts& line = files[source.file][source.line];
    line.flow += counts.flow;
    line.memory += counts.memory;
  }
  std::string text;
  for (const auto& [file, lines] : files) text += table_of(file, lines, warp_size, context.sources);
  return text;
}

}  // namespace warpsim::report
