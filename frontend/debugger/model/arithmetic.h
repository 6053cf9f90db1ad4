#pragma once

#include "frontend/debugger/model/value.h"

/// C's operators, with its conversions. They throw CommandError.
namespace warpsim::debugger {

Value apply_operator(std::string_view name, const Value& operand, const Viewpoint& at);
Value apply_operator(std::string_view name, const Value& left, const Value& right, const Viewpoint& at);

}  // namespace warpsim::debugger
