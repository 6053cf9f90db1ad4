#include "frontend/host/process.h"

#include <fmt/core.h>

#include "frontend/host/connection/connection.h"
#include "frontend/host/pools.h"

namespace warpsim::host {

Process::Process()
    : sites([this](const auto& file, const auto& addresses) { return connection().locate(file, addresses); }) {}
Process::~Process() = default;

Connection& Process::connection() {
  if (connection_ && connection_->is_of_this_process()) return *connection_;
  connection_ = std::make_unique<Connection>();
  if (original_ == 0) original_ = getpid();
  const session::RuntimeSettings& chosen = connection_->settings();
  simulator.set_hardware(sim::hardware_of(chosen.architecture));
  memory.name_eagerly(chosen.trace || chosen.debugging);
  return *connection_;
}

bool Process::is_original() const { return original_ == getpid(); }

const session::RuntimeSettings& Process::settings() { return (connection_ ? *connection_ : connection()).settings(); }

const sim::Hardware& Process::hardware() {
  settings();
  return simulator.hardware();
}

unsigned Process::compute_capability() {
  const unsigned own = hardware().compute_capability;
  return settings().architecture.empty() ? std::max(own, registry.earliest_architecture().value_or(own)) : own;
}

Gpu& Process::gpu(int device) {
  while (gpus_.size() < settings().devices) {
    const auto number = static_cast<int>(gpus_.size());
    const std::shared_ptr<Pool> pool = create_pool(objects, {.device = number});
    gpus_.push_back({&create_context(number), 0, pool, pool, std::make_shared<Pool>(Pool{.device = number})});
  }
  if (device >= 0 && static_cast<unsigned>(device) < gpus_.size()) return gpus_[device];
  throw CallFailure{Error::invalid_device, gpus_.size() == 1
                                               ? "the only device is number 0; `--devices N` gives more"
                                               : fmt::format("the devices are numbered 0 to {}", gpus_.size() - 1)};
}

// A thread's own objects are destroyed before the exit handlers run, and those may call CUDA. So it keeps only a
// pointer.
HostThread& Process::this_thread() {
  thread_local HostThread* own = nullptr;
  if (own == nullptr) own = &threads_.emplace_back(threads_.size());
  return *own;
}

Context& Process::current_context() {
  const std::vector<Context*>& stack = this_thread().contexts;
  require(!stack.empty(), "this thread has no current context", Error::invalid_context);
  require(stack.back()->is_active, "the current context has been destroyed", Error::context_is_destroyed);
  return *stack.back();
}

Context& Process::runtime_context() {
  is_initialised = true;
  std::vector<Context*>& stack = this_thread().contexts;
  if (stack.empty()) stack.push_back(gpu(0).primary);
  Gpu& chosen = gpu(stack.back()->device);
  if (stack.back() != chosen.primary) return current_context();
  chosen.is_used_by_runtime = true;
  return chosen.primary->activate();
}

void Process::note(std::string_view call, const CallStack& stack, std::string_view text) {
  const std::optional<CallSite> site = sites.locate(stack);
  connection().note(fmt::format("{}{} {}", call, site ? ' ' + site->phrase() : "", text));
}

void Process::remove_image(Image& image) {
  for (Context& context : contexts_) context.modules.unload(image);
  registry.remove(image);
}

void Process::show_output() {
  if (connection_ && !backlog.is_running() && connection_->is_of_this_process()) connection_->flush_printed();
}

void Process::call_program(const std::function<void()>& function) {
  show_output();
  lock.unlock();
  const std::unique_ptr<HandoverLock, void (*)(HandoverLock*)> relock(&lock, [](HandoverLock* own) { own->lock(); });
  function();
}

}  // namespace warpsim::host
