#pragma once

#include <string>
#include <string_view>

namespace warpsim::isa {

/// `_Z5saxpyifPKf` becomes `saxpy(int, float, float const*)`. Other names stay as they are.
std::string demangle(std::string_view symbol);
/// The name without return type and parameters: `ns::saxpy<float>`.
std::string function_name(std::string_view symbol);
/// A demangled name that is too long to read loses its inner template arguments, as in `sort<Policy<...>, int>`, and
/// then its outer namespaces.
std::string shortened(std::string_view name);
/// The name as declared: `_ZZ7reversePiE4tile` becomes `tile`.
std::string variable_name(std::string_view symbol);

}  // namespace warpsim::isa
