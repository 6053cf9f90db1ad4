#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa/module.h"

namespace warpsim::dwarf {

struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The DWARF of one file of PTX. There it is assembler text with labels; here it is an ELF image, as libdw wants it.
/// PTX has no addresses, so these are made up: the upper half numbers a function or a variable, from 1.
struct Unit {
  static constexpr std::uint64_t variable_bit = std::uint64_t{1} << 62;

  std::string image;
  std::vector<std::string> variables;
  std::map<std::uint64_t, std::string> files;  ///< By the numbers of `.file`.
};

/// One for each file that was linked into the module and has DWARF. Throws Damaged.
std::vector<Unit> assemble(const isa::Module& module);

}  // namespace warpsim::dwarf
