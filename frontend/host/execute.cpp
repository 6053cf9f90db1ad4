#include "frontend/host/execute.h"

#include "frontend/host/graph.h"
#include "frontend/host/launch.h"
#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

/// Holds the graph, since a host function lets other threads in, and they may destroy it.
void run_graph(Context& context, std::shared_ptr<Graph> graph) {  // NOLINT(performance-unnecessary-value-param)
  for (const Handle handle : graph->conditions) {
    Condition& condition = context.objects().get<Condition>(handle);
    condition.value = condition.at_launch.value_or(condition.value);
  }
  for (const Handle handle : graph->order) {
    const Node& node = graph->nodes.at(handle);
    if (context.sticky_error != Error::none || node.context->sticky_error != Error::none) return;
    if (node.is_enabled) execute(*node.context, node.operation, [&] { return node.stack; });
  }
}

void run_conditional(Context& context, const Conditional& conditional) {
  const unsigned& value = context.objects().get<Condition>(conditional.condition).value;
  const std::vector<std::shared_ptr<Graph>> bodies = conditional.bodies;
  if (conditional.kind == Conditional::Kind::loop) {
    while (value != 0 && context.sticky_error == Error::none) run_graph(context, bodies[0]);
    return;
  }
  const std::size_t chosen = conditional.kind == Conditional::Kind::choice ? value : value != 0 ? 0 : 1;
  if (chosen < bodies.size()) run_graph(context, bodies[chosen]);
}

}  // namespace

void execute(Context& context, const Operation& operation, const StackFinder& stack) {
  Memory& memory = context.memory();
  std::visit(
      Overloaded{[](std::monostate) {}, [&](const KernelLaunch& launch) { run_launch(context, launch, stack); },
                 [&](const Copy& copy) { memory.copy(copy.to, copy.from, copy.extent, copy.direction); },
                 [&](const Fill& fill) { memory.fill(fill); },
                 [&](HostCall call) { context.process.call_program([&] { call.function(call.data); }); },
                 [&](const LibraryCall& call) { call.run(context); },
                 [&](const RecordEvent& record) {
                   Event& event = context.objects().get<Event>(record.event);
                   event.recorded = std::chrono::steady_clock::now();
                   event.capture.reset();
                 },
                 [](const WaitForEvent&) {}, [&](const Allocate& allocate) { memory.wake(allocate.start.get()); },
                 [&](const Free& free) { memory.free(MemoryKind::device, free.start); },
                 [&](const ChildGraph& child) { run_graph(context, child.graph); },
                 [&](const Conditional& conditional) { run_conditional(context, conditional); }},
      operation);
}

}  // namespace warpsim::host
