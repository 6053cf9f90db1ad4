#include "sim/exec/libc/printf.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdio>

#include "sim/exec/memory/access.h"
#include "sim/limits.h"

namespace warpsim::sim {
namespace {

constexpr unsigned most_arguments = 32;

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

/// Whether a GPU knows this conversion. It does not take a precision from an argument, though it does a width.
bool gpu_supports(std::string_view conversion, std::string_view size, char letter) {
  if (conversion.find(".*") != std::string_view::npos) return false;
  if (is_among(letter, "diouxX")) return size.empty() || size == "h" || size == "l" || size == "ll";
  if (is_among(letter, "eEfFgGaA")) return size.empty() || size == "l";
  // A `%` before anything else but a flag or a conversion of the host's, as in "100%\n", is printed as it stands.
  return is_among(letter, "cps") ? size.empty() : !is_among(letter, "'$nbBCS");
}

class Formatter {
 public:
  Formatter(const ThreadReader& reader, Address arguments) : reader_(reader), next_argument_(arguments) {}

  Printed run(std::string_view format) {
    rest_ = format;
    while (!rest_.empty() && printed_.text.size() < limits::printed_bytes) {
      printed_.text += take(rest_.find('%'));
      if (!rest_.empty()) convert();
    }
    if (printed_.lacking.empty() && printed_.arguments > most_arguments)
      printed_.lacking = fmt::format("{} arguments", printed_.arguments);
    return std::move(printed_);
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_any_of(std::string_view letters) { return take(rest_.find_first_not_of(letters)); }

  std::uint64_t argument(unsigned bytes) {
    ++printed_.arguments;
    const Address at = (next_argument_ + bytes - 1) / bytes * bytes;
    next_argument_ = at + bytes;
    return reader_.bits(at, bytes);
  }

  /// A width or a precision.
  int number() {
    constexpr auto most = static_cast<int>(limits::printed_bytes);
    int value = 0;
    if (rest_.starts_with('*')) {
      take(1);
      value = static_cast<int>(argument(4));
    } else {
      const std::string_view digits = take_any_of("0123456789");
      std::from_chars(digits.data(), digits.data() + digits.size(), value);
    }
    return std::clamp(value, -most, most);
  }

  template <class T>
  void append(const std::string& specification, int width, int precision, T value) {
    const std::size_t start = printed_.text.size();
    const int size = std::max(std::snprintf(nullptr, 0, specification.c_str(), width, precision, value), 0);
    printed_.text.resize(start + size);
    std::snprintf(&printed_.text[start], size + 1, specification.c_str(), width, precision, value);
  }

  void convert() {
    const std::string_view written = rest_;
    take(1);
    const std::string start = std::string(1, '%').append(take_any_of("-+ #0")).append("*.*");
    const int width = number();
    const int precision = rest_.starts_with('.') ? (take(1), number()) : -1;
    const std::string_view size = take_any_of("hlzjtL");
    const char letter = rest_.empty() ? '\0' : take(1)[0];
    const std::string_view conversion = written.substr(0, written.size() - rest_.size());
    if (printed_.lacking.empty() && !gpu_supports(conversion, size, letter))
      printed_.lacking = fmt::format("`{}`", conversion);
    if (is_among(letter, "diouxX") && size.find_first_not_of('h') != std::string_view::npos) {
      append(start + "ll" + letter, width, precision, static_cast<long long>(argument(8)));
    } else if (is_among(letter, "diouxXc")) {
      append(start + std::string(letter == 'c' ? "" : size.substr(0, 2)) + letter, width, precision,
             static_cast<int>(argument(4)));
    } else if (is_among(letter, "eEfFgGaA")) {
      append(start + letter, width, precision, std::bit_cast<double>(argument(8)));
    } else if (letter == 'p') {
      append(start + letter, width, -1, reinterpret_cast<void*>(argument(8)));
    } else if (letter == 's') {
      const Address at = argument(8);
      append(start + letter, width, precision,
             at == 0 ? "(null)" : reader_.text(at, precision < 0 ? std::string::npos : precision).c_str());
    } else {
      printed_.text += letter == '%' ? "%" : conversion;
    }
  }

  const ThreadReader& reader_;
  Address next_argument_;
  std::string_view rest_;
  Printed printed_;
};

}  // namespace

std::uint64_t ThreadReader::bits(Address at, unsigned bytes) const {
  const auto [region, offset] = locate_checked(step_, thread_, block_, isa::Space::generic, at, bytes);
  const std::uint64_t own_offset = offset + std::uint64_t{thread_} * region->thread_stride;
  block_.notify(&Monitor::on_print, step_, thread_, *region, own_offset, bytes);
  std::uint64_t value = 0;
  std::memcpy(&value, region->bytes + own_offset, bytes);
  return value;
}

std::string ThreadReader::text(Address at, std::size_t most_bytes) const {
  std::string found;
  while (found.size() < std::min(most_bytes, limits::printed_bytes)) {
    const auto letter = static_cast<char>(bits(at + found.size(), 1));
    if (letter == '\0') break;
    found += letter;
  }
  return found;
}

void report_format(const Printed& printed, const Step& step, Block& block, unsigned thread) {
  if (printed.lacking.empty() || block.context.launch.is_shader) return;
  block.findings.report({Cause::printf_format, ThreadPosition{&step, block.user_call, thread}.key()}, 1, [&] {
    Finding finding =
        block.finding(FindingKind::undefined, Cause::printf_format, {block.site(step, thread)}, Severity::warning);
    finding.text = printed.lacking;
    return finding;
  });
}

Printed format_printf(const ThreadReader& reader, Address format, Address arguments) {
  return Formatter(reader, arguments).run(reader.text(format));
}

}  // namespace warpsim::sim
