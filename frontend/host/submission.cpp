#include "frontend/host/submission.h"

#include <algorithm>

#include "frontend/host/execute.h"
#include "frontend/host/graph.h"
#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

bool may_poll(Context& context, const Operation& operation) {
  if (const auto* const launch = std::get_if<KernelLaunch>(&operation))
    return context.kernel(launch->function).may_poll;
  return std::ranges::any_of(graphs_in(operation), [](const std::shared_ptr<Graph>& graph) {
    return std::ranges::any_of(
        graph->nodes, [](const auto& entry) { return may_poll(*entry.second.context, entry.second.operation); });
  });
}

Task task_for(Context& context, std::shared_ptr<Stream> stream, const Operation& operation) {
  const bool shares_memory = context.process.shares_memory_with_host();
  const auto is_devices = [](const Layout& side) { return address_of(side.start) >= first_device_address; };
  Task task{std::move(stream)};
  task.may_poll = shares_memory && may_poll(context, operation);
  std::visit(Overloaded{[&](const KernelLaunch&) {
                          task.needs_simulator = true;
                          task.may_linger = !shares_memory;
                        },
                        [&](const ChildGraph&) { task.needs_simulator = true; },
                        [&](const Free&) { task.needs_simulator = true; },
                        [&](const Copy& copy) { task.may_linger = is_devices(copy.to) && is_devices(copy.from); },
                        [&](const Fill& fill) { task.may_linger = is_devices(fill.to); },
                        [&](const RecordEvent& record) { task.event = record.event.get(); },
                        [&](const WaitForEvent& wait) { task.event = wait.event.get(); }, [](const auto&) {}},
             operation);
  task.may_linger |= task.event != nullptr;
  return task;
}

/// The program may use a pageable source again as soon as the call returns.
std::shared_ptr<void> stage_source(Memory& memory, Operation& operation) {
  Copy* const copy = std::get_if<Copy>(&operation);
  if (copy == nullptr || copy->extent.is_empty() || memory.kind_of(copy->from.start, 1) != MemoryKind::pageable)
    return {};
  const auto& [width, height, depth] = copy->extent;
  auto bytes = std::make_shared<std::vector<std::byte>>(width * height * depth);
  const Layout staged{bytes->data(), width, width * height};
  memory.copy(staged, std::exchange(copy->from, staged), copy->extent, Direction::any);
  return bytes;
}

void perform(Context& context, const std::shared_ptr<Stream>& stream, const Operation& operation, const Clock& host,
             const char* call, const StackFinder& stack) {
  Progress& progress = stream->context->progress;
  stream->cursor.follow(host);
  if (stream->kind != Stream::Kind::non_blocking)
    stream->cursor.follow(stream->kind == Stream::Kind::legacy ? progress.of_blocking_streams()
                                                               : progress.of_legacy_stream());
  stream->last_item = execute(context, operation, {stream->cursor, stream->name, call, stack});
  progress.note_work(stream);
}

}  // namespace

void issue(Context& context, std::shared_ptr<Stream> stream, Operation operation, const StackFinder& stack) {
  Process& process = context.process;
  if (std::holds_alternative<KernelLaunch>(operation)) check(context, operation);
  Task task = task_for(context, std::move(stream), operation);
  const char* const call = process.this_thread().call;
  if (!process.backlog.takes(task)) return perform(context, task.stream, operation, process.order.host(), call, stack);
  if (!std::holds_alternative<Free>(operation)) check(context, operation);
  const std::shared_ptr<void> staged = stage_source(process.memory, operation);
  task.run = [&context, stream = task.stream, operation, staged, host = process.order.host(), call, calls = stack()] {
    if (context.sticky_error == Error::none || std::holds_alternative<HostCall>(operation))
      perform(context, stream, operation, host, call, [&] { return calls; });
  };
  process.backlog.add(std::move(task));
}

}  // namespace warpsim::host
