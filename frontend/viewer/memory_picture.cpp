#include "frontend/viewer/memory_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "frontend/support/text.h"
#include "frontend/trace/counts.h"
#include "frontend/trace/lanes.h"

namespace warpsim::viewer {
namespace {

constexpr unsigned word_bytes = 4, sector_words = 8, banks = 32;
constexpr std::size_t sectors_per_row = 8, most_passes = 4, most_instructions = 50;

using Request = std::vector<trace::Access>;

/// The accesses that go to memory together, of those that the statistics count.
Request first_request(const trace::Event& step) {
  Request request;
  for (const trace::Access& access : step.accesses) {
    if (access.action == sim::Action::updates_atomically) continue;
    if (access.space != isa::Space::global && access.space != isa::Space::shared) continue;
    if (request.empty() || (access.space == request[0].space && access.part == request[0].part))
      request.push_back(access);
  }
  return request;
}

std::set<std::uint64_t> words_of(const Request& request, sim::LaneMask lanes) {
  std::set<std::uint64_t> words;
  for (const trace::Access& access : request) {
    for (const unsigned lane : trace::lanes_of(access.lanes & lanes)) {
      const sim::Address first = access.base + access.offsets[lane];
      for (auto word = first / word_bytes; word <= (first + access.bytes - 1) / word_bytes; ++word) words.insert(word);
    }
  }
  return words;
}

std::string draw_sectors(const Request& request) {
  std::map<std::uint64_t, std::string> sectors;
  for (const std::uint64_t word : words_of(request, ~sim::LaneMask{0})) {
    sectors.try_emplace(word / sector_words, sector_words, '.').first->second[word % sector_words] = '#';
  }
  std::string text;
  std::size_t drawn = 0;
  for (const auto& [number, words] : sectors) {
    text += fmt::format("{}[{}]", drawn % sectors_per_row == 0 ? "  " : "", words);
    if (++drawn % sectors_per_row == 0 || drawn == sectors.size()) text += '\n';
  }
  return text;
}

/// A row per pass, and a column per bank.
std::string draw_banks(const Request& request, unsigned warp_size) {
  const unsigned group = banks * word_bytes / std::clamp(request.front().bytes, word_bytes, 4 * word_bytes);
  std::vector<std::string> passes;
  for (unsigned first = 0; first < warp_size; first += group) {
    std::array<std::size_t, banks> next_pass{};
    next_pass.fill(passes.size());
    for (const std::uint64_t word : words_of(request, (trace::lane_bit(group) - 1) << first)) {
      const std::size_t pass = next_pass[word % banks]++;
      if (pass == passes.size()) passes.emplace_back(banks, '.');
      passes[pass][word % banks] = '#';
    }
  }
  std::string text;
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    if (pass + 1 < most_passes || pass + 1 == passes.size()) {
      text += fmt::format("  banks [{}] pass {}\n", passes[pass], pass + 1);
    } else if (pass + 1 == most_passes) {
      text += "        ...\n";
    }
  }
  return text;
}

struct Traffic {
  Request first;
  sim::MemoryCounts counts;
};

std::string totals_of(const Traffic& traffic) {
  const sim::MemoryCounts& counts = traffic.counts;
  if (traffic.first.front().space == isa::Space::global) {
    return fmt::format("{} in {}", support::counted(counts.global_load_sectors + counts.global_store_sectors, "sector"),
                       support::counted(counts.global_load_requests + counts.global_store_requests, "request"));
  }
  return fmt::format("{} in {}", support::counted(counts.bank_conflicts, "bank conflict"),
                     support::counted(counts.shared_load_requests + counts.shared_store_requests, "request"));
}

}  // namespace

std::string draw_accesses(const trace::Selection& selection, const trace::NumberSet& lines) {
  trace::Launch launch;
  std::map<trace::Pc, Traffic> instructions;
  trace::for_each_event(selection, [&](const trace::Event& event, const trace::Reader& reader) {
    if (event.kind != trace::Kind::step || !lines.contains(reader.launch().program->code[event.pc].line)) return;
    Request request = first_request(event);
    if (request.empty()) return;
    launch = reader.launch();
    instructions.try_emplace(event.pc, Traffic{std::move(request)}).first->second.counts +=
        trace::memory_of(event, launch.warp_size);
  });
  if (instructions.empty()) return {};
  std::string text;
  std::size_t drawn = 0;
  for (const auto& [pc, traffic] : instructions) {
    if (drawn++ == most_instructions) {
      return text +
             fmt::format("... and {} more; LINES narrows the picture\n", instructions.size() - most_instructions);
    }
    const trace::Access& access = traffic.first.front();
    text += fmt::format("line {}: {}; the first {}\n", launch.program->code[pc].line, totals_of(traffic),
                        trace::summarise_access(access, access.lanes));
    text +=
        access.space == isa::Space::global ? draw_sectors(traffic.first) : draw_banks(traffic.first, launch.warp_size);
  }
  return text;
}

}  // namespace warpsim::viewer
