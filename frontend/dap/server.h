#pragma once

namespace warpsim::dap {

/// Speaks the Debug Adapter Protocol on standard input and output, until the editor disconnects. For `launch` it starts
/// `warpsim debug`. That, or a process of the program, connects back and answers all that concerns a kernel.
void serve();

}  // namespace warpsim::dap
