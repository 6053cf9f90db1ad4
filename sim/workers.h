#pragma once

#include <functional>

// The CPU threads that run blocks. They are TBB's, except in the library that is loaded into users' programs.
namespace warpsim::sim {

/// How many threads the process may have the address space for.
unsigned most_threads();

/// `threads`, or for 0 the number of cores, but no more than `most_threads`.
unsigned thread_count(unsigned threads);

/// Calls `work` up to `count` times at once, once on the calling thread, and waits for them all.
void run_workers(unsigned count, const std::function<void()>& work);

/// Starts the threads, which takes milliseconds, while the caller goes on to prepare a launch. Calling it is optional.
void start_workers(unsigned threads);

}  // namespace warpsim::sim
