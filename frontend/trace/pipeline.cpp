#include "frontend/trace/pipeline.h"

#include <fmt/core.h>

#include "frontend/support/text.h"
#include "frontend/trace/json_text.h"
#include "frontend/trace/wording.h"
#include "isa/symbols/names.h"

namespace warpsim::trace {
namespace {

/// Stages and barriers are often parts of one array of bytes, so an offset says more than an index.
std::string name_at(const sim::BlockView& block, sim::Address address) {
  const std::optional<sim::MemoryPlace> place = block.place_of(address);
  if (!place) return "";
  return isa::variable_name(place->name) + (place->offset == 0 ? "" : fmt::format("+{}", place->offset));
}

}  // namespace

Pipeline Pipeline::of(const sim::BlockView& block, const ProgramIndex& index) {
  Pipeline pipeline;
  for (const sim::Flight& flight : block.flights()) {
    pipeline.work.push_back({index.pc_of(flight.code), flight.warp, name_at(block, flight.tile), flight.bytes,
                             flight.barrier == 0 ? "" : name_at(block, flight.barrier)});
  }
  for (const auto& [barrier, phase, arrivals, bytes] : block.barrier_phases())
    pipeline.barriers.push_back({name_at(block, barrier), phase, arrivals, bytes});
  return pipeline;
}

std::vector<std::string> Pipeline::describe(const Program& program) const {
  std::vector<std::string> lines;
  lines.reserve(work.size() + barriers.size());
  for (const Work& item : work) {
    const bool is_product = program.code[item.pc].text.find("wgmma") != std::string::npos;
    lines.push_back(fmt::format("in flight: warp {}'s {} at {}, on {} bytes at {}, until {}", item.warp,
                                is_product ? "product" : "copy", describe_line(program, item.pc), item.bytes, item.tile,
                                item.barrier.empty() ? "a wait for its group" : "a wait on " + item.barrier));
  }
  for (const Barrier& barrier : barriers) {
    lines.push_back(fmt::format("mbarrier {}: phase {} lacks {}{}", barrier.name, barrier.phase,
                                support::counted(barrier.arrivals, "arrival"),
                                barrier.bytes > 0 ? fmt::format(" and {} bytes", barrier.bytes) : ""));
  }
  return lines;
}

std::string Pipeline::json() const {
  std::vector<std::string> items, states;
  items.reserve(work.size());
  states.reserve(barriers.size());
  for (const Work& item : work) {
    items.push_back(fmt::format(R"({{"pc":{},"warp":{},"tile":{},"bytes":{},"barrier":{}}})", item.pc, item.warp,
                                json_string(item.tile), item.bytes, json_string(item.barrier)));
  }
  for (const Barrier& barrier : barriers) {
    states.push_back(fmt::format(R"({{"name":{},"phase":{},"arrivals":{},"bytes":{}}})", json_string(barrier.name),
                                 barrier.phase, barrier.arrivals, barrier.bytes));
  }
  return fmt::format(R"({{"work":{},"barriers":{}}})", json_list(items), json_list(states));
}

}  // namespace warpsim::trace
