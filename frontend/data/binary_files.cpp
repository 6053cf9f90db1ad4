#include "frontend/data/binary_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "frontend/data/elements.h"
#include "frontend/support/files.h"
#include "frontend/support/numbers.h"
#include "frontend/support/text.h"

namespace warpsim::data {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t npy_alignment = 64, longest_npy_header = 1 << 20;

/// A regular file, read from start to end.
class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {
    support::require_regular_file(path);
    std::error_code error;
    left_ = std::filesystem::file_size(path, error);
    if (error) throw isa::InputError(fmt::format("cannot read {}: {}", path, error.message()));
    stream_.open(path, std::ios::binary);
    if (!stream_) throw isa::InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  }

  std::uint64_t left() const { return left_; }
  void expect(std::uint64_t bytes) const {
    if (bytes <= left_) return;
    throw isa::InputError(
        fmt::format("{} is cut short: it needs {} more", path_, support::counted(bytes - left_, "byte")));
  }
  void read(std::span<std::byte> to) {
    expect(to.size());
    stream_.read(reinterpret_cast<char*>(to.data()), static_cast<std::streamsize>(to.size()));
    if (!stream_) throw isa::InputError(fmt::format("cannot read {} to its end", path_));
    left_ -= to.size();
  }
  std::string text(std::uint64_t bytes) {
    expect(bytes);
    std::string text(bytes, '\0');
    read(std::as_writable_bytes(std::span(text)));
    return text;
  }

 private:
  std::string path_;
  std::ifstream stream_;
  std::uint64_t left_;
};

struct NpyLayout {
  isa::Type type = isa::Type::u8;
  std::vector<std::uint64_t> shape;
  bool big_endian = false, fortran_order = false;
  bool complex = false;  ///< `shape` then ends in a 2 that is stored fastest in either order.
};

[[noreturn]] void refuse_header() { throw isa::InputError("the header of the .npy file is malformed"); }

/// What follows `'key':` in the header, which is a Python dictionary.
std::string_view entry_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_header();
  return support::trim(header.substr(colon + 1));
}

void parse_dtype(std::string_view entry, NpyLayout& layout) {
  if (entry.starts_with('[')) {
    throw isa::InputError("the array has a structured dtype", "save its bytes instead: `array.view(numpy.uint8)`");
  }
  if (entry.empty()) refuse_header();
  const std::string_view dtype = entry.substr(1, entry.find(entry.front(), 1) - 1);
  layout.big_endian = dtype.starts_with('>');
  std::string_view code = dtype.substr(std::min(dtype.find_first_not_of("<>|="), dtype.size()));
  layout.complex = code == "c8" || code == "c16";
  if (layout.complex) code = code == "c8" ? "f4" : "f8";
  if (code == "b1") code = "u1";
  const std::optional<isa::Type> type = code.size() == 2 && code[0] != 'S' && code[0] != 'U'
                                            ? element_type_named(fmt::format("{}{}", code[0], (code[1] - '0') * 8))
                                            : std::nullopt;
  if (!type) {
    throw isa::InputError(fmt::format("the array's dtype `{}` is not supported", dtype),
                          "it may hold booleans, and integers, floats or complex numbers of up to 64 bits a part");
  }
  layout.type = *type;
}

NpyLayout read_header(Reader& file) {
  if (file.left() < npy_magic.size() || file.text(npy_magic.size()) != npy_magic) {
    throw isa::InputError("this is not a .npy file",
                          "write it with `numpy.save`, or name raw bytes .bin and text .csv");
  }
  const int major = static_cast<unsigned char>(file.text(2).front());
  if (major < 1 || major > 3)
    throw isa::InputError(fmt::format("version {} of the .npy format is not supported", major));
  std::uint32_t length = 0;
  file.read(std::as_writable_bytes(std::span(&length, 1)).first(major == 1 ? 2 : 4));
  if (length > longest_npy_header) throw isa::InputError("the header of a .npy file may have 1 MiB at most");
  const std::string header = file.text(length);

  NpyLayout layout{.fortran_order = entry_of(header, "fortran_order").starts_with("True")};
  parse_dtype(entry_of(header, "descr"), layout);
  const std::string_view shape = entry_of(header, "shape");
  if (!shape.starts_with('(') || shape.find(')') == std::string_view::npos) refuse_header();
  for (const std::string_view part : support::split(shape.substr(1, shape.find(')') - 1), ',')) {
    // Python 2 wrote `3L`.
    if (!support::trim(part).empty()) layout.shape.push_back(support::parse_count(part.substr(0, part.find('L'))));
  }
  if (layout.shape.size() > most_dimensions) refuse_header();
  if (layout.complex) layout.shape.push_back(2);
  return layout;
}

