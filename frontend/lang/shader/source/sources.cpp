#include "frontend/lang/shader/source/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <iterator>
#include <sstream>

#include "frontend/lang/shader/spirv/limits.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

namespace fs = std::filesystem;

// glslang would follow a cycle of includes until memory ran out.
constexpr std::string_view include_once_at_a_time = R"(#ifdef WARPSIM_INSIDE_{0}
#line {2}
#error this include leads back to itself: the file needs `#pragma once` or a guard
#endif
#define WARPSIM_INSIDE_{0}
#line {2}
#include "{1}"
#undef WARPSIM_INSIDE_{0}
#line {3})";

std::string read_source(const std::string& path, std::size_t bytes_before) {
  std::string text = read_within_limit(path, bytes_before);
  if (text.find('\0') != std::string::npos) {
    throw isa::InputError("the file is binary, or text in UTF-16", "save shader source as UTF-8", {.file = path});
  }
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return std::string(support::without_byte_order_mark(text));
}

// A backslash continues a `//` comment.
std::size_t end_of_comment(std::string_view text, std::size_t start) {
  if (text[start + 1] == '*') return std::min(text.find("*/", start + 2), text.size() - 2) + 2;
  std::size_t end = text.find('\n', start);
  while (end != std::string::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

// Line feeds stay, so that the lines keep their numbers.
std::string without_comments(std::string text) {
  for (std::size_t at = text.find_first_of("/\""); at != std::string::npos; at = text.find_first_of("/\"", at + 1)) {
    if (text[at] == '"') {
      at = std::min(text.find_first_of("\"\n", at + 1), text.size());
    } else if (text[at + 1] == '/' || text[at + 1] == '*') {
      const std::size_t end = end_of_comment(text, at);
      std::replace_if(
          text.begin() + at, text.begin() + end, [](char letter) { return letter != '\n'; }, ' ');
    }
  }
  return text;
}

bool is_foreign(unsigned char byte) { return byte > INT8_MAX; }

constexpr char escape = '\x01';

std::string with_strings_escaped(std::string_view line) {
  std::string text;
  bool follows_quote = false;
  for (const unsigned char byte : line) {
    follows_quote |= byte == '"';
    text += follows_quote && is_foreign(byte) ? fmt::format("{}{:x}", escape, byte) : std::string(1, byte);
  }
  return text;
}

std::vector<std::string> directive_words(std::string_view line) {
  line = support::trim(line);
  if (!line.starts_with('#')) return {};
  std::istringstream words{std::string(line.substr(1))};
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

std::string read_within_limit(const std::string& path, std::size_t bytes_before) {
  const auto check = [&](std::uintmax_t bytes) {
    if (bytes_before + bytes <= limits::file_bytes) return;
    throw isa::InputError(fmt::format("a shader of more than {} MiB is not supported", limits::file_bytes >> 20), {},
                          {.file = path});
  };
  std::error_code has_no_size;
  if (const std::uintmax_t bytes = fs::file_size(path, has_no_size); !has_no_size) check(bytes);
  std::string bytes = support::read_file(path);
  check(bytes.size());
  return bytes;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at];
    if (byte == escape && at + 2 < text.size()) {
      std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16);
      at += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

StagedSources::StagedSources(const std::string& path, bool is_hlsl, std::vector<std::string> include_folders)
    : is_hlsl_(is_hlsl), include_folders_(std::move(include_folders)) {
  // Unity writes `Assets/...` and `Packages/...` from the project's root, which is somewhere above the shader.
  for (fs::path folder = fs::absolute(path).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    std::error_code ignored;
    if (fs::is_directory(folder / "Assets", ignored)) include_folders_.push_back(folder);
  }
  index_of(path);
  for (std::size_t index = 0; index < originals_.size(); ++index) stage(index);
}

std::size_t StagedSources::index_of(const fs::path& path) {
  std::error_code ignored;
  const auto [entry, is_new] =
      indices_.try_emplace(fs::weakly_canonical(fs::absolute(path), ignored), originals_.size());
  if (is_new) originals_.push_back(path);
  return entry->second;
}

// An include that is not found stays as it is: it may be in a part that the preprocessor leaves out.
std::string StagedSources::resolve_include(std::string_view line, const fs::path& includer, std::size_t number) {
  const std::size_t open = line.find_first_of("\"<"), close = line.find_first_of("\">", open + 1);
  if (open == std::string::npos || close == std::string::npos) return std::string(line);
  std::string name(line.substr(open + 1, close - open - 1));
  std::ranges::replace(name, '\\', '/');
  std::vector<fs::path> folders{includer.parent_path()};
  folders.insert(folders.end(), include_folders_.begin(), include_folders_.end());
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (!fs::is_regular_file(folder / name, ignored)) continue;
    return fmt::format(include_once_at_a_time, includes_++, staged_name(index_of(folder / name)), number, number + 1);
  }
  return std::string(line);
}

void StagedSources::stage(std::size_t index) {
  const std::string original = originals_[index], code = without_comments(read_source(original, code_.size()));
  code_ += code + '\n';
  std::string staged;
  bool is_included_once = false;
  std::size_t number = 0;
  for (const std::string_view line : support::split(code, '\n')) {
    ++number;
    if (std::ranges::any_of(line.substr(0, line.find_first_of("\"#")), is_foreign))
      foreign_lines_.emplace(original, number);
    const std::vector<std::string> words = directive_words(line);
    const std::string name = words.empty() ? "" : words[0];
    if (name == "pragma" && words.size() == 2 && words[1] == "once") {
      is_included_once = true;
    } else if (name.starts_with("include")) {
      staged += resolve_include(line, original, number);
    } else if (name != "[compute]") {  // Godot's mark of the stage.
      staged += name.empty() || name == "define" ? with_strings_escaped(line) : std::string(line);
    }
    if (name == "define" && words.size() > 1) macros_.insert(words[1].substr(0, words[1].find('(')));
    if (name == "pragma") {
      // Unity lets a semicolon end it.
      const std::vector<std::string> pragma = directive_words(line.substr(0, line.find(';')));
      if (pragma.size() > 2) pragmas_.emplace_back(pragma.begin() + 1, pragma.end());
    }
    if (name == "version" && !is_hlsl_ && boost::contains(code, "include")) {
      staged += fmt::format("\n#extension GL_GOOGLE_include_directive : enable\n#line {}", number + 1);
    }
    staged += '\n';
  }
  if (is_included_once && index != 0) {
    staged = fmt::format("#ifndef WARPSIM_ONCE_{0}\n#define WARPSIM_ONCE_{0}\n#line 1\n{1}#endif\n", index, staged);
  }
  texts_.push_back(std::move(staged));
}

void StagedSources::write(std::size_t index, std::string_view text) const {
  support::OutputFile file(folder() / staged_name(index));
  file.write(text);
  file.commit();
}

void StagedSources::write(const std::vector<std::string>& texts) const {
  for (std::size_t index = 0; index < texts.size(); ++index) write(index, texts[index]);
}

// The folder's name may be garbled.
std::string StagedSources::original_of(const std::string& name) const {
  const std::string_view base = support::base_name(name);
  std::size_t index = 0;
  std::from_chars(base.data(), base.data() + base.size(), index);
  if (base != staged_name(index)) return name;
  return index < originals_.size() ? originals_[index] : "";
}

std::string StagedSources::with_original_paths(std::string text) const {
  for (std::size_t index = 0; index < originals_.size(); ++index) {
    boost::replace_all(text, (folder() / staged_name(index)).string(), originals_[index]);
  }
  return text;
}

}  // namespace warpsim::shader
