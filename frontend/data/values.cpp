#include "frontend/data/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <random>

#include "frontend/data/binary_files.h"
#include "frontend/data/csv.h"
#include "frontend/data/elements.h"
#include "frontend/support/numbers.h"
#include "frontend/support/text.h"

namespace warpsim::data {
namespace {

using isa::Type;

template <class T, class Make>
void generate(std::span<std::byte> to, Make make) {
  for (std::uint64_t index = 0; index < to.size() / sizeof(T); ++index) {
    const auto value = static_cast<T>(make(index));
    std::memcpy(&to[index * sizeof(T)], &value, sizeof(T));
  }
}

/// Keeps the low bits of each number.
template <class Make>
void generate_bits(std::span<std::byte> to, unsigned width, Make make) {
  if (width == 1) generate<std::uint8_t>(to, make);
  if (width == 2) generate<std::uint16_t>(to, make);
  if (width == 4) generate<std::uint32_t>(to, make);
  if (width == 8) generate<std::uint64_t>(to, make);
}

template <class Make>
void generate_floats(std::span<std::byte> to, Type type, Make make) {
  if (type == Type::f32) return generate<float>(to, make);
  if (type == Type::f64) return generate<double>(to, make);
  for (std::uint64_t index = 0; index < to.size() / 2; ++index) {
    const double value = make(index);
    convert_element(Type::f64, reinterpret_cast<const std::byte*>(&value), type, &to[index * 2]);
  }
}

void fill_iota(std::span<std::byte> to, Type type) {
  if (isa::is_float(type))
    return generate_floats(to, type, [](std::uint64_t index) { return static_cast<double>(index); });
  generate_bits(to, isa::bytes_of(type), [](std::uint64_t index) { return index; });
}

/// The standard fixes this engine's numbers but not its distributions', so the same seed gives the same buffer
/// everywhere.
void fill_random(std::span<std::byte> to, Type type, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  if (!isa::is_float(type)) return generate_bits(to, isa::bytes_of(type), [&](std::uint64_t) { return engine(); });
  const int precision = type == Type::f16 ? 11 : type == Type::f32 ? 24 : 53;
  const double step = std::ldexp(1.0, -precision);
  generate_floats(to, type, [&](std::uint64_t) { return static_cast<double>(engine() >> (64 - precision)) * step; });
}

void fill_constant(std::span<std::byte> to, Type type, std::string_view text) {
  std::uint64_t bits = 0;
  parse_element(support::trim(text), type, reinterpret_cast<std::byte*>(&bits));
  if (bits != 0) return generate_bits(to, isa::bytes_of(type), [bits](std::uint64_t) { return bits; });
  if (!to.empty()) std::memset(to.data(), 0, to.size());
}

void fill_list(std::span<std::byte> to, Type type, const std::vector<std::string_view>& values) {
  const unsigned width = isa::bytes_of(type);
  if (values.size() != to.size() / width) {
    throw isa::InputError(fmt::format("it lists {} for {}", support::counted(values.size(), "value"),
                                      support::counted(to.size() / width, "element")),
                          "leave the length out, as in `i32[]:3,1,4`, or repeat one value with `:fill=VALUE`");
  }
  for (std::size_t index = 0; index < values.size(); ++index)
    parse_element(support::trim(values[index]), type, &to[index * width]);
}

std::vector<std::string_view> listed_values(std::string_view text) {
  std::vector<std::string_view> values = support::split(text, ',');
  if (support::trim(values.back()).empty()) values.pop_back();
  if (values.empty() || !is_number(support::trim(values.front()))) {
    throw isa::InputError(fmt::format("`{}` is no way to fill a buffer", text),
                          "write `:zeros`, `:iota`, `:fill=1.5`, `:random=SEED`, or the values, as in `i32[]:3,1,4`");
  }
  return values;
}

void fill(std::span<std::byte> to, Type type, std::string_view how) {
  const std::size_t equals = how.find('=');
  const std::string word = support::lower_case(support::trim(how.substr(0, equals)));
  if (equals == std::string_view::npos && word == "zeros") return fill_constant(to, type, "0");
  if (equals == std::string_view::npos && word == "iota") return fill_iota(to, type);
  if (equals != std::string_view::npos && word == "fill") return fill_constant(to, type, how.substr(equals + 1));
  if (equals != std::string_view::npos && word == "random")
    return fill_random(to, type, support::parse_count(how.substr(equals + 1)));
  fill_list(to, type, listed_values(how));
}

Buffer buffer_from_text(sim::Device& device, const std::string& name, std::string_view value) {
  const std::size_t open = value.find('['), close = value.find(']', open);
  const std::string_view rest = close == std::string_view::npos ? "?" : support::trim(value.substr(close + 1));
  if (!rest.empty() && !rest.starts_with(':')) {
    throw isa::InputError("this is not a buffer", "write it like `f32[1024]`, `f32[32,32]:zeros` or `i32[]:3,1,4`");
  }
  const Type type = require_element_type(value.substr(0, open));
  const std::string_view lengths = support::trim(value.substr(open + 1, close - open - 1));
  std::vector<std::uint64_t> shape;
  if (!lengths.empty()) {
    for (const std::string_view length : support::split(lengths, ',')) shape.push_back(support::parse_count(length));
  } else if (!rest.empty() && is_number(support::trim(rest.substr(1, rest.find(',') - 1)))) {
    shape.push_back(listed_values(rest.substr(1)).size());
  } else {
    throw isa::InputError("the buffer has neither a length nor a list of values",
                          "write it like `f32[1024]:zeros` or `i32[]:3,1,4`");
  }
  if (shape.size() > most_dimensions)
    throw isa::InputError(fmt::format("a buffer may have {} dimensions at most", most_dimensions));
  Buffer buffer = allocate_buffer(device, name, type, std::move(shape));
  if (!rest.empty()) fill(buffer.writable(device), type, rest.substr(1));
  return buffer;
}

Buffer buffer_from_file(sim::Device& device, const std::string& name, std::string_view type_name,
                        const std::string& path) {
  const std::string extension = support::extension_of(path);
  if (extension == ".npy") {
    return read_npy(device, name, path,
                    type_name.empty() ? std::nullopt : std::optional(require_element_type(type_name)));
  }
  const bool is_text = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  if (!is_text && extension != ".bin") {
    throw isa::InputError("this is not a kind of file that holds a buffer",
                          "use .npy, .bin, or text in .csv, .tsv or .txt");
  }
  if (type_name.empty()) {
    throw isa::InputError(fmt::format("a {} file does not say what type its numbers have", extension),
                          fmt::format("put the type first: `f32@{}`", path));
  }
  return (is_text ? read_csv : read_raw)(device, name, path, require_element_type(type_name));
}

std::vector<std::byte> parse_hex(std::string_view text) {
  if (text.size() % 2 != 0 || text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    throw isa::InputError("`bytes:` takes two hexadecimal digits for each byte", "the int 10 is `bytes:0a000000`");
  }
  std::vector<std::byte> bytes(text.size() / 2);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::from_chars(&text[index * 2], &text[index * 2] + 2, reinterpret_cast<unsigned char&>(bytes[index]), 16);
  }
  return bytes;
}

/// The element type in which a bare number is read.
Type type_of_bare(std::string_view value, Type type) {
  if (isa::is_float(type)) {
    if (element_type_for(type) == type) return type;
    throw isa::InputError(fmt::format("a .{} has no spelling as a number", name_of(type)),
                          "give its bits, as in `bytes:803f`");
  }
  const bool looks_real =
      value.find_first_of("xX") == std::string_view::npos &&
      (value.find_first_of(".nN") != std::string_view::npos || value.find("e-") != std::string_view::npos);
  const char kind = isa::is_untyped(type) && looks_real ? 'f' : value.starts_with('-') ? 'i' : 'u';
  return element_type_named(fmt::format("{}{}", kind, isa::bytes_of(type) * 8)).value_or(element_type_for(type));
}

std::vector<std::byte> parse_scalar(std::string_view value, Type type, std::uint64_t size) {
  const std::size_t colon = value.find(':');
  Type stated = type;
  if (colon == std::string_view::npos) {
    if (!is_number(value)) {
      throw isa::InputError(fmt::format("`{}` is not a value", value),
                            "write a number, or a buffer such as `f32[1024]:zeros`, `i32[]:3,1,4` or `@data.npy`");
    }
    if (size != isa::bytes_of(type)) {
      throw isa::InputError(fmt::format("a bare number cannot fill {}", support::counted(size, "byte")),
                            "state its type, as in `f32:2.5`, or give every byte, as in `bytes:0a000000`");
    }
    stated = type_of_bare(value, type);
  } else if (support::lower_case(value.substr(0, colon)) == "bytes") {
    return parse_hex(value.substr(colon + 1));
  } else {
    stated = require_element_type(value.substr(0, colon));
    if (!isa::is_untyped(type) && element_type_for(type) == type && isa::is_float(type) != isa::is_float(stated)) {
      throw isa::InputError(
          fmt::format("it is given as {}, but is declared .{}", element_type_name(stated), name_of(type)));
    }
  }
  std::vector<std::byte> bytes(isa::bytes_of(stated));
  parse_element(support::trim(value.substr(colon + 1)), stated, bytes.data());
  return bytes;
}

}  // namespace

bool is_buffer_value(std::string_view value) { return value.find_first_of("[@") != std::string_view::npos; }

Buffer make_buffer(sim::Device& device, const std::string& name, std::string_view value) {
  const std::size_t mark = value.find_first_of("[@");
  if (mark == std::string_view::npos) {
    throw isa::InputError(fmt::format("`{}` is not a buffer", value),
                          "write it like `f32[1024]:zeros`, `i32[]:3,1,4` or `@data.npy`");
  }
  if (value[mark] == '[') return buffer_from_text(device, name, value);
  return buffer_from_file(device, name, value.substr(0, mark), std::string(value.substr(mark + 1)));
}

std::vector<std::byte> make_scalar(std::string_view value, Type type, std::uint64_t size) {
  std::vector<std::byte> bytes = parse_scalar(value, type, size);
  if (bytes.size() != size) {
    throw isa::InputError(fmt::format("it has {}, but must have {}", support::counted(bytes.size(), "byte"), size));
  }
  return bytes;
}

}  // namespace warpsim::data
