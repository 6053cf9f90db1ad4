#include "isa/symbols/link.h"

#include <algorithm>
#include <numeric>

#include "isa/form.h"
#include "isa/ptx/parser.h"

namespace warpsim::isa {
namespace {

using Numbering = std::vector<std::uint32_t>;

/// Gives every reference to a function or a variable its new index.
struct Renumbering {
  Numbering functions, variables;

  void apply(Operand& operand) const {
    if (operand.kind == Operand::Kind::function) operand.index = functions[operand.index];
    if (operand.kind == Operand::Kind::variable) operand.index = variables[operand.index];
    for (Operand& part : operand.parts) apply(part);
  }

  void apply(Module& module) const {
    for (Variable& variable : module.variables) {
      if (variable.owner) variable.owner = functions[*variable.owner];
      for (Relocation& relocation : variable.relocations) apply(relocation.target);
    }
    for (Function& function : module.functions) {
      for (Operand& operand : function.parameters) apply(operand);
      for (Operand& operand : function.results) apply(operand);
      for (Instruction& instruction : function.body) {
        for (Operand& operand : instruction.operands) apply(operand);
        for (RawName& name : instruction.raw_names) {
          if (name.operand) apply(*name.operand);
        }
      }
    }
  }
};

Numbering counting_from(std::size_t first, std::size_t count) {
  Numbering numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// Makes the unit's lines and locations count from where it will stand in `whole`.
void shift_positions(Module& unit, const Module& whole) {
  const std::uint32_t lines = std::ranges::count(whole.text, '\n');
  const auto shift_location = [&](std::uint32_t& location) {
    location += location == 0 ? 0 : whole.locations.size() - 1;
  };
  for (Location& location : unit.locations) {
    location.file += whole.files.size();
    shift_location(location.inlined_at);
    location.function += whole.inlined_names.size();
  }
  for (Variable& variable : unit.variables) variable.line += lines;
  for (Function& function : unit.functions) {
    function.line += lines;
    for (Instruction& instruction : function.body) {
      instruction.line += lines;
      shift_location(instruction.location);
    }
  }
}

void append(Module& whole, Module unit) {
  shift_positions(unit, whole);
  Renumbering{counting_from(whole.functions.size(), unit.functions.size()),
              counting_from(whole.variables.size(), unit.variables.size())}
      .apply(unit);
  whole.text += unit.text;
  std::ranges::move(unit.files, std::back_inserter(whole.files));
  std::ranges::move(unit.inlined_names, std::back_inserter(whole.inlined_names));
  whole.locations.insert(whole.locations.end(), unit.locations.begin() + 1, unit.locations.end());
  std::ranges::move(unit.variables, std::back_inserter(whole.variables));
  std::ranges::move(unit.functions, std::back_inserter(whole.functions));
}

UnitSymbols symbols_of(const Module& unit, std::uint32_t first_function, std::uint32_t first_variable) {
  UnitSymbols symbols;
  for (std::uint32_t i = 0; i < unit.functions.size(); ++i)
    symbols.functions[unit.functions[i].name] = first_function + i;
  for (std::uint32_t i = 0; i < unit.variables.size(); ++i) {
    if (!unit.variables[i].owner) symbols.variables[unit.variables[i].name] = first_variable + i;
  }
  return symbols;
}

/// For each item, the first exported definition of its name if it is exported or `.extern`, and otherwise itself.
template <class Item, class Linkable>
Numbering definitions_of(const std::vector<Item>& items, const std::vector<std::string_view>& lines,
                         Linkable linkable) {
  const auto is_declared = [&](const Item& item, std::string_view linkage) {
    if (!linkable(item) || item.line - 1 >= lines.size()) return false;
    const std::string_view line = lines[item.line - 1];
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size())).starts_with(linkage);
  };
  const auto is_exported = [&](const Item& item) {
    return is_declared(item, ".visible") || is_declared(item, ".weak") || is_declared(item, ".common");
  };
  std::unordered_map<std::string_view, std::uint32_t> exported;
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    if (is_exported(items[i])) exported.emplace(items[i].name, i);
  }
  Numbering numbers = counting_from(0, items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    const auto definition = exported.find(items[i].name);
    if (definition != exported.end() && (is_declared(items[i], ".extern") || is_declared(items[i], ".weak"))) {
      numbers[i] = definition->second;
    }
  }
  return numbers;
}

void resolve(LinkedModule& linked) {
  const std::vector<std::string_view> lines = split(linked.module.text, '\n');
  // A defined function keeps its own body, since its variables name it as their owner.
  Renumbering renumbering{definitions_of(linked.module.functions, lines, [](const Function&) { return true; }),
                          definitions_of(linked.module.variables, lines, [](const Variable& variable) {
                            return !variable.owner && variable.space != Space::shared;
                          })};
  for (std::uint32_t i = 0; i < linked.module.functions.size(); ++i) {
    if (linked.module.functions[i].is_defined) renumbering.functions[i] = i;
  }
  renumbering.apply(linked.module);
  for (UnitSymbols& unit : linked.units) {
    for (auto& [name, index] : unit.functions) index = renumbering.functions[index];
    for (auto& [name, index] : unit.variables) index = renumbering.variables[index];
  }
}

}  // namespace

LinkedModule link_ptx(const std::vector<std::string>& units, const std::string& name) {
  LinkedModule linked;
  for (const std::string& text : units) {
    Module unit = parse_ptx(text.ends_with('\n') ? text : text + '\n', name);
    linked.units.push_back(symbols_of(unit, linked.module.functions.size(), linked.module.variables.size()));
    if (linked.units.size() == 1) {
      linked.module = std::move(unit);
    } else {
      append(linked.module, std::move(unit));
    }
  }
  if (units.size() > 1) resolve(linked);
  return linked;
}

}  // namespace warpsim::isa
