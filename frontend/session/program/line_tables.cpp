#include "frontend/session/program/line_tables.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <filesystem>
#include <optional>

namespace warpsim::session {
namespace {

constexpr Dwfl_Callbacks search_rules{.find_debuginfo = dwfl_standard_find_debuginfo,
                                      .section_address = dwfl_offline_section_address};

/// Each comes before the calls that it was inlined into.
void gather_inlined_calls(Dwarf_Die parent, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    gather_inlined_calls(child, calls);
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) calls.push_back(child);
  }
}

Dwarf_Word number_in(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

}  // namespace

/// The code of one source file.
struct LineTables::Unit {
  Dwarf_Die entry;
  std::optional<std::vector<Dwarf_Die>> inlined_calls{};  ///< Gathered when first needed.

  std::vector<Line> lines_at(Dwarf_Addr address) {
    Dwarf_Attribute attribute;
    const char* const folder = dwarf_formstring(dwarf_attr(&entry, DW_AT_comp_dir, &attribute));
    std::vector<Line> lines;
    const auto add = [&](const char* file, unsigned number) {
      if (file != nullptr) lines.push_back({std::filesystem::path(folder == nullptr ? "" : folder) / file, number});
    };
    int number = 0;
    Dwarf_Line* const line = dwarf_getsrc_die(&entry, address);
    Dwarf_Files* files = nullptr;
    if (dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(&entry, &files, nullptr) != 0) return lines;
    add(dwarf_linesrc(line, nullptr, nullptr), number);

    if (!inlined_calls) gather_inlined_calls(entry, inlined_calls.emplace());
    for (Dwarf_Die& call : *inlined_calls) {
      if (dwarf_haspc(&call, address) > 0)
        add(dwarf_filesrc(files, number_in(call, DW_AT_call_file), nullptr, nullptr), number_in(call, DW_AT_call_line));
    }
    return lines;
  }
};

struct LineTables::State {
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> reader{dwfl_begin(&search_rules), dwfl_end};
  Dwfl_Module* module = nullptr;
  std::vector<Unit> units;
};

LineTables::LineTables(const std::string& path) : state_(std::make_unique<State>()) {
  Dwfl_Module* const module = state_->module =
      dwfl_report_elf(state_->reader.get(), path.c_str(), path.c_str(), -1, 0, true);
  dwfl_report_end(state_->reader.get(), nullptr, nullptr);
  // libdw's own search by address needs an index that clang does not write.
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;)
    state_->units.push_back({*unit});
}

LineTables::~LineTables() = default;

std::vector<LineTables::Line> LineTables::lines_at(std::uint64_t address) {
  for (Unit& unit : state_->units) {
    if (dwarf_haspc(&unit.entry, address) > 0) return unit.lines_at(address);
  }
  return {};
}

std::string LineTables::function_at(std::uint64_t address) const {
  const char* const name = dwfl_module_addrname(state_->module, address);
  return name == nullptr ? "" : name;
}

}  // namespace warpsim::session
