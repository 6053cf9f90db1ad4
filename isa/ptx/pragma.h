#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "isa/instruction.h"

namespace warpsim::isa {

/// The only pragmas that change what warpsim does. The others are hints for the assembler.
constexpr std::array<std::pair<std::string_view, OrderedMemory>, 3> ordering_pragmas{{
    {"orders shared", {.shared = true, .global = false}},
    {"orders global", {.shared = false, .global = true}},
    {"orders nothing", {.shared = false, .global = false}},
}};

}  // namespace warpsim::isa
