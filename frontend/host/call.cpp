#include "frontend/host/call.h"

#include <fmt/core.h>
#include <unistd.h>
#include <mutex>

#include "frontend/host/connection.h"
#include "frontend/report/render.h"
#include "frontend/support/errors.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"

namespace warpsim::host {
namespace {

std::mutex context_lock;
/// If it is set when a call begins, a signal handler has cut into another, and waiting for the lock would hang.
thread_local bool is_in_call = false;

struct CallScope {
  CallScope() { is_in_call = true; }
  ~CallScope() { is_in_call = false; }
};

/// Never destroyed, since programs call the runtime from the destructors of their own globals.
Context& the_context() {
  static Context& context = *new Context;
  return context;
}

[[gnu::destructor]] void show_last_output() {
  if (is_in_call) return;
  const std::unique_lock held(context_lock, std::try_to_lock);
  if (held) the_context().synchronize();
}

Error attempt(Context& context, const Call& call, const Work& work) {
  CallFailure failure{};
  try {
    work(context);
    return Error::none;
  } catch (const CallFailure& thrown) {
    failure = thrown;
  } catch (const sim::AddressError& error) {
    failure = {Error::invalid_value, error.what()};
  } catch (const std::bad_alloc&) {
    failure = {Error::out_of_memory, "this machine is out of memory"};
  }
  const std::optional<CallSite> site = context.sites.locate(failure.stack.value_or(current_call_stack()));
  context.connection().note(fmt::format("{}{} returns {}: {}", call.name, site ? " at " + site->text() : "",
                                        call.name_of(failure.code), failure.cause));
  return failure.code;
}

[[noreturn]] void give_up(Context& context, const support::Failure& failure) {
  try {
    context.connection().give_up(failure);
  } catch (const std::runtime_error&) {
    // There is no warpsim to tell.
    support::write_stderr(report::render(failure.error, support::wants_colour(STDERR_FILENO)));
    _exit(failure.status);
  }
}

}  // namespace

Error enter(const Call& call, const Work& work) {
  if (is_in_call) return Error::not_permitted;
  const CallScope scope;
  const std::lock_guard held(context_lock);
  Context& context = the_context();
  if (call.needs_device && context.sticky_error != Error::none) return context.sticky_error;
  try {
    return attempt(context, call, work);
  } catch (const std::exception&) {
    give_up(context, support::current_failure());
  }
}

}  // namespace warpsim::host
