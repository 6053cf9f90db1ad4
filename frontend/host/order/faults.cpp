#include "frontend/host/order/faults.h"

#include <pthread.h>
#include <ucontext.h>
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

namespace warpsim::host {
namespace {

// A signal handler has no other way to reach these.
FaultHandler* fault_handler = nullptr;
struct sigaction programs_fault_action, programs_trap_action;
thread_local bool is_stepping = false;

#ifdef __x86_64__
Fault fault_of(const siginfo_t& info, const mcontext_t& machine) {
  constexpr greg_t write_flag = 2;
  return {reinterpret_cast<std::uintptr_t>(info.si_addr), (machine.gregs[REG_ERR] & write_flag) != 0,
          reinterpret_cast<void*>(machine.gregs[REG_RIP])};
}

void set_stepping(mcontext_t& machine, bool steps) {
  constexpr greg_t trap_flag = 0x100;
  machine.gregs[REG_EFL] = (machine.gregs[REG_EFL] & ~trap_flag) | (steps ? trap_flag : 0);
  is_stepping = steps;
}
#else
Fault fault_of(const siginfo_t& info, const mcontext_t& machine) {
  return {reinterpret_cast<std::uintptr_t>(info.si_addr), false, reinterpret_cast<void*>(machine.pc)};
}

void set_stepping(mcontext_t& /*machine*/, bool /*steps*/) {}
#endif

/// Hands the signal back, for good: a handler of the program's may pass it on to the one that it has replaced, which is
/// ours.
void pass_on(int signal, const siginfo_t& info, struct sigaction& programs_action) {
  const struct sigaction action = std::exchange(programs_action, {});
  sigaction(signal, &action, nullptr);
  // A fault repeats by itself.
  if (signal == SIGTRAP || info.si_code <= 0) raise(signal);
}

void on_signal(int signal, siginfo_t* info, void* context) {
  const int error = errno;
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (signal == SIGTRAP) {
    if (!is_stepping) return pass_on(signal, *info, programs_trap_action);
    set_stepping(machine, false);
    fault_handler->after_step();
  } else {
    using enum FaultHandler::Answer;
    const FaultHandler::Answer answer =
        info->si_code == SEGV_ACCERR ? fault_handler->on_fault(fault_of(*info, machine)) : not_ours;
    if (answer == not_ours) pass_on(signal, *info, programs_fault_action);
    if (answer == step) set_stepping(machine, true);
  }
  errno = error;
}

void install(int signal, struct sigaction& programs_action) {
  struct sigaction action {
  }, replaced{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(signal, &action, &replaced);
  if (replaced.sa_sigaction != on_signal) programs_action = replaced;
}

}  // namespace

CallStack Fault::stack() const {
  const CallStack whole = current_call_stack();
  if (is_python(whole)) return whole;
  // The others are return addresses, which lie just past their calls.
  CallStack outward{static_cast<char*>(instruction) + 1};
  if (const auto* const own = std::ranges::find(whole, instruction); own != whole.end())
    std::copy(own + 1, whole.end(), outward.begin() + 1);
  return outward;
}

bool catch_faults(FaultHandler& handler) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  if (sigismember(&blocked, SIGSEGV) == 1 || sigismember(&blocked, SIGTRAP) == 1) return false;
  fault_handler = &handler;
  install(SIGSEGV, programs_fault_action);
  if (can_step) install(SIGTRAP, programs_trap_action);
  return true;
}

}  // namespace warpsim::host