/// Gives the place in C order of each element of a file in turn.
class Placer {
 public:
  explicit Placer(const NpyLayout& layout) {
    std::uint64_t stride = 1;
    for (auto length = layout.shape.rbegin(); length != layout.shape.rend(); stride *= *length++) {
      axes_.push_back({*length, stride});
    }
    if (layout.fortran_order) std::reverse(axes_.begin() + (layout.complex ? 1 : 0), axes_.end());
  }

  std::uint64_t next() {
    const std::uint64_t current = place_;
    for (Axis& axis : axes_) {
      place_ += axis.stride;
      if (++axis.index < axis.length) break;
      place_ -= axis.length * axis.stride;
      axis.index = 0;
    }
    return current;
  }

 private:
  struct Axis {
    std::uint64_t length, stride, index = 0;
  };
  std::vector<Axis> axes_;  ///< The file's fastest first.
  std::uint64_t place_ = 0;
};

void read_rearranged(Reader& file, const NpyLayout& layout, isa::Type type, std::span<std::byte> to) {
  const unsigned stored_width = isa::bytes_of(layout.type), width = isa::bytes_of(type);
  Placer placer(layout);
  std::array<std::byte, 1 << 16> space;
  for (std::uint64_t left = to.size() / width * stored_width; left != 0;) {
    const std::span piece = std::span(space).first(std::min<std::uint64_t>(left, space.size()));
    file.read(piece);
    left -= piece.size();
    for (std::byte* from = piece.data(); from != piece.data() + piece.size(); from += stored_width) {
      if (layout.big_endian) std::reverse(from, from + stored_width);
      std::byte* const element = &to[placer.next() * width];
      if (type == layout.type) {
        std::memcpy(element, from, width);
      } else {
        convert_element(layout.type, from, type, element);
      }
    }
  }
}

}  // namespace

Buffer read_npy(sim::Device& device, const std::string& name, const std::string& path, std::optional<isa::Type> type) {
  Reader file(path);
  const NpyLayout layout = read_header(file);
  file.expect(checked_bytes(layout.type, layout.shape));
  Buffer buffer = allocate_buffer(device, name, type.value_or(layout.type), layout.shape);
  if (layout.big_endian || layout.fortran_order || buffer.type != layout.type) {
    read_rearranged(file, layout, buffer.type, buffer.writable(device));
  } else {
    file.read(buffer.writable(device));
  }
  return buffer;
}

void write_npy(const Buffer& buffer, std::span<const std::byte> bytes, support::OutputFile& file) {
  std::string shape;
  for (const std::uint64_t length : buffer.shape) shape += fmt::format("{}{}", shape.empty() ? "" : ", ", length);
  const unsigned width = isa::bytes_of(buffer.type);
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", width == 1 ? '|' : '<',
                  element_type_name(buffer.type).front(), width, shape, buffer.shape.size() == 1 ? "," : "");
  const std::size_t prefix = npy_magic.size() + 4;
  header.append(npy_alignment - 1 - (prefix + header.size()) % npy_alignment, ' ').push_back('\n');
  file.write(npy_magic);
  file.write(std::string{1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)});
  file.write(header);
  file.write(bytes);
}

Buffer read_raw(sim::Device& device, const std::string& name, const std::string& path, isa::Type type) {
  Reader file(path);
  if (file.left() % isa::bytes_of(type) != 0) {
    throw isa::InputError(fmt::format("{} has {}, which is no whole number of {}", path,
                                      support::counted(file.left(), "byte"), element_type_name(type)));
  }
  Buffer buffer = allocate_buffer(device, name, type, {file.left() / isa::bytes_of(type)});
  file.read(buffer.writable(device));
  return buffer;
}

}  // namespace warpsim::data
