#include "frontend/report/source_files.h"

#include <filesystem>

#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_quoted_file = 64 << 20;

// The name comes from the PTX, so it may be that of a pipe or a device. Only a regular file has a size.
std::optional<std::string> read_source(const fs::path& path) {
  std::error_code error;
  if (fs::file_size(path, error) > largest_quoted_file || error) return std::nullopt;
  try {
    return support::read_file(path);
  } catch (const isa::InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void SourceFiles::add(const std::string& name, std::string text) {
  text.erase(0, text.size() - support::without_byte_order_mark(text).size());
  files_[name] = File{std::move(text)};
}

void SourceFiles::add(const isa::Module& module) {
  // Compiled code may be named after its source, which its PTX must not hide.
  if (std::ranges::find(module.files, module.name) == module.files.end()) add(module.name, module.text);
  folders_.push_back(fs::path(module.name).parent_path());
}

std::optional<SourceFiles::File>& SourceFiles::find(const std::string& name) {
  const auto [at, is_new] = files_.try_emplace(name);
  if (!is_new) return at->second;
  std::vector<fs::path> candidates;
  candidates.reserve(2 * folders_.size() + 1);
  for (const fs::path folder : folders_) candidates.push_back(folder / name);
  candidates.emplace_back(name);
  for (const fs::path folder : folders_) candidates.push_back(folder / support::base_name(name));
  for (const fs::path& candidate : candidates) {
    if (std::optional<std::string> text = read_source(candidate)) {
      add(name, std::move(*text));
      break;
    }
  }
  return at->second;
}

std::optional<std::string_view> SourceFiles::text(const std::string& name) {
  const std::optional<File>& file = find(name);
  if (!file) return std::nullopt;
  return file->text;
}

std::optional<std::string_view> SourceFiles::line(const std::string& name, std::uint32_t number) {
  std::optional<File>& file = find(name);
  if (!file) return std::nullopt;
  const std::string_view text = file->text;
  if (file->line_starts.empty()) {
    for (const std::string_view line : support::split(text, '\n'))
      file->line_starts.push_back(line.data() - text.data());
  }
  if (number == 0 || number > file->line_starts.size()) return std::nullopt;
  std::string_view line = text.substr(file->line_starts[number - 1]);
  line = line.substr(0, line.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace warpsim::report
