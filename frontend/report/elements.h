#pragma once

#include <optional>
#include <string_view>

#include "frontend/report/diagnostic.h"

namespace warpsim::report {

/// The size of one of C++'s or CUDA's own types, such as `unsigned short const` or `float4`.
std::optional<unsigned> bytes_of_type(std::string_view type);

/// The size of what is left of `name` after `levels` of pointers, by its last declaration up to that line of a file.
/// It is 0 for a struct, and none where the source does not tell, as for a template's parameter.
std::optional<unsigned> declared_bytes(SourceFiles& sources, const std::string& file, std::uint32_t line,
                                       std::string_view name, unsigned levels);

/// The size of an element of a variable that the PTX declares as mere bytes; 0 if it is not known.
unsigned element_bytes_of(const sim::MemoryPlace& place, const std::vector<sim::Site>& sites,
                          const LaunchContext& context);

}  // namespace warpsim::report
