#pragma once

#include <functional>

// The CPU threads that run blocks.
namespace warpsim::sim {

/// `threads`, or for 0 the number of cores. Fewer if the process may not have the address space for them.
unsigned thread_count(unsigned threads);

/// Calls `work` up to `count` times at once, once on the calling thread, and waits for them all.
void run_workers(unsigned count, const std::function<void()>& work);

/// Starts the threads, which takes milliseconds, while the caller goes on to prepare a launch. Calling it is optional.
void start_workers(unsigned threads);

}  // namespace warpsim::sim
