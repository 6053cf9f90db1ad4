#pragma once

#include "sim/exec/libc/builtins.h"

namespace warpsim::sim {

/// The `__ubsan_handle_*` functions, which code calls when a check fails that clang has put in for
/// `-fsanitize=array-bounds,signed-integer-overflow`.
std::optional<Builtin> find_source_check_handler(std::string_view name);

}  // namespace warpsim::sim
