#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "isa/module.h"

namespace warpsim::report {

/// Whether `--kernel NAME` means this symbol: mangled, or plain with or without namespace, template arguments and
/// parameters.
bool kernel_matches(std::string_view symbol, std::string_view name);

/// The kernel with this mangled or plain name, or the only one if `name` is empty. Throws isa::InputError.
/// Its help lists the kernels after `advice`.
std::uint32_t find_kernel(const isa::Module& module, std::string_view name,
                          std::string_view advice = "choose one with `--kernel`");

struct Parameter {
  std::string name;
  isa::Type type = isa::Type::b32;
  std::uint64_t size = 0;
  bool is_struct = false;
  std::string source_type;  ///< `float const*`, where the mangled name tells.
};

/// One that is declared as untyped bits, but that the function computes with as a float, has that float type.
std::vector<Parameter> parameters_of(const isa::Module& module, std::uint32_t function);

/// The function's name and a line for each parameter.
std::string signature_of(const isa::Module& module, std::uint32_t function);

}  // namespace warpsim::report
