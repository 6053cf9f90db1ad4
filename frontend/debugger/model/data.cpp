#include "frontend/debugger/model/data.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "frontend/debugger/model/frames.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "isa/symbols/names.h"

namespace warpsim::debugger {
namespace {

using isa::Type;

struct NamedMemory {
  std::string name;
  sim::Address address = 0;
  std::uint64_t bytes = 0;
  Type type = Type::u32;
};

Type sized(char family, unsigned bytes) {
  const std::optional<Type> type = isa::type_named(fmt::format("{}{}", family, bytes * 8));
  if (!type) throw CommandError(fmt::format("there is no such format for {}", support::counted(bytes, "byte")));
  return *type;
}

Type formatted_as(Type type, std::string_view format) {
  if (format.empty() || format == "x") return type;
  if (format == "d" || format == "u" || format == "f")
    return sized(format == "d" ? 's' : format[0], isa::bytes_of(type));
  const auto named =
      isa::type_named(format.starts_with('i') ? fmt::format("s{}", format.substr(1)) : std::string(format));
  if (!named || isa::bits_of(*named) < 8) throw CommandError("a format is /x, /d, /u, /f, or a type such as /f64");
  return *named;
}

/// For memory that is declared as bytes, or not at all. PTX moves C's `int` as u32, so 32 bits show as signed.
Type guessed_type(const Scene& scene, const sim::MemoryPlace& place, unsigned alignment) {
  const Type type = scene.learnt_type(place.name).value_or(sized('u', alignment <= 8 ? alignment : 4));
  return type == Type::u32 || type == Type::b32 ? Type::s32 : type;
}

void add_variables(const Scene& scene, const sim::BlockView& block, unsigned thread, std::vector<NamedMemory>& found) {
  const std::vector<isa::Variable>& variables = scene.module().variables;
  for (std::uint32_t index = 0; index < variables.size(); ++index) {
    const isa::Variable& variable = variables[index];
    if (variable.space == isa::Space::param) continue;
    const auto address = block.address_of(index, thread);
    const auto place = address ? block.place_of(*address) : std::nullopt;
    if (!place) continue;
    const Type type = variable.type == Type::b8 ? guessed_type(scene, *place, variable.alignment) : variable.type;
    found.push_back(
        {isa::variable_name(variable.name), *address, variable.size != 0 ? variable.size : place->size, type});
  }
}

void add_pointer_arguments(const Scene& scene, const sim::BlockView& block, std::vector<NamedMemory>& found) {
  const auto& arguments = scene.target().launch.arguments;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    sim::Address address = 0;
    if (arguments[index].size() != sizeof address) continue;
    std::memcpy(&address, arguments[index].data(), sizeof address);
    const auto place = block.place_of(address);
    if (!place || place->offset < 0 || static_cast<std::uint64_t>(place->offset) >= place->size) continue;
    const auto named = std::ranges::find(found, address, &NamedMemory::address);
    const Type type = named != found.end() ? named->type : guessed_type(scene, *place, 4);
    found.push_back({fmt::format("arg{}", index), address, place->size - place->offset, type});
    found.push_back({place->name, address - place->offset, place->size, type});
  }
}

std::vector<NamedMemory> named_memory(const Scene& scene, const sim::BlockView& block, unsigned thread) {
  std::vector<NamedMemory> found;
  for (const Buffer& buffer : scene.target().buffers) {
    found.push_back({buffer.name, buffer.address, buffer.count * isa::bytes_of(buffer.type), buffer.type});
  }
  add_variables(scene, block, thread, found);
  add_pointer_arguments(scene, block, found);
  return found;
}

std::string shown(std::uint64_t bits, Type type, std::string_view format) {
  return format == "x" ? fmt::format("{:#x}", trace::truncated(bits, type)) : trace::format_value(bits, type);
}

/// Rows of aligned values, each after `heading(index of its first value)`.
template <class Heading>
std::string in_rows(const std::vector<std::string>& values, Heading heading, unsigned per_row = values_per_row) {
  const std::size_t width = std::ranges::max(values, {}, &std::string::size).size();
  const std::size_t heading_width = heading(values.size() - 1).size();
  std::string text;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index % per_row == 0) text += fmt::format("{}  {:>{}}", index == 0 ? "" : "\n", heading(index), heading_width);
    text += fmt::format("  {:>{}}", values[index], per_row == 1 ? 0 : width);
  }
  return text + "\n";
}

std::string print_register(const Scene& scene, RegisterName reg, std::string_view format) {
  const sim::StackEntry path = scene.running_path();
  const std::string& name = scene.module().functions[path.pc.function].registers[reg.index].name;
  const Type type = formatted_as(reg.type, format);
  const unsigned first_thread = scene.focus.warp * scene.warp_size();
  const auto lanes = std::min<unsigned>(scene.warp_size(), scene.target().launch.block.volume() - first_thread);
  std::vector<std::string> values;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const std::string value =
        shown(scene.block().read_register(path.pc.function, reg.index, first_thread + lane), type, format);
    values.push_back(trace::has_lane(path.mask, lane) ? value : "(" + value + ")");
  }
  if (std::ranges::count(values, values.front()) == lanes)
    return fmt::format("{} = {} in every lane\n", name, values[0]);
  const bool has_idle_lanes = static_cast<unsigned>(std::popcount(path.mask)) != lanes;
  return lanes_in_rows(name, isa::name_of(type), has_idle_lanes, values, values_per_row);
}

