#include "frontend/trace/touches.h"

#include <fmt/core.h>

#include <set>

#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/notation.h"
#include "frontend/trace/wording.h"

namespace warpsim::trace {
namespace {

struct Query {
  explicit Query(std::string_view text) : address(parse_number(text)), elements(parse_elements(text)) {
    if (!address && !elements) {
      throw isa::InputError(fmt::format("`{}` names no memory", text), "write NAME, NAME[3], NAME[3:8] or 0xADDRESS");
    }
  }

  bool matches(const Access& access, unsigned lane) const {
    const std::uint64_t offset = access.offsets[lane];
    if (address) return *address - (access.base + offset) < access.bytes;
    if (access.name != elements->name) return false;
    const std::uint64_t first = offset / access.element_bytes;
    const std::uint64_t last = (offset + access.bytes - 1) / access.element_bytes;
    return !elements->end || (first < *elements->end && last >= elements->begin);
  }

  std::optional<sim::Address> address;
  std::optional<ElementRange> elements;
};

std::string row(const Event& event, const Access& access, unsigned lane, const Reader& reader) {
  const Launch& launch = reader.launch();
  std::vector<std::string> values;
  for (std::size_t index = 0; index < event.values.size() && has_lane(event.executed, lane); ++index) {
    const Result& result = launch.program->code[event.pc].results[index];
    values.push_back(describe_result(result, format_value(event.values[index][lane], result.type)));
  }
  const std::string text = fmt::format("{:>6}  {:>8}  {:<34}  {:<28}  {:<16}  {}", reader.launch_number(), event.time,
                                       describe_thread(launch, event.block, event.warp * launch.warp_size + lane),
                                       summarise_access(access, lane_bit(lane)),
                                       describe_line(*launch.program, event.pc), support::join(values, "; "));
  return support::terminal_safe(text) + "\n";
}

}  // namespace

bool write_touches(const Selection& selection, std::string_view place, const Sink& sink) {
  constexpr std::size_t most_names = 32;
  const Query query(place);
  std::uint64_t rows = 0;
  std::set<std::string> names;
  const bool truncated = for_each_event(selection, [&](const Event& event, const Reader& reader) {
    for (const Access& access : event.accesses) {
      if (names.size() < most_names) names.insert(access.name);
      for (const unsigned lane : lanes_of(access.lanes)) {
        if (!query.matches(access, lane)) continue;
        if (rows++ == 0) {
          sink(fmt::format("launch      time  {:<34}  {:<28}  {:<16}  value\n", "who", "access", "source"));
        }
        sink(row(event, access, lane, reader));
      }
    }
  });
  if (rows == 0) {
    const std::string known = support::join({names.begin(), names.end()}, ", ");
    sink(support::terminal_safe(fmt::format("No recorded instruction touches {}.{}", place,
                                            names.empty() ? "" : " The trace has accesses to: " + known)));
    sink("\n");
  }
  return truncated;
}

}  // namespace warpsim::trace
