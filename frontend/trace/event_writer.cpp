// The lines that a trace has millions of, formatted directly. They hold no text of the user's but names.

#include "frontend/trace/event_writer.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "frontend/trace/json_text.h"
#include "frontend/trace/lanes.h"

namespace warpsim::trace {
namespace {

/// Up to here every JSON reader holds a whole number exactly.
constexpr std::int64_t exact_limit = std::int64_t{1} << 53;

class Line {
 public:
  explicit Line(std::string& text) : text_(text) {}

  Line& operator<<(std::string_view text) {
    text_ += text;
    return *this;
  }
  template <std::integral Number>
  Line& operator<<(Number number) {
    return digits(number);
  }
  template <class Number, class... Format>
  Line& digits(Number number, Format... format) {
    std::array<char, 32> buffer;
    text_.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, format...).ptr - buffer.data());
    return *this;
  }
  Line& hex(std::uint64_t bits) { return (*this << "\"0x").digits(bits, 16) << "\""; }

 private:
  std::string& text_;
};

/// Whether every JSON reader gets the same bits back from the shortest decimal form.
bool survives_as_number(double value) { return std::abs(value) < exact_limit && !(value == 0 && std::signbit(value)); }

void write_value(Line& line, std::uint64_t bits, isa::Type type) {
  if (type == isa::Type::f32) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    // The one float whose shortest form rounds to its neighbour when it is read as a double first.
    constexpr std::uint32_t rounds_twice = 0x15ae43fd;
    survives_as_number(value) && (bits & 0x7fffffff) != rounds_twice ? line.digits(value) : line.hex(bits);
  } else if (type == isa::Type::f64) {
    survives_as_number(std::bit_cast<double>(bits)) ? line.digits(std::bit_cast<double>(bits)) : line.hex(bits);
  } else if (isa::is_signed(type)) {
    const std::int64_t value = sign_extended(bits, type);
    value > -exact_limit&& value < exact_limit ? line << value : line.hex(bits);
  } else {
    !isa::is_float(type) && bits < exact_limit ? line << bits : line.hex(bits);
  }
}

/// What each lane adds to the one before it, if that is the same throughout.
std::optional<std::int64_t> common_step(const LaneBits& bits, sim::LaneMask lanes, isa::Type type) {
  if (std::has_single_bit(lanes)) return 0;
  const unsigned first = *lanes_of(lanes), second = *lanes_of(lanes & (lanes - 1));
  const std::int64_t step = sign_extended(bits[second] - bits[first], type) / (second - first);
  if (step != 0 && (isa::is_float(type) || type == isa::Type::pred)) return std::nullopt;
  if (step >= exact_limit || step <= -exact_limit) return std::nullopt;
  const std::uint64_t kept = truncated(~std::uint64_t{0}, type);
  for (const unsigned lane : lanes_of(lanes)) {
    if (bits[lane] != ((bits[first] + static_cast<std::uint64_t>(step) * (lane - first)) & kept)) return std::nullopt;
  }
  return step;
}

void write_lanes(Line& line, const LaneBits& bits, sim::LaneMask lanes, isa::Type type) {
  const std::optional<std::int64_t> step = common_step(bits, lanes, type);
  if (step == 0) return write_value(line, bits[*lanes_of(lanes)], type);
  if (step) {
    write_value(line << R"({"first":)", bits[*lanes_of(lanes)], type);
    line << R"(,"step":)" << *step << "}";
    return;
  }
  std::string_view separator = "[";
  for (const unsigned lane : lanes_of(lanes)) write_value(line << std::exchange(separator, ","), bits[lane], type);
  line << "]";
}

void write_access(Line& line, const Access& access) {
  line << R"({"action":")" << word_for(action_names, access.action) << R"(","space":")"
       << word_for(space_names, access.space) << R"(","name":)" << json_string(access.name);
  (line << R"(,"base":)").hex(access.base)
      << R"(,"element":)" << access.element_bytes << R"(,"bytes":)" << access.bytes;
  if (access.part != 0) line << R"(,"part":)" << access.part;
  (line << R"(,"mask":)").hex(access.lanes);
  write_lanes(line << R"(,"offsets":)", access.offsets, access.lanes, isa::Type::u64);
  line << "}";
}

void write_instruction(Line& line, const Event& event, const CodeLine& code) {
  line << R"(,"time":)" << event.time << R"(,"pc":)" << event.pc << R"(,"line":)" << code.line << R"(,"depth":)"
       << event.depth << R"(,"lanes":)" << std::popcount(event.active);
  (line << R"(,"active":)").hex(event.active);
  if (event.executed != event.active) (line << R"(,"executed":)").hex(event.executed);
  for (std::size_t index = 0; index < event.values.size(); ++index) {
    line << (index == 0 ? R"(,"values":{)" : ",") << json_string(code.results[index].name) << ":";
    write_lanes(line, event.values[index], event.executed, code.results[index].type);
  }
  if (!event.values.empty()) line << "}";
  std::string_view separator = R"(,"accesses":[)";
  for (const Access& access : event.accesses) write_access(line << std::exchange(separator, ","), access);
  if (!event.accesses.empty()) line << "]";
  if (event.pipeline) line << R"(,"pipeline":)" << event.pipeline->json();
}

void write_stack_change(Line& line, const Event& event) {
  const StackEntry& entry = event.entry;
  (line << R"(,"depth":)" << event.depth << R"(,"pc":)" << entry.pc << R"(,"mask":)").hex(entry.mask);
  if (entry.reconvergence) line << R"(,"reconvergence":)" << *entry.reconvergence;
  if (entry.call_depth != 0) line << R"(,"call_depth":)" << entry.call_depth;
  if (entry.waiting != sim::Waiting::no) line << R"(,"waiting":")" << word_for(waiting_names, entry.waiting) << "\"";
  if (entry.waiting == sim::Waiting::barrier) line << R"(,"barrier":)" << entry.barrier;
}

void write_barrier(Line& line, const Event& event) {
  line << R"(,"barrier":)" << event.barrier << R"(,"released":[)";
  std::string_view separator;
  for (const sim::LaneMask lanes : event.released) (line << std::exchange(separator, ",")).hex(lanes);
  line << "]";
}

}  // namespace

void append_event(std::string& text, const Event& event, const Program& program) {
  Line line(text);
  if (event.kind == Kind::finding || event.kind == Kind::launch_end) {
    line << findings_line(event);
    return;
  }
  line << R"({"type":")" << word_for(kind_names, event.kind) << R"(","block":)" << event.block;
  if (event.is_instruction()) {
    write_instruction(line << R"(,"warp":)" << event.warp, event, program.code[event.pc]);
  } else if (event.is_stack_change()) {
    write_stack_change(line << R"(,"warp":)" << event.warp, event);
  } else if (event.kind == Kind::barrier) {
    write_barrier(line, event);
  }
  line << "}";
}

}  // namespace warpsim::trace