std::string print_elements(const Scene& scene, const Elements& elements, std::string_view format) {
  constexpr std::uint64_t most_shown = 256;
  const std::uint64_t end = std::min(elements.end, elements.begin + most_shown);
  std::vector<std::string> values;
  for (std::uint64_t index = elements.begin; index < end; ++index) {
    values.push_back(
        shown(read_element(scene.block(), scene.thread_of(scene.focus), elements, index), elements.type, format));
  }
  if (values.size() == 1) return fmt::format("{}[{}] = {}\n", elements.name, elements.begin, values.front());
  return fmt::format("{}[{}:{}] ({})\n", elements.name, elements.begin, end, isa::name_of(elements.type)) +
         in_rows(values, [&](std::size_t index) { return fmt::format("[{}]", elements.begin + index); }) +
         (end == elements.end ? "" : fmt::format("The rest is {}[{}:{}].\n", elements.name, end, elements.end));
}

}  // namespace

Elements find_elements(const Scene& scene, std::string_view text, std::string_view format) {
  const std::optional<trace::ElementRange> range = trace::parse_elements(text);
  if (!range) throw CommandError("expected a name, such as %r1, tile, tile[3], or tile[3:8] for elements 3 to 7");
  const std::vector<NamedMemory> known = named_memory(scene, scene.block(), scene.thread_of(scene.focus));
  const auto memory = std::ranges::find(known, range->name, &NamedMemory::name);
  if (memory == known.end()) throw UnknownName(scene, range->name);
  const Type type = formatted_as(memory->type, format);
  const std::uint64_t count = memory->bytes / isa::bytes_of(type), end = range->end.value_or(count);
  if (end > count || count == 0) {
    throw CommandError(fmt::format("`{}` has {}", range->name, support::counted(count, "element")));
  }
  return {range->name, type, memory->address, range->begin, end};
}

std::uint64_t read_element(const sim::BlockView& block, unsigned thread, const Elements& elements,
                           std::uint64_t index) {
  std::uint64_t bits = 0;
  const auto bytes = std::as_writable_bytes(std::span(&bits, 1)).first(isa::bytes_of(elements.type));
  if (!block.read_memory(elements.address(index), bytes, thread)) {
    throw CommandError(fmt::format("{}[{}] cannot be read", elements.name, index));
  }
  return bits;
}

std::optional<Elements> find_memory(const Scene& scene, const sim::BlockView& block, unsigned thread,
                                    std::string_view name) {
  for (const NamedMemory& memory : named_memory(scene, block, thread)) {
    if (memory.name == name)
      return Elements{memory.name, memory.type, memory.address, 0, memory.bytes / isa::bytes_of(memory.type)};
  }
  return std::nullopt;
}

UnknownName::UnknownName(const Scene& scene, std::string_view name)
    : CommandError(fmt::format("no register or memory is named `{}`; see `info registers` and `info variables`{}", name,
                               !scene.variables().is_empty() ? ", and `info locals` for what is in scope"
                               : scene.module().files.empty()
                                   ? ""
                                   : ", or build with `-G` for the source's own variables")) {}

std::string lanes_in_rows(std::string_view name, std::string_view type, bool has_idle_lanes,
                          const std::vector<std::string>& values, unsigned per_row) {
  return fmt::format("{} ({}){}\n", name, type, has_idle_lanes ? ", idle lanes in parentheses" : "") +
         in_rows(
             values, [](std::size_t lane) { return fmt::format("lane {:>2}:", lane); }, per_row);
}

bool names_plain_data(const Scene& scene, std::string_view text, std::string_view format) {
  const std::optional<trace::ElementRange> range = trace::parse_elements(text);
  if (!range) return false;
  const std::optional<Frame> frame = chosen_frame(scene);
  const bool is_memory = std::ranges::count(memory_names(scene), range->name) != 0;
  if (find_variable(scene, frame, range->name) == nullptr) {
    const std::vector<sim::StackEntry> stack = scene.stack(scene.focus.warp);
    const bool is_register = stack.empty()
                                 ? text.starts_with('%')
                                 : !registers_named(scene.module().functions[stack.back().pc.function], text).empty();
    return is_memory || is_register;
  }
  // The source has only a pointer to such a buffer, and does not know its length.
  const bool is_whole_buffer =
      !range->end && std::ranges::count(scene.target().buffers, range->name, &Buffer::name) != 0;
  return is_memory && (is_whole_buffer || format.size() > 1);
}

std::string print_plain_data(const Scene& scene, std::string_view text, std::string_view format) {
  const std::vector<sim::StackEntry> stack = scene.stack(scene.focus.warp);
  const bool names_memory = !text.starts_with('%') && std::ranges::count(memory_names(scene), text) != 0;
  if (!names_memory && (!stack.empty() || text.starts_with('%'))) {
    if (const auto reg = scene.find_register(scene.running_path().pc.function, text)) {
      return print_register(scene, *reg, format);
    }
  }
  if (!names_memory && !stack.empty()) refuse_split_variable(scene.module().functions[stack.back().pc.function], text);
  return print_elements(scene, find_elements(scene, text, format), format);
}

std::string list_registers(const Scene& scene) {
  const std::uint32_t function = scene.running_path().pc.function;
  std::string text;
  for (const isa::Register& declared : scene.module().functions[function].registers) {
    const RegisterName reg = scene.find_register(function, declared.name).value();
    const std::uint64_t bits = scene.block().read_register(function, reg.index, scene.thread_of(scene.focus));
    text +=
        fmt::format("{:<10} {:<5} {}\n", declared.name, isa::name_of(reg.type), trace::format_value(bits, reg.type));
  }
  return text;
}

std::vector<std::string> memory_names(const Scene& scene) {
  std::vector<std::string> names;
  for (const NamedMemory& memory : named_memory(scene, scene.block(), scene.thread_of(scene.focus))) {
    if (std::ranges::count(names, memory.name) == 0) names.push_back(memory.name);
  }
  return names;
}

}  // namespace warpsim::debugger
