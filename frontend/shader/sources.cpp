#include "frontend/shader/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <sstream>

#include "frontend/report/files.h"
#include "frontend/report/text.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

namespace fs = std::filesystem;
// glslang emits nothing for InterlockedCompareStore. The other function needs a variable for the old value.
constexpr std::string_view hlsl_prelude =
    "static uint warpsim_discarded;\n"
    "#define InterlockedCompareStore(to, old, new) InterlockedCompareExchange(to, old, new, warpsim_discarded)";

std::string read_source(const std::string& path) {
  std::string text = report::read_file(path);
  if (text.find('\0') != std::string::npos) {
    throw isa::InputError("the file is binary, or text in UTF-16", "save shader source as UTF-8", {.file = path});
  }
  return std::string(report::without_byte_order_mark(text));
}

// Line feeds stay, so that the lines keep their numbers.
std::string without_comments(std::string text) {
  for (std::size_t at = text.find_first_of("/\""); at != std::string::npos; at = text.find_first_of("/\"", at + 1)) {
    if (text[at] == '"') {
      at = std::min(text.find_first_of("\"\n", at + 1), text.size());
    } else if (text[at + 1] == '/' || text[at + 1] == '*') {
      const std::string_view closing = text[at + 1] == '/' ? "\n" : "*/";
      const std::size_t end = std::min(text.find(closing, at + 2), text.size()) + closing.size();
      std::replace_if(
          text.begin() + at, text.begin() + std::min(end, text.size()), [](char letter) { return letter != '\n'; },
          ' ');
    }
  }
  return text;
}

bool is_float_literal(std::string_view token) {
  return token.find('.') != std::string::npos && token.find_first_not_of("0123456789.fFhH") == std::string::npos &&
         token.find_first_of("0123456789") < 2;
}

// glslang folds `7.0 % 3.0` to 7.0, so a factor of 1 that it cannot see through goes before a `%` beside such a
// literal.
std::string with_float_remainders_unfolded(std::string_view line) {
  constexpr std::string_view separators = " \t\r()[]{},;:?=<>+-*/%&|";
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '%' && line.substr(at, 2) != "%=" && line.find('"') == std::string::npos) {
      const std::string_view before = report::trim(line.substr(0, at));
      const std::string_view after = line.substr(std::min(line.find_first_not_of(" \t-", at + 1), line.size()));
      if (is_float_literal(before.substr(before.find_last_of(separators) + 1)) ||
          is_float_literal(after.substr(0, after.find_first_of(separators)))) {
        text += "* asfloat(0x3f800000u) ";
      }
    }
    text += line[at];
  }
  return text;
}

std::vector<std::string> directive_words(std::string_view line) {
  line = report::trim(line);
  if (!line.starts_with('#')) return {};
  std::istringstream words{std::string(line.substr(1))};
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "warpsim-XXXXXX";
  if (error || mkdtemp(pattern.data()) == nullptr) {
    throw isa::InputError("cannot make a temporary folder: " + (error ? error.message() : std::strerror(errno)),
                          "set TMPDIR to a folder that can be written");
  }
  path_ = fs::absolute(pattern);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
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
std::string StagedSources::resolve_include(std::string_view line, const fs::path& includer) {
  const std::size_t open = line.find_first_of("\"<"), close = line.find_first_of("\">", open + 1);
  if (open == std::string::npos || close == std::string::npos) return std::string(line);
  std::string name(line.substr(open + 1, close - open - 1));
  std::ranges::replace(name, '\\', '/');
  std::vector<fs::path> folders{includer.parent_path()};
  folders.insert(folders.end(), include_folders_.begin(), include_folders_.end());
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored))
      return fmt::format("#include \"{}\"", staged_name(index_of(folder / name)));
  }
  return std::string(line);
}

void StagedSources::stage(std::size_t index) {
  const std::string original = originals_[index], code = without_comments(read_source(original));
  code_ += code + '\n';
  std::string staged;
  bool is_included_once = false;
  std::size_t number = 0;
  for (const std::string_view line : report::split(code, '\n')) {
    ++number;
    const std::vector<std::string> words = directive_words(line);
    const std::string name = words.empty() ? "" : words[0];
    if (name == "pragma" && words.size() == 2 && words[1] == "once") {
      is_included_once = true;
    } else if (name.starts_with("include")) {
      staged += resolve_include(line, original);
    } else if (name != "[compute]") {  // Godot's mark of the stage.
      staged += is_hlsl_ ? with_float_remainders_unfolded(line) : std::string(line);
    }
    if (name == "pragma" && words.size() > 2) pragmas_.emplace_back(words.begin() + 1, words.end());
    if (name == "version" && !is_hlsl_ && code.find("include") != std::string::npos) {
      staged += fmt::format("\n#extension GL_GOOGLE_include_directive : enable\n#line {}", number + 1);
    }
    staged += '\n';
  }
  if (is_included_once && index != 0) {
    staged = fmt::format("#ifndef WARPSIM_ONCE_{0}\n#define WARPSIM_ONCE_{0}\n#line 1\n{1}#endif\n", index, staged);
  }
  if (is_hlsl_ && index == 0) staged = fmt::format("{}\n#line 1\n{}", hlsl_prelude, staged);
  report::OutputFile file(folder() / staged_name(index));
  file.write(staged);
  file.commit();
}

std::string StagedSources::with_original_paths(std::string text) const {
  for (std::size_t index = 0; index < originals_.size(); ++index) {
    const std::string copy = folder() / staged_name(index);
    for (std::size_t at = text.find(copy); at != std::string::npos; at = text.find(copy, at)) {
      text.replace(at, copy.size(), originals_[index]);
    }
  }
  return text;
}

}  // namespace warpsim::shader
