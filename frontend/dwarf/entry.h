#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <string>
#include <vector>

#include "frontend/dwarf/sections.h"

namespace warpsim::dwarf {

/// A debugging information entry. An attribute that it lacks is taken from the entry that it is an instance of.
class Entry {
 public:
  explicit Entry(Dwarf_Die entry) : die(entry) {}

  int tag() const { return dwarf_tag(&die); }
  Dwarf_Off offset() const { return dwarf_dieoffset(&die); }

  std::optional<Dwarf_Attribute> attribute(unsigned name) const {
    Dwarf_Attribute found;
    return dwarf_attr_integrate(&die, name, &found) != nullptr ? std::optional(found) : std::nullopt;
  }
  std::string name() const {
    const char* const text = dwarf_diename(&die);
    return text != nullptr ? text : "";
  }
  std::optional<std::uint64_t> number(unsigned name) const {
    std::optional<Dwarf_Attribute> found = attribute(name);
    Dwarf_Word value = 0;
    return found && dwarf_formudata(&*found, &value) == 0 ? std::optional(value) : std::nullopt;
  }
  std::optional<Entry> type() const {
    std::optional<Dwarf_Attribute> found = attribute(DW_AT_type);
    Dwarf_Die target;
    if (!found) return std::nullopt;
    if (dwarf_formref_die(&*found, &target) == nullptr) throw Damaged(dwarf_errmsg(-1));
    return Entry(target);
  }
  std::vector<Entry> children() const {
    std::vector<Entry> entries;
    Dwarf_Die child;
    int status = dwarf_child(&die, &child);
    for (; status == 0; status = dwarf_siblingof(&child, &child)) entries.emplace_back(child);
    if (status < 0) throw Damaged(dwarf_errmsg(-1));
    return entries;
  }

  mutable Dwarf_Die die;  ///< libdw caches in it.
};

/// Deeper nesting, of types or of scopes, is taken for damage.
constexpr unsigned deepest_nesting = 200;

}  // namespace warpsim::dwarf
