#include "frontend/session/outputs/buffers.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "frontend/data/binary_files.h"
#include "frontend/data/csv.h"
#include "frontend/data/elements.h"
#include "frontend/support/errors.h"
#include "frontend/support/files.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"

namespace warpsim::session {
namespace {

constexpr std::size_t print_width = 100;

data::Buffer view_of(const lang::PreparedLaunch& prepared, const std::string& name) {
  const std::size_t colon = name.rfind(':');
  if (colon == std::string::npos || colon == 0 || name[colon - 1] == ':') return prepared.buffer(name);
  data::Buffer buffer = prepared.buffer(name.substr(0, colon));
  const isa::Type type = data::require_element_type(name.substr(colon + 1));
  if (buffer.bytes() % isa::bytes_of(type) != 0) {
    throw isa::InputError(fmt::format("its {} are no whole number of {}", support::counted(buffer.bytes(), "byte"),
                                      data::element_type_name(type)));
  }
  if (isa::bytes_of(type) != isa::bytes_of(buffer.type)) buffer.shape = {buffer.bytes() / isa::bytes_of(type)};
  buffer.type = type;
  return buffer;
}

data::Buffer::Writer writer_for(const data::Buffer& buffer, const std::string& path) {
  std::vector<data::Buffer::Format> formats = buffer.formats;
  formats.push_back({".npy", data::write_npy});
  formats.push_back({".csv", data::write_csv});
  formats.push_back({".bin", [](const data::Buffer&, std::span<const std::byte> bytes, support::OutputFile& file) {
                       file.write(bytes);
                     }});
  // A pipe or device has no extension, and gets text.
  std::error_code ignored;
  const bool is_stream = path.starts_with("/dev/") || std::filesystem::is_fifo(path, ignored);
  const std::string extension = is_stream && support::extension_of(path).empty() ? ".csv" : support::extension_of(path);
  std::vector<std::string> known;
  for (const data::Buffer::Format& format : formats) {
    if (format.extension == extension) return format.write;
    known.push_back(format.extension);
  }
  throw isa::InputError("the file's extension names no format", "use one of " + support::join(known, ", "));
}

/// One line if it fits. Otherwise in aligned columns, where each row of a matrix starts a line.
void print(const data::Buffer& buffer, std::span<const std::byte> bytes) {
  const auto element = [&](std::uint64_t index) {
    return data::format_element(buffer.type, &bytes[index * isa::bytes_of(buffer.type)]);
  };
  const std::string name = support::terminal_safe(buffer.name);
  if (buffer.shape.empty()) return support::write_stdout(fmt::format("{} = {}\n", name, element(0)));
  const std::uint64_t count = buffer.count(), row = buffer.shape.back();
  std::size_t widest = 0;
  std::string line;
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::string text = element(index);
    widest = std::max(widest, text.size());
    if (line.size() <= print_width) line += (index == 0 ? "" : ", ") + text;
  }
  if (line.size() <= print_width && count <= row) return support::write_stdout(fmt::format("{} = [{}]\n", name, line));
  const std::uint64_t columns = std::bit_floor(print_width / (widest + 2));
  support::write_stdout(name + " = [");
  for (std::uint64_t index = 0; index < count; ++index) {
    const bool starts_line = index % row == 0 || (row * (widest + 2) > print_width && index % row % columns == 0);
    support::write_stdout(
        fmt::format("{} {:>{}}{}", starts_line ? "\n " : "", element(index), widest, index + 1 < count ? "," : ""));
  }
  support::write_stdout("\n]\n");
}

}  // namespace

BufferOutputs::BufferOutputs(const Request& request, const lang::PreparedLaunch& prepared) {
  for (const std::string& name : request.prints) {
    try {
      prints_.push_back(view_of(prepared, name));
    } catch (const isa::InputError& error) {
      throw support::about_option("--print", name, error);
    }
  }
  for (const auto& [name, path] : request.saves) {
    try {
      const data::Buffer buffer = view_of(prepared, name);
      saves_.push_back({buffer, writer_for(buffer, path), std::make_unique<support::OutputFile>(path)});
    } catch (const isa::InputError& error) {
      throw support::about_option("--save", fmt::format("{}={}", name, path), error);
    }
  }
}

void BufferOutputs::write(const sim::Device& device) {
  for (const data::Buffer& buffer : prints_) print(buffer, buffer.contents(device));
  for (Save& save : saves_) {
    save.write(save.buffer, save.buffer.contents(device), *save.file);
    save.file->close();
  }
}

void BufferOutputs::commit() {
  for (Save& save : saves_) save.file->commit();
}

}  // namespace warpsim::session
