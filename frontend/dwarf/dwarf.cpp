#include "frontend/dwarf/dwarf.h"

#include <fmt/core.h>
#include <libelf.h>

#include <memory>
#include <span>

#include "frontend/dwarf/types.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"

namespace warpsim::dwarf {
namespace {

using isa::debug::Home;
using isa::debug::Range;

/// PTX has no numbers for registers, so DWARF's number is the name, a byte for each letter.
std::string register_name(std::uint64_t number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

std::optional<Range> range_between(std::uint64_t begin, std::uint64_t end) {
  if (begin >> 32 == 0 || begin >> 32 != end >> 32 || (begin & Unit::variable_bit) != 0) return std::nullopt;
  return Range{static_cast<std::uint32_t>((begin >> 32) - 1), static_cast<std::uint32_t>(begin),
               static_cast<std::uint32_t>(end)};
}

class UnitReader {
 public:
  UnitReader(Unit& unit, isa::debug::Info& info) : unit_(unit), info_(info), types_(info.types) {}

  void read() {
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(unit_.image.data(), unit_.image.size()), elf_end);
    const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr), dwarf_end);
    if (!dwarf) throw Damaged(dwarf_errmsg(-1));
    Dwarf_CU* compilation = nullptr;
    Dwarf_Die root;
    int status = 0;
    while ((status = dwarf_get_units(dwarf.get(), compilation, &compilation, nullptr, nullptr, &root, nullptr)) == 0) {
      if (Entry(root).tag() != DW_TAG_compile_unit) throw Damaged("it is of an unknown version or kind");
      read_children(Entry(root), 0, 0);
    }
    if (status < 0) throw Damaged(dwarf_errmsg(-1));
  }

 private:
  void read_children(const Entry& parent, std::uint32_t scope, unsigned depth) {
    if (depth > deepest_nesting) throw Damaged("its scopes nest too deeply");
    for (const Entry& entry : parent.children()) {
      switch (entry.tag()) {
        case DW_TAG_variable:
        case DW_TAG_formal_parameter:
          read_variable(entry, scope);
          break;
        case DW_TAG_namespace:
          read_children(entry, scope, depth + 1);
          break;
        case DW_TAG_subprogram:
        case DW_TAG_inlined_subroutine:
        case DW_TAG_lexical_block:
          read_scope(entry, scope, depth);
          break;
        default:
          break;
      }
    }
  }

  void read_scope(const Entry& entry, std::uint32_t parent, unsigned depth) {
    isa::debug::Scope scope{parent};
    Dwarf_Addr base = 0, begin = 0, end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry.die, next, &base, &begin, &end)) > 0;) {
      if (const std::optional<Range> range = range_between(begin, end)) scope.ranges.push_back(*range);
    }
    // What has no code is only a pattern for its inlined copies.
    if (scope.ranges.empty()) return;
    if (entry.tag() != DW_TAG_lexical_block) scope.function = entry.name().empty() ? "?" : entry.name();
    if (entry.tag() == DW_TAG_inlined_subroutine) {
      scope.call = {unit_.files[entry.number(DW_AT_call_file).value_or(0)],
                    static_cast<std::uint32_t>(entry.number(DW_AT_call_line).value_or(0))};
    }
    info_.scopes.push_back(std::move(scope));
    read_children(entry, info_.scopes.size() - 1, depth + 1);
  }

  void read_variable(const Entry& entry, std::uint32_t scope) {
    isa::debug::Variable variable{entry.name(), types_.type_of(entry), entry.tag() == DW_TAG_formal_parameter};
    if (std::optional<Dwarf_Attribute> location = entry.attribute(DW_AT_location)) {
      Dwarf_Addr base = 0, begin = 0, end = 0;
      Dwarf_Op* operations = nullptr;
      std::size_t count = 0;
      for (std::ptrdiff_t next = 0;
           (next = dwarf_getlocations(&*location, next, &base, &begin, &end, &operations, &count)) > 0;) {
        std::optional<Home> home = home_of({operations, count});
        if (home && begin != 0) home->range = range_between(begin, end).value_or(Range());
        if (home) variable.homes.push_back(std::move(*home));
      }
    } else if (const std::optional<std::uint64_t> value = entry.number(DW_AT_const_value)) {
      variable.homes.push_back({Home::Kind::constant, "", static_cast<std::int64_t>(*value)});
    }
    // Compilers declare `threadIdx` and the like as variables that are nowhere.
    if (!variable.name.empty() && (scope != 0 || !variable.homes.empty()))
      info_.scopes[scope].variables.push_back(std::move(variable));
  }

  /// None for what no compiler of PTX has been seen to write.
  std::optional<Home> home_of(std::span<const Dwarf_Op> operations) const {
    if (operations.empty()) return std::nullopt;
    const Dwarf_Op& first = operations.front();
    const bool is_alone = operations.size() == 1;
    if (first.atom == DW_OP_regx && is_alone) return Home{Home::Kind::reg, register_name(first.number)};
    if (first.atom == DW_OP_bregx && is_alone)
      return Home{Home::Kind::pointed, register_name(first.number), static_cast<std::int64_t>(first.number2)};
    if ((first.atom == DW_OP_constu || first.atom == DW_OP_consts) &&
        (is_alone || (operations.size() == 2 && operations[1].atom == DW_OP_stack_value)))
      return Home{Home::Kind::constant, "", static_cast<std::int64_t>(first.number)};
    const std::uint64_t index = ((first.number ^ Unit::variable_bit) >> 32) - 1;
    const bool has_offset = operations.size() == 2 && operations[1].atom == DW_OP_plus_uconst;
    if (first.atom != DW_OP_addr || index >= unit_.variables.size() || !(is_alone || has_offset)) return std::nullopt;
    return Home{Home::Kind::memory, unit_.variables[index],
                std::int64_t{static_cast<std::uint32_t>(first.number + (has_offset ? operations[1].number : 0))}};
  }

  Unit& unit_;
  isa::debug::Info& info_;
  TypeReader types_;
};

}  // namespace

isa::debug::Info read(const isa::Module& module, std::string& problem) {
  isa::debug::Info info;
  if (!isa::debug::has_dwarf(module)) return info;
  try {
    for (Unit& unit : assemble(module)) UnitReader(unit, info).read();
    return info;
  } catch (const Damaged& damage) {
    problem = damage.what();
    return {};
  }
}

isa::debug::Info read_or_warn(const isa::Module& module) {
  std::string problem;
  isa::debug::Info info = read(module, problem);
  if (!problem.empty()) {
    support::write_stderr(support::terminal_safe_lines(fmt::format(
        "warning: the DWARF of {} cannot be read, so variables have no names: {}\n", module.name, problem)));
  }
  return info;
}

}  // namespace warpsim::dwarf
