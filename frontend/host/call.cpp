#include "frontend/host/call.h"

#include <fmt/core.h>
#include <unistd.h>
#include <mutex>

#include "frontend/host/base/python.h"
#include "frontend/host/connection/connection.h"
#include "frontend/report/render.h"
#include "frontend/support/errors.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"

namespace warpsim::host {
namespace {

/// If it is set when a call begins, it comes from a host function, which may not use CUDA, or a signal handler has cut
/// into another, and waiting for the lock would hang.
thread_local bool is_in_call = false;

struct CallScope {
  CallScope() { is_in_call = true; }
  ~CallScope() { is_in_call = false; }
};

/// Never destroyed, since programs call the runtime from the destructors of their own globals.
Process& the_process() {
  static Process& process = *new Process;
  return process;
}

thread_local HostThread* calling_thread = nullptr;

/// Other libraries' destructors may still use CUDA. An exit handler that is registered now runs after them all.
[[gnu::destructor]] void prepare_ending() {
  const auto end = [](int /*status*/, void* /*nothing*/) {
    enter({"the end of the program", [](Error) { return "an error"; }}, end_process);
  };
  on_exit(end, nullptr);
}

Error attempt(Process& process, const Call& call, const Work& work) {
  CallFailure failure{};
  try {
    work(process);
    return Error::none;
  } catch (const CallFailure& thrown) {
    failure = thrown;
  } catch (const sim::AddressError& error) {
    failure = {Error::invalid_value, error.what()};
  } catch (const std::bad_alloc&) {
    failure = {Error::out_of_memory, "this machine is out of memory"};
  }
  if (failure.cause.empty()) return failure.code;
  process.note(call.name, failure.stack.value_or(current_call_stack()),
               fmt::format("returns {}: {}", call.name_of(failure.code), failure.cause));
  return failure.code;
}

Error give_up(Process& process, const support::Failure& failure) {
  try {
    if (process.connection().fail_test(failure)) return Error::not_supported;
    process.connection().give_up(failure);
  } catch (const std::runtime_error&) {
    // There is no warpsim to tell.
    support::write_stderr(report::render(failure.error, support::wants_colour(STDERR_FILENO)));
    _exit(failure.status);
  }
}

}  // namespace

void note_error_read() {
  if (calling_thread != nullptr && !is_in_call) ++calling_thread->errors_read;
}

Error enter(const Call& call, const Work& work) {
  if (is_in_call) return Error::not_permitted;
  const CallScope scope;
  Process& process = the_process();
  if (!process.lock.try_lock()) {
    // The thread that has the lock may need the interpreter, to read its own stack.
    const python::ReleasedInterpreter released;
    process.lock.lock();
  }
  const std::lock_guard held(process.lock, std::adopt_lock);
  calling_thread = &process.this_thread();
  calling_thread->call = call.name;
  calling_thread->has_own_default_stream = call.has_own_default_stream;
  try {
    const Error error = attempt(process, call, work);
    process.order.return_to_host();
    return error;
  } catch (const std::exception&) {
    return give_up(process, support::current_failure());
  }
}

}  // namespace warpsim::host
