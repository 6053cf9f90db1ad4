#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// The paths that a thread may take through a kernel and the functions that it calls.
///
/// A path that enters a function returns to the same call. One that starts inside a function returns to any of its
/// callers. An indirect call is stepped over.
class Paths {
 public:
  /// `functions` is CallGraph::functions.
  Paths(const Module& module, std::vector<std::uint32_t> functions);

  /// Visits each instruction that may run after one of `starts`. A path ends where `goes_on` gives false.
  /// True if some path reaches the end of the kernel.
  bool walk(std::span<const CodePoint> starts, const std::function<bool(CodePoint)>& goes_on) const;
  bool walk(CodePoint start, const std::function<bool(CodePoint)>& goes_on) const {
    return walk(std::span(&start, 1), goes_on);
  }

  /// The instructions that pass the test.
  std::vector<CodePoint> find(const std::function<bool(const Instruction&)>& test) const;

 private:
  class Walk;

  const Module& module_;
  std::vector<std::uint32_t> functions_;
  std::unordered_map<std::uint32_t, std::vector<CodePoint>> callers_;
};

/// The function that a direct call enters; none for any other instruction, or if the module only declares it.
std::optional<std::uint32_t> callee_of(const Module& module, const Instruction& instruction);

}  // namespace warpsim::isa
