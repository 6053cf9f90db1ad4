#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// The first cause of a value's differing between lanes.
struct Variation {
  enum class Source : std::uint8_t {
    special_register,  ///< `%tid`, `%laneid`, a lane mask or a clock.
    own_memory,        ///< Local memory, or its address.
    argument,          ///< Of a device function, which may be called with anything.
    call_result,
    atomic,
    other_lanes,  ///< A shuffle, match, matrix or asynchronous instruction.
    paths,        ///< Lanes that parted at a varying branch bring different values to where they meet.
  };

  Source source = Source::special_register;
  std::uint32_t instruction = 0;  ///< Into Function::body: where it arises; for `paths`, the branch.
};

/// What is the same in all lanes that run an instruction together, found without running anything.
/// Uniform is a promise, for any launch in which lanes rejoin at their reconvergence points; varying is a maybe.
struct Uniformity {
  /// `reaches_barrier` is functions_reaching(module, Category::barrier), which serves all functions of the module.
  Uniformity(const Module& module, std::uint32_t function, const std::vector<bool>& reaches_barrier);
  Uniformity(const Module& module, std::uint32_t function);

  /// By register. None: uniform wherever it is read.
  std::vector<std::optional<Variation>> registers;
  /// By instruction: why lanes may go different ways there. None for all that is not a branch, call or guarded exit.
  std::vector<std::optional<Variation>> branches;
  /// By instruction: for a barrier, or a call that may reach one, a varying branch that decides whether it runs.
  std::vector<std::optional<std::uint32_t>> barrier_under;
};

/// Whether lanes can go different ways at this instruction: a guarded jump, call or exit, or an indirect one.
bool is_decision(const Instruction& instruction);

}  // namespace warpsim::isa
