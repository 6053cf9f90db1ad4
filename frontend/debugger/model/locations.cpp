#include "frontend/debugger/model/locations.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "frontend/debugger/model/frames.h"
#include "frontend/support/text.h"

namespace warpsim::debugger {
namespace {

using trace::Pc;

bool names_file(std::string_view path, std::string_view name) {
  return path == name || path.ends_with(fmt::format("/{}", name));
}

/// The line of each instruction in `file`, which may be the PTX; 0 for those of other files.
std::vector<std::uint32_t> lines_in(const Scene& scene, std::string_view file) {
  const trace::Program& program = scene.program();
  const bool is_ptx =
      names_file(scene.module().name, file) &&
      std::ranges::none_of(program.files, [&](const auto& source) { return names_file(source.name, file); });
  std::vector<std::uint32_t> lines;
  for (const trace::CodeLine& code : program.code) {
    lines.push_back(is_ptx ? code.ptx_line : names_file(program.files[code.file].name, file) ? code.line : 0);
  }
  return lines;
}

/// The first instruction of the line in each basic block that can be entered from another line.
std::vector<Pc> entries_of_line(const trace::Program& program, const std::vector<std::uint32_t>& lines,
                                std::uint32_t line) {
  std::set<Pc> entered_from_elsewhere;
  for (const trace::CodeFunction& function : program.functions) entered_from_elsewhere.insert(function.begin);
  for (const trace::CodeBlock& block : program.blocks) {
    if (lines[block.end - 1] != line) entered_from_elsewhere.insert(block.successors.begin(), block.successors.end());
  }
  std::vector<Pc> pcs;
  for (const trace::CodeBlock& block : program.blocks) {
    const Pc first = std::find(lines.begin() + block.begin, lines.begin() + block.end, line) - lines.begin();
    if (first != block.end && (first != block.begin || entered_from_elsewhere.contains(first))) pcs.push_back(first);
  }
  return pcs;
}

/// Into Module::functions. The kernel's code comes first.
std::uint32_t index_of(const Scene& scene, const trace::CodeFunction& function) {
  if (function.begin == 0) return scene.target().launch.kernel;
  std::uint32_t index = 0;
  while (scene.pc_of({index, 0}) != function.begin) ++index;
  return index;
}

struct FileLine {
  std::string_view file;
  std::uint32_t line = 0;
};

/// The file is empty if the location is a bare number.
std::optional<FileLine> as_file_line(std::string_view location) {
  const std::size_t colon = location.rfind(':');
  const auto line = trace::parse_number(location.substr(colon + 1));
  if (!line || *line == 0 || *line > UINT32_MAX) return std::nullopt;
  return FileLine{location.substr(0, colon == std::string_view::npos ? 0 : colon), static_cast<std::uint32_t>(*line)};
}

}  // namespace

std::vector<Pc> find_location(const Scene& scene, std::string_view location) {
  const trace::Program& program = scene.program();
  if (location.starts_with('*')) {
    const auto pc = trace::parse_number(location.substr(1));
    return pc && *pc < program.code.size() ? std::vector{static_cast<Pc>(*pc)} : std::vector<Pc>{};
  }
  if (const auto place = as_file_line(location))
    return entries_of_line(program, lines_in(scene, place->file), place->line);
  std::vector<Pc> pcs;
  for (const trace::CodeFunction& function : program.functions) {
    if (function.name == location || function.name.starts_with(fmt::format("{}<", location)))
      pcs.push_back(function.begin + prologue_length(scene, index_of(scene, function)));
  }
  for (Pc pc = 0; pc < program.code.size(); ++pc) {
    if (std::ranges::count(support::split(program.code[pc].label, ' '), location) != 0) pcs.push_back(pc);
  }
  return pcs;
}

std::string complete_location(const Scene& scene, std::string_view location) {
  std::optional<FileLine> place = as_file_line(location);
  if (!place) return std::string(location);
  if (place->file.empty()) place->file = scene.program().files[current_file(scene)].name;
  const std::vector<std::uint32_t> lines = lines_in(scene, place->file);
  std::set<std::uint32_t> with_code(lines.begin(), lines.end());
  with_code.erase(0);
  const auto later = with_code.lower_bound(place->line);
  if (later != with_code.begin() && later != with_code.end()) place->line = *later;
  return fmt::format("{}:{}", place->file, place->line);
}

std::uint32_t current_file(const Scene& scene) {
  const std::vector<sim::StackEntry> stack = scene.stack(scene.focus.warp);
  const trace::Program& program = scene.program();
  if (!stack.empty() && program.files[scene.code(stack.back().pc).file].text) return scene.code(stack.back().pc).file;
  return std::ranges::max(std::span(program.code).first(program.functions.front().end), {},
                          [](const trace::CodeLine& code) { return code.line != 0; })
      .file;
}

}  // namespace warpsim::debugger
