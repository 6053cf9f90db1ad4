#pragma once

#include "frontend/host/connection/kernel_notes.h"
#include "frontend/host/memory/memory.h"
#include "frontend/report/diagnostic.h"

#include <cstring>

namespace warpsim::host {

/// Calls `visit(index, word)` for each word of the arguments that may be a pointer.
template <class Visit>
void for_each_pointer(const sim::Launch& launch, Visit&& visit) {
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const std::vector<std::byte>& bytes = launch.arguments[index];
    for (std::size_t offset = 0; offset + sizeof(sim::Address) <= bytes.size(); offset += sizeof(sim::Address)) {
      sim::Address word = 0;
      std::memcpy(&word, bytes.data() + offset, sizeof word);
      visit(index, word);
    }
  }
}

/// As report::describe, with what only the host knows: the names of buffers, and which addresses are its own.
report::Diagnostic describe_in_program(sim::Finding finding, const sim::Launch& launch,
                                       const report::LaunchContext& context, Memory& memory, const KernelNotes& notes);

}  // namespace warpsim::host
