#pragma once

#include "frontend/debugger/model/evaluate.h"

/// Values across the lanes of the focused warp.
namespace warpsim::debugger {

using Evaluator = std::function<Value(const Viewpoint&)>;

/// Its text, or else why it has none.
std::string text_or_reason(const Evaluator& value, const Viewpoint& at, std::string_view format = {});
/// For each lane; `-` if the lane is not in the chosen frame.
std::vector<std::string> lane_texts(const Scene& scene, const Evaluator& value, std::string_view format = {});

/// An expression of the source, a register, or elements of memory. Throws CommandError.
std::string print(const Scene& scene, std::string_view text, std::string_view format);
/// The focused lane's parameters, or its other variables. Throws CommandError.
std::string list_variables(const Scene& scene, bool parameters);

}  // namespace warpsim::debugger
