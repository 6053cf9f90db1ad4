#include "frontend/trace/event_parser.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "frontend/report/formats/json.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/line_stream.h"
#include "sim/hardware.h"

namespace warpsim::trace {
namespace {

static_assert(LineReader::padding >= simdjson::SIMDJSON_PADDING);

using Element = simdjson::dom::element;
using Array = simdjson::dom::array;
using Object = simdjson::dom::object;

constexpr std::uint64_t any_32_bits = std::uint64_t{1} << 32;
constexpr std::size_t most_results = 4096;  // Of one instruction.

[[noreturn]] void refuse(std::string_view key) { throw FormatError(fmt::format("`{}` is missing or wrong", key)); }

std::optional<Element> optional_field(Element object, std::string_view key) {
  Element found;
  return object[key].get(found) == simdjson::SUCCESS ? std::optional(found) : std::nullopt;
}

template <class Type = Element>
Type field(Element object, std::string_view key) {
  Type value{};
  if (object[key].get(value) != simdjson::SUCCESS) refuse(key);
  return value;
}

std::string text(Element object, std::string_view key) { return std::string(field<std::string_view>(object, key)); }

std::uint64_t below(Element object, std::string_view key, std::uint64_t limit) {
  const auto number = field<std::uint64_t>(object, key);
  if (number >= limit) refuse(key);
  return number;
}

template <class Enum, std::size_t count>
Enum word(Element object, std::string_view key, const std::array<std::string_view, count>& names) {
  const auto* name = std::ranges::find(names, field<std::string_view>(object, key));
  if (name == names.end()) refuse(key);
  return static_cast<Enum>(name - names.begin());
}

std::uint64_t hex(Element element) {
  const std::string_view digits = element;
  std::uint64_t bits = 0;
  if (!digits.starts_with("0x")) throw FormatError("bits must start with 0x");
  const auto [end, error] = std::from_chars(digits.begin() + 2, digits.end(), bits, 16);
  if (error != std::errc{} || end != digits.end()) throw FormatError("bits must be at most 16 hexadecimal digits");
  return bits;
}

sim::LaneMask mask(Element object, std::string_view key, sim::LaneMask allowed) {
  const sim::LaneMask lanes = hex(field(object, key));
  if ((lanes & ~allowed) != 0) refuse(key);
  return lanes;
}

sim::LaneMask whole_warp(const Launch& launch) { return ~sim::LaneMask{0} >> (most_lanes - launch.warp_size); }

std::uint64_t value(Element element, isa::Type type) {
  if (element.is_string()) return hex(element);
  if (type == isa::Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(double{element}));
  if (type == isa::Type::f64) return std::bit_cast<std::uint64_t>(double{element});
  return std::int64_t{element};
}

void read_lanes(Element element, sim::LaneMask lanes, isa::Type type, LaneBits& bits) {
  const std::uint64_t kept = truncated(~std::uint64_t{0}, type);
  if (lanes == 0) throw FormatError("there are values for no lane");
  if (element.is_array()) {
    if (Array(element).size() != static_cast<std::size_t>(std::popcount(lanes))) {
      throw FormatError("a list of values does not have one for each lane");
    }
    auto lane = lanes_of(lanes);
    for (const Element item : Array(element)) {
      bits[*lane] = value(item, type) & kept;
      ++lane;
    }
    return;
  }
  const std::uint64_t first = value(element.is_object() ? field(element, "first") : element, type);
  const std::uint64_t step = element.is_object() ? field<std::int64_t>(element, "step") : 0;
  for (const unsigned lane : lanes_of(lanes)) bits[lane] = (first + step * (lane - *lanes_of(lanes))) & kept;
}

CodeLine read_code_line(Element json, const Program& program) {
  CodeLine code{.text = text(json, "text")};
  if (optional_field(json, "label")) code.label = text(json, "label");
  code.ptx_line = below(json, "ptx_line", any_32_bits);
  code.file = below(json, "file", program.files.size());
  code.line = below(json, "line", any_32_bits);
  code.is_branch = optional_field(json, "branch") && field<bool>(json, "branch");
  if (const auto results = optional_field(json, "results")) {
    if (Object(*results).size() > most_results) refuse("results");
    for (const auto [name, type_name] : Object(*results)) {
      const std::optional<isa::Type> type = isa::type_named(std::string_view(type_name));
      if (!type) refuse("results");
      code.results.push_back({std::string(name), *type});
    }
  }
  if (const auto variables = optional_field(json, "variables")) {
    for (Result& result : code.results) {
      if (optional_field(*variables, result.name.c_str())) result.variable = text(*variables, result.name.c_str());
    }
  }
  return code;
}

/// Reads the next of some runs of instructions that together make up the code.
template <class Run>
Run& add_run(Element json, std::vector<Run>& runs, Pc code_size) {
  const Pc begin = runs.empty() ? 0 : runs.back().end;
  Run& run = runs.emplace_back();
  run.begin = below(json, "begin", code_size);
  run.end = below(json, "end", code_size + std::uint64_t{1});
  if (run.begin != begin || run.end <= begin) refuse("begin");
  return run;
}

Layout read_layout(Element json) {
  Layout layout{.element_bytes = field<std::uint64_t>(json, "element")};
  if (layout.element_bytes == 0) refuse("element");
  for (const std::uint64_t length : field<Array>(json, "shape")) layout.shape.push_back(length);
  for (const Element member : field<Array>(json, "members"))
    layout.members.push_back(
        {text(member, "name"), field<std::uint64_t>(member, "offset"), field<std::uint64_t>(member, "bytes")});
  return layout;
}

std::shared_ptr<const Program> read_program(Element json) {
  Program program;
  if (const auto layouts = optional_field(json, "layouts")) {
    for (const auto [name, layout] : Object(*layouts)) program.layouts.emplace(name, read_layout(layout));
  }
  for (const Element file : field<Array>(json, "files")) {
    program.files.push_back({text(file, "name")});
    if (optional_field(file, "text")) program.files.back().text = text(file, "text");
  }
  for (const Element code : field<Array>(json, "code")) program.code.push_back(read_code_line(code, program));
  const Pc size = program.code.size();
  for (const Element function : field<Array>(json, "functions")) {
    add_run(function, program.functions, size).name = text(function, "name");
  }
  for (const Element item : field<Array>(json, "blocks")) {
    CodeBlock& block = add_run(item, program.blocks, size);
    for (const std::uint64_t successor : field<Array>(item, "successors")) {
      if (successor >= size) refuse("successors");
      block.successors.push_back(successor);
    }
    if (optional_field(item, "reconvergence")) block.reconvergence = below(item, "reconvergence", size);
  }
  if (program.functions.empty() || program.functions.back().end != size) refuse("functions");
  if (program.blocks.empty() || program.blocks.back().end != size) refuse("blocks");
  return std::make_shared<const Program>(std::move(program));
}

sim::Dim3 read_shape(Element json, std::string_view key, sim::Dim3 largest) {
  const auto side = [&](std::size_t axis, std::uint32_t most) {
    const std::uint64_t size = field<Array>(json, key).at(axis);
    if (size == 0 || size > most) refuse(key);
    return static_cast<std::uint32_t>(size);
  };
  return {side(0, largest.x), side(1, largest.y), side(2, largest.z)};
}

Launch read_launch(Element json, std::shared_ptr<const Program> program) {
  Launch launch{.program = std::move(program), .kernel = text(json, "kernel")};
  launch.grid = read_shape(json, "grid_size", sim::hardware::largest_grid);
  launch.block = read_shape(json, "block_size", sim::hardware::largest_block);
  launch.warp_size = below(json, "warp_size", most_lanes + 1);
  launch.model = word<sim::Model>(json, "model", model_names);
  launch.filtered = field<bool>(json, "filtered");
  if (launch.block.volume() > sim::hardware::threads_per_block) refuse("block_size");
  if (!std::has_single_bit(launch.warp_size)) refuse("warp_size");
  return launch;
}

void read_access(Element json, sim::LaneMask allowed, Access& access) {
  access.action = word<sim::Action>(json, "action", action_names);
  access.space = word<isa::Space>(json, "space", space_names);
  access.name = field<std::string_view>(json, "name");
  access.base = hex(field(json, "base"));
  access.element_bytes = below(json, "element", any_32_bits);
  access.bytes = below(json, "bytes", 1024);
  access.part = optional_field(json, "part") ? below(json, "part", any_32_bits) : 0;
  access.lanes = mask(json, "mask", allowed);
  if (access.element_bytes == 0 || access.bytes == 0) refuse("bytes");
  read_lanes(field(json, "offsets"), access.lanes, isa::Type::u64, access.offsets);
}

Pipeline read_pipeline(Element json, const Launch& launch) {
  const auto number = [](Element item, std::string_view key, std::uint64_t limit) {
    return static_cast<std::uint32_t>(below(item, key, limit));
  };
  Pipeline pipeline;
  for (const Element item : field<Array>(json, "work")) {
    pipeline.work.push_back({number(item, "pc", launch.program->code.size()), number(item, "warp", UINT32_MAX),
                             text(item, "tile"), number(item, "bytes", UINT32_MAX), text(item, "barrier")});
  }
  for (const Element item : field<Array>(json, "barriers")) {
    pipeline.barriers.push_back({text(item, "name"), field<std::uint64_t>(item, "phase"),
                                 number(item, "arrivals", UINT32_MAX), field<std::int64_t>(item, "bytes")});
  }
  return pipeline;
}

void read_instruction(Element json, const Launch& launch, Event& event) {
  event.time = field<std::uint64_t>(json, "time");
  event.pc = below(json, "pc", launch.program->code.size());
  event.active = mask(json, "active", whole_warp(launch));
  event.executed = optional_field(json, "executed") ? mask(json, "executed", event.active) : event.active;
  if (const auto values = optional_field(json, "values")) {
    for (const Result& result : launch.program->code[event.pc].results) {
      read_lanes(field(*values, result.name), event.executed, result.type, event.values.emplace_back());
    }
  }
  if (const auto accesses = optional_field(json, "accesses")) {
    for (const Element access : Array(*accesses))
      read_access(access, whole_warp(launch), event.accesses.emplace_back());
  }
  if (const auto pipeline = optional_field(json, "pipeline")) event.pipeline = read_pipeline(*pipeline, launch);
}

StackEntry read_entry(Element json, const Launch& launch) {
  const std::size_t code_size = launch.program->code.size();
  StackEntry entry;
  entry.pc = below(json, "pc", code_size);
  entry.mask = mask(json, "mask", whole_warp(launch));
  if (optional_field(json, "reconvergence")) entry.reconvergence = below(json, "reconvergence", code_size);
  if (optional_field(json, "call_depth")) entry.call_depth = below(json, "call_depth", any_32_bits);
  if (optional_field(json, "waiting")) entry.waiting = word<sim::Waiting>(json, "waiting", waiting_names);
  if (entry.waiting == sim::Waiting::barrier) entry.barrier = below(json, "barrier", any_32_bits);
  return entry;
}

void read_barrier(Element json, const Launch& launch, Event& event) {
  event.barrier = below(json, "barrier", any_32_bits);
  event.released.clear();
  for (const Element lanes : field<Array>(json, "released")) event.released.push_back(hex(lanes));
  if (event.released.size() > launch.warps_per_block()) refuse("released");
  event.released.resize(launch.warps_per_block());
}

Finding read_finding(Element json, const Launch& launch) {
  Finding finding{report::diagnostic_from_json(simdjson::minify(field(json, "finding")))};
  for (const Element at : field<Array>(json, "at")) {
    Site& site = finding.sites.emplace_back();
    site.block = below(at, "block", launch.grid.volume());
    site.warp = below(at, "warp", launch.warps_per_block());
    site.lane = below(at, "lane", launch.warp_size);
    site.pc = below(at, "pc", launch.program->code.size());
  }
  if (finding.sites.size() != finding.diagnostic.labels.size()) refuse("at");
  finding.is_suppressed = optional_field(json, "suppressed") && field<bool>(json, "suppressed");
  if (optional_field(json, "name")) {
    finding.name = text(json, "name");
    finding.offset = field<std::int64_t>(json, "offset");
  }
  return finding;
}

Work read_work(Element json) {
  return {field<std::uint64_t>(json, "number"), text(json, "stream"), text(json, "name"), text(json, "place"),
          field<std::uint64_t>(json, "after")};
}

ProgramFinding read_program_finding(Element json) {
  ProgramFinding finding{report::diagnostic_from_json(simdjson::minify(field(json, "finding")))};
  for (const Element number : field<Array>(json, "work")) finding.work.push_back(number.get_uint64());
  return finding;
}

void read_event(Element json, const Launch& launch, Event& event) {
  if (event.kind == Kind::finding) return event.findings.push_back(read_finding(json, launch));
  if (event.kind == Kind::launch_end) {
    event.outcome = text(json, "outcome");
    for (const Element item : field<Array>(json, "findings")) event.findings.push_back(read_finding(item, launch));
    return;
  }
  event.block = below(json, "block", launch.grid.volume());
  if (event.kind == Kind::barrier) read_barrier(json, launch, event);
  if (!event.is_instruction() && !event.is_stack_change()) return;
  event.warp = below(json, "warp", launch.warps_per_block());
  event.depth = below(json, "depth", any_32_bits);
  if (event.is_instruction()) {
    read_instruction(json, launch, event);
    for (Access& access : event.accesses) {
      const auto layout = launch.program->layouts.find(access.name);
      access.layout = layout == launch.program->layouts.end() ? nullptr : &layout->second;
    }
  } else {
    event.entry = read_entry(json, launch);
  }
}

void check_header(Element json) {
  if (field<std::string_view>(json, "format") != format_name) refuse("format");
  const auto version = field<std::uint64_t>(json, "version");
  if (version == 0) refuse("version");
  if (version > format_version) throw VersionError(std::to_string(version));
}

}  // namespace

struct EventParser::Json {
  simdjson::dom::parser parser;
  Element record;
};

EventParser::EventParser() : json_(std::make_unique<Json>()) {}
EventParser::~EventParser() = default;

bool EventParser::parse(std::string_view line, Event& event) {
  const simdjson::error_code status = json_->parser.parse(line.data(), line.size(), false).get(json_->record);
  if (status == simdjson::MEMALLOC) throw std::bad_alloc();
  if (status != simdjson::SUCCESS) throw FormatError("it is not JSON");
  try {
    return parse_record(event);
  } catch (const simdjson::simdjson_error&) {
    throw FormatError("a field has the wrong type");
  } catch (const isa::InputError& error) {
    throw FormatError(error.what());
  }
}

bool EventParser::parse_record(Event& event) {
  const Element json = json_->record;
  const auto type = field<std::string_view>(json, "type");
  if (type == "header") {
    check_header(json);
    has_header_ = true;
    programs_.clear();
    schedule_.begin_process();
  }
  if (!has_header_) refuse("type");
  if (type == "program") programs_[field<std::uint64_t>(json, "id")] = read_program(json);
  if (type == "work") schedule_.add(read_work(json));
  if (type == "program_finding") schedule_.add(read_program_finding(json));
  const auto* name = std::ranges::find(kind_names, type);
  if (name == kind_names.end()) return false;

  event.kind = static_cast<Kind>(name - kind_names.begin());
  event.values.clear();
  event.accesses.clear();
  event.pipeline.reset();
  event.findings.clear();
  if (event.kind == Kind::launch) {
    const auto program = programs_.find(field<std::uint64_t>(json, "program"));
    if (program == programs_.end()) refuse("program");
    launch_ = read_launch(json, program->second);
  } else {
    if (!in_launch_) throw FormatError("an event stands outside any launch");
    read_event(json, launch_, event);
  }
  in_launch_ = event.kind != Kind::launch_end;
  return true;
}

}  // namespace warpsim::trace
