#include "isa/source_line.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace warpsim::isa {
namespace {

bool is_header(std::string_view path) {
  // What Triton and Numba inline from their own libraries is as little the user's.
  for (const std::string_view package : {"-packages/triton/", "-packages/numba_cuda/"}) {
    if (path.find(package) != std::string_view::npos) return true;
  }
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  const std::size_t dot = name.rfind('.');
  constexpr std::array<std::string_view, 8> endings{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".tcc"};
  return dot == std::string_view::npos || std::ranges::find(endings, name.substr(dot)) != endings.end();
}

constexpr std::uint32_t no_file = ~std::uint32_t{0};

std::uint32_t file_of(const Module& module, const Function& function) {
  constexpr std::size_t longest_prologue = 256;
  for (const Instruction& instruction :
       std::span(function.body).first(std::min(function.body.size(), longest_prologue))) {
    if (instruction.location == 0) continue;
    const Location* outermost = &module.locations[instruction.location];
    while (outermost->inlined_at != 0) outermost = &module.locations[outermost->inlined_at];
    return outermost->file;
  }
  return no_file;
}

// Compilers mark merged or moved code with line 0. The nearest earlier line is the best guess, and a user's is
// preferred.
constexpr std::uint32_t lookback = 64;

}  // namespace

SourceLine source_line(const Module& module, CodePoint point, std::uint32_t kernel) {
  const Instruction& instruction = module.at(point);
  const std::uint32_t kernel_file = module.locations.size() <= 1 ? no_file : file_of(module, module.functions[kernel]);
  if (instruction.location == 0 && kernel_file == no_file)
    return {module.name, instruction.line, instruction.column, true};

  const auto line_at = [&](const Location& at, bool user) {
    return SourceLine{module.files[at.file], at.line, at.column, user};
  };
  const std::vector<Instruction>& body = module.functions[point.function].body;
  std::optional<SourceLine> in_header;
  for (std::uint32_t back = 0; back <= std::min(point.instruction, lookback); ++back) {
    const Location* in_kernel_file = nullptr;
    bool inlined = false;
    for (std::uint32_t link = body[point.instruction - back].location; link != 0;) {
      const Location& at = module.locations[link];
      link = at.inlined_at;
      inlined |= link != 0;
      if (at.line == 0) continue;
      if (!is_header(module.files[at.file])) return line_at(at, true);
      if (at.file == kernel_file && in_kernel_file == nullptr) in_kernel_file = &at;
      if (link == 0 && !in_header) in_header = line_at(at, false);
    }
    if (in_kernel_file != nullptr) return line_at(*in_kernel_file, true);
    // clang names no call site for inlined code, so only in a kernel is an earlier line worth seeking.
    if (in_header && (inlined || point.function != kernel)) break;
  }
  if (in_header) return *in_header;
  if (point.function == kernel) {
    for (std::size_t next = point.instruction + 1; next < body.size(); ++next) {
      const Location& at = module.locations[body[next].location];
      if (at.line != 0 && at.file == kernel_file) return line_at(at, true);
    }
  }
  return {module.name, instruction.line, instruction.column, false};
}

std::vector<CallFrame> inlined_frames(const Module& module, CodePoint point, std::uint32_t kernel) {
  const SourceLine cited = source_line(module, point, kernel);
  const std::string& function = module.functions[point.function].name;
  std::vector<CallFrame> frames;
  bool has_cited = false;
  for (std::uint32_t link = module.at(point).location; link != 0; link = module.locations[link].inlined_at) {
    const Location& at = module.locations[link];
    if (at.line == 0) continue;
    const std::string& file = module.files[at.file];
    const bool is_users = !is_header(file) || (cited.in_user_code && file == cited.file);
    frames.push_back(
        {at.inlined_at == 0 ? function : module.inlined_names[at.function], {file, at.line, at.column, is_users}});
    has_cited |= file == cited.file && at.line == cited.line;
  }
  if (has_cited) return frames;
  // The compiler has not said where this code was inlined, so the cited line is the best guess at the call.
  if (!frames.empty()) frames.back().function.clear();
  frames.push_back({function, cited});
  return frames;
}

}  // namespace warpsim::isa
