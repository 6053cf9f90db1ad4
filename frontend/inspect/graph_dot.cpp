#include "frontend/inspect/graph_dot.h"

#include <fmt/core.h>

#include "frontend/support/text.h"
#include "isa/analysis/control_flow.h"
#include "isa/ptx/printer.h"
#include "isa/symbols/names.h"

namespace warpsim::inspect {
namespace {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : support::terminal_safe(text)) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '&' ? std::string("&amp;") : std::string(1, c);
  }
  return result;
}

std::string cluster_of(const isa::Module& module, std::uint32_t function) {
  const isa::ControlFlowGraph graph(module.functions[function]);
  const auto node = [&](std::optional<std::uint32_t> block) {
    return block ? fmt::format("f{}_B{}", function, *block) : fmt::format("f{}_exit", function);
  };
  std::string text =
      fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n    {} [label=\"exit\", shape=oval];\n", function,
                  escaped(isa::function_name(module.functions[function].name)), node(std::nullopt));
  for (std::uint32_t index = 0; index < graph.blocks.size(); ++index) {
    const isa::BasicBlock& block = graph.blocks[index];
    text += fmt::format("    {} [label=\"B{}\\l", node(index), index);
    for (std::uint32_t at = block.begin; at < block.end; ++at)
      text += escaped(isa::print_instruction(module, {function, at})) + "\\l";
    text += "\"];\n";
    for (const std::uint32_t next : block.successors) {
      text += fmt::format("    {} -> {}{};\n", node(index), node(next),
                          next == block.early_return ? " [label=\"early return\"]" : "");
    }
    if (block.exits) text += fmt::format("    {} -> {};\n", node(index), node(std::nullopt));
    if (block.successors.size() > 1) {
      text += fmt::format(
          "    {} -> {} [label=\"reconverges\", style=dashed, color=blue, fontcolor=blue, constraint=false];\n",
          node(index), node(block.reconvergence));
    }
  }
  return text + "  }\n";
}

}  // namespace

std::string graphs_as_dot(const isa::Module& module, const std::vector<std::uint32_t>& functions) {
  std::string text = "digraph module {\n  node [shape=box, fontname=monospace];\n";
  for (const std::uint32_t function : functions) text += cluster_of(module, function);
  return text + "}\n";
}

}  // namespace warpsim::inspect
