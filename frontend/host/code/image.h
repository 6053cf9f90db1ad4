#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/host/base/objects.h"
#include "frontend/report/source_files.h"
#include "isa/symbols/debug_info.h"
#include "isa/symbols/link.h"

namespace warpsim::host {

/// Device code that is linked together: what a program embeds, or has loaded through the driver API.
struct Image {
  struct ManagedVariable {
    std::size_t unit;
    std::string name;
    void* storage;
  };

  /// Of the code at `bytes`, which the caller need not keep: PTX, or a fat binary.
  static Image copy_of(const char* bytes, unsigned architecture);

  /// Does nothing the second time. Of several architectures' PTX it takes that for the one given.
  void parse(unsigned architecture);
  /// A unit's own symbol comes first, since files may each have a static one of the same name.
  std::optional<std::uint32_t> find_function(std::size_t unit, const std::string& name) const;
  std::optional<std::uint32_t> find_variable(std::size_t unit, const std::string& name) const;
  /// Of the PTX that was parsed: 86 for `sm_86`.
  unsigned architecture() const;

  std::string name;
  std::vector<const char*> units{};  ///< Each is a fat binary, or the text of PTX.
  std::vector<ManagedVariable> managed{};
  bool is_shared = false;  ///< Its units were registered one by one, perhaps by several libraries.

  // Set by `parse`.
  std::shared_ptr<const isa::Module> module{};
  std::vector<isa::UnitSymbols> symbols{};
  report::SourceFiles sources{};
  std::optional<isa::debug::Info> debug_info{};  ///< Once something has wanted it.
  unsigned most_registers = 0;                   ///< From `-maxrregcount`; 0 without it.
  unsigned contexts = 0;                         ///< How many have it loaded.
};

/// The PTX of what the driver API is given, which may be text or a fat binary. Throws isa::InputError for machine code.
std::string ptx_of(const char* bytes, unsigned architecture);

/// Stands between the units in what the driver's linker gives. They are only linked when that is loaded.
constexpr std::string_view unit_separator = "\n// warpsim: the next unit\n";

[[noreturn]] void refuse_machine_code(std::string_view what);

}  // namespace warpsim::host
