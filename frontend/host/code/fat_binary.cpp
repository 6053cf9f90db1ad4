#include "frontend/host/code/fat_binary.h"

#include <fmt/core.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <vector>

#include "isa/error.h"
#include "isa/ptx/limits.h"

namespace warpsim::host::fat_binary {
namespace {

constexpr std::string_view magic = "\x50\xed\x55\xba";
constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint64_t lz4_flag = 0x2000, zstd_flag = 0x8000;
constexpr std::uint64_t best_compression = 32768;  // zstd spells 128 KiB of one byte in four.

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version, header_bytes;
  std::uint64_t entry_bytes;
};

struct EntryHeader {
  std::uint16_t kind, version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t compressed_bytes, options_offset, code_version, architecture;
  std::uint64_t name, flags, reserved, decompressed_bytes;
};

struct Entry {
  EntryHeader header;
  std::string_view options, payload;  ///< The options for ptxas lie somewhere in the first.
};

[[noreturn]] void refuse(std::string_view cause) {
  throw isa::InputError(fmt::format("the program's fat binary is malformed: {}", cause));
}

std::string_view take(std::string_view& bytes, std::uint64_t size) {
  if (size > bytes.size()) refuse("it is cut short");
  const std::string_view front = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return front;
}

template <class Header>
Header take_header(std::string_view& bytes) {
  Header header{};
  std::memcpy(&header, take(bytes, sizeof header).data(), sizeof header);
  if (header.header_bytes < sizeof header) refuse("a header is too short");
  take(bytes, header.header_bytes - sizeof header);
  return header;
}

std::vector<Entry> ptx_entries(std::string_view container) {
  if (!container.starts_with(magic)) refuse("it does not start as one does");
  const std::uint64_t entry_bytes = take_header<ContainerHeader>(container).entry_bytes;
  std::vector<Entry> found;
  for (std::string_view entries = take(container, entry_bytes); !entries.empty();) {
    const std::string_view whole = entries;
    const auto header = take_header<EntryHeader>(entries);
    const std::string_view payload = take(entries, header.payload_bytes);
    if (header.kind == ptx_kind) found.push_back({header, whole.substr(0, header.header_bytes), payload});
  }
  return found;
}

unsigned register_limit_in(std::string_view options) {
  const std::size_t digits = options.find_first_of("0123456789", options.find("maxrregcount"));
  unsigned limit = 0;
  if (digits != std::string_view::npos) std::from_chars(&options[digits], options.data() + options.size(), limit);
  return limit;
}

std::string text_of(Entry entry) {
  const EntryHeader& header = entry.header;
  if ((header.flags & (lz4_flag | zstd_flag)) == 0) return std::string(entry.payload);
  if (std::max<std::uint64_t>(header.decompressed_bytes, header.compressed_bytes) > isa::limits::file_bytes) {
    throw isa::InputError(fmt::format("the program embeds PTX of more than {} MiB", isa::limits::file_bytes >> 20));
  }
  const std::string_view packed = take(entry.payload, header.compressed_bytes);
  if (header.decompressed_bytes > best_compression * packed.size()) refuse("its PTX does not decompress");
  std::string text(header.decompressed_bytes, '\0');
  const std::size_t size = (header.flags & zstd_flag) != 0
                               ? ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size())
                               : LZ4_decompress_safe(packed.data(), text.data(), packed.size(), text.size());
  if (size > text.size()) refuse("its PTX does not decompress");
  return text;
}

}  // namespace

std::optional<std::string_view> at(const char* bytes) {
  if (std::strncmp(bytes, magic.data(), magic.size()) != 0) return std::nullopt;
  ContainerHeader header{};
  std::memcpy(&header, bytes, sizeof header);
  return std::string_view(bytes, header.header_bytes + header.entry_bytes);
}

std::optional<Ptx> extract_ptx(std::string_view container, unsigned architecture) {
  const std::vector<Entry> entries = ptx_entries(container);
  if (entries.empty()) return std::nullopt;
  const Entry best = std::ranges::min(entries, {}, [&](const Entry& entry) {
    const unsigned own = entry.header.architecture;
    return own <= architecture ? architecture - own : own;
  });
  std::string text = text_of(best);
  text.resize(std::strlen(text.c_str()));  // It is padded with null bytes.
  return Ptx{std::move(text), best.header.architecture, register_limit_in(best.options)};
}

std::optional<unsigned> earliest_architecture(std::string_view container) {
  const std::vector<Entry> entries = ptx_entries(container);
  if (entries.empty()) return std::nullopt;
  return std::ranges::min(entries, {}, [](const Entry& entry) { return entry.header.architecture; })
      .header.architecture;
}

}  // namespace warpsim::host::fat_binary
