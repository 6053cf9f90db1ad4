// warpsim's --kernel, --grid, --block, --arg and --save, in the forms that launch.cpp writes.
#pragma once

#include <array>
#include <fstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

using Extent = std::array<std::size_t, 2>;
using Named = std::pair<std::string, std::string>;

struct Options {
  std::string kernel;
  Extent grid{1, 1};
  Extent block{1, 1};
  std::vector<Named> args;
  std::vector<Named> saves;
};

inline std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::string bytes(static_cast<std::size_t>(file.tellg()), '\0');
  file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

inline Named split(const std::string& text, char separator) {
  const std::size_t at = text.find(separator);
  return {text.substr(0, at), text.substr(at + 1)};
}

inline Extent parse_extent(const std::string& text) {
  const auto [x, y] = split(text, ',');
  return {std::stoul(x), std::stoul(y)};
}

inline Options parse_options(const std::vector<std::string>& words) {
  Options options;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string& text = words.at(i + 1);
    if (words[i] == "--kernel")
      options.kernel = text;
    else if (words[i] == "--grid")
      options.grid = parse_extent(text);
    else if (words[i] == "--block")
      options.block = parse_extent(text);
    else if (words[i] == "--arg")
      options.args.push_back(split(text, '='));
    else if (words[i] == "--save")
      options.saves.push_back(split(text, '='));
    else
      throw std::runtime_error("unknown option " + words[i]);
  }
  return options;
}

struct Contents {
  std::size_t bytes = 0;
  std::string initial;  // Empty for an uninitialised buffer.
};

// `text` is TYPE@FILE or TYPE[COUNT].
inline Contents parse_contents(const std::string& text) {
  if (text.find('@') != std::string::npos) {
    std::string initial = read_file(split(text, '@').second);
    return {initial.size(), std::move(initial)};
  }
  const auto [type, count] = split(text, '[');
  return {std::stoul(count) * std::stoul(type.substr(1)) / 8, {}};
}

inline void write_file(const std::string& path, const std::string& bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes).flush()) throw std::runtime_error("cannot write " + path);
}
