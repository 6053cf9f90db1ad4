#include "frontend/host/execute.h"

#include "frontend/host/graph.h"
#include "frontend/host/launch.h"
#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

/// Holds the graph, since a host function lets other threads in, and they may destroy it.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
void run_graph(Context& context, std::shared_ptr<Graph> graph, const Turn& turn, std::uint64_t number) {
  for (const Handle handle : graph->conditions) {
    Condition& condition = context.objects().get<Condition>(handle);
    condition.value = condition.at_launch.value_or(condition.value);
  }
  // The launches of one graph follow each other, whatever their streams.
  turn.cursor.follow(graph->last_launch);
  const Clock start = turn.cursor.share();
  std::map<Handle, Cursor> cursors;
  for (const Handle handle : graph->order) {
    const Node& node = graph->nodes.at(handle);
    if (context.sticky_error != Error::none || node.context->sticky_error != Error::none) break;
    Cursor& cursor = cursors[handle];
    cursor.follow(start);
    for (const Handle dependency : node.dependencies) cursor.follow(cursors[dependency].share());
    const StackFinder stack = [&] { return node.stack; };
    if (node.is_enabled)
      execute(*node.context, node.operation,
              {cursor, turn.stream, nullptr, stack, turn.graph_launch != 0 ? turn.graph_launch : number});
    turn.cursor.follow(cursor.share());
  }
  graph->last_launch = turn.cursor.share();
}

void run_conditional(Context& context, const Conditional& conditional, const Turn& turn) {
  const unsigned& value = context.objects().get<Condition>(conditional.condition).value;
  const std::vector<std::shared_ptr<Graph>> bodies = conditional.bodies;
  if (conditional.kind == Conditional::Kind::loop) {
    while (value != 0 && context.sticky_error == Error::none) run_graph(context, bodies[0], turn, 0);
    return;
  }
  const std::size_t chosen = conditional.kind == Conditional::Kind::choice ? value : value != 0 ? 0 : 1;
  if (chosen < bodies.size()) run_graph(context, bodies[chosen], turn, 0);
}

std::string name_of(const Operation& operation, const Turn& turn) {
  if (const auto* const call = std::get_if<LibraryCall>(&operation)) return call->name;
  if (turn.call != nullptr) return turn.call;
  if (std::holds_alternative<Copy>(operation)) return "a copy";
  return std::holds_alternative<Fill>(operation) ? "a fill" : "a node";
}

}  // namespace

std::uint64_t execute(Context& context, const Operation& operation, const Turn& turn) {
  if (const auto* const launch = std::get_if<KernelLaunch>(&operation)) return run_launch(context, *launch, turn);
  const auto* const wait = std::get_if<WaitForEvent>(&operation);
  if (wait != nullptr) turn.cursor.follow(wait->event->clock);
  Memory& memory = context.memory();
  Activity activity(context.process.order, turn, name_of(operation, turn),
                    wait != nullptr ? wait->event->last_item : 0);
  std::visit(Overloaded{[&](const Copy& copy) {
                          activity.watch([&] { memory.copy(copy.to, copy.from, copy.extent, copy.direction); });
                        },
                        [&](const Fill& fill) { activity.watch([&] { memory.fill(fill); }); },
                        [&](const LibraryCall& call) { activity.watch([&] { call.run(context); }); },
                        [&](const HostCall& call) { activity.call_program([call] { call.function(call.data); }); },
                        [&](const RecordEvent& record) {
                          Event& event = *record.event;
                          event.recorded = std::chrono::steady_clock::now();
                          event.clock = turn.cursor.share();
                          event.last_item = activity.number();
                        },
                        [&](const Allocate& allocate) {
                          if (turn.graph_launch != 0) memory.wake(allocate.start.get());
                          activity.allocates(address_of(allocate.start.get()));
                        },
                        [&](const Free& free) {
                          activity.frees(address_of(free.start));
                          memory.free(MemoryKind::device, free.start);
                        },
                        [&](const ChildGraph& child) { run_graph(context, child.graph, turn, activity.number()); },
                        [&](const Conditional& conditional) { run_conditional(context, conditional, turn); },
                        [](std::monostate) {}, [](const KernelLaunch&) {}, [](const WaitForEvent&) {}},
             operation);
  return activity.number();
}

}  // namespace warpsim::host
