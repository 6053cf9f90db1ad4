#pragma once

#include <cstdint>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// What a kernel may run and name. An indirect call may reach any function whose address the module takes.
struct CallGraph {
  CallGraph(const Module& module, std::uint32_t kernel);

  std::vector<std::uint32_t> functions;  ///< Defined ones, callees before callers: the kernel is last.
  std::vector<std::uint32_t> variables;  ///< Those that their instructions name, in order.
  std::vector<bool> is_recursive;        ///< By function of the module, for those in `functions`.
};

/// By function: whether it has an instruction of this category, or may call a function that has.
std::vector<bool> functions_reaching(const Module& module, Category category);

}  // namespace warpsim::isa
