#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "frontend/host/base/objects.h"
#include "frontend/host/memory/layout.h"

namespace warpsim::host {

struct Event;
struct Graph;

struct KernelLaunch {
  const void* function = nullptr;  ///< As the registry knows the kernel.
  sim::Dim3 grid, block;
  std::size_t dynamic_shared_bytes = 0;
  std::vector<std::vector<std::byte>> arguments{};
  bool cooperative = false;
  std::optional<sim::Dim3> cluster{};
};

struct HostCall {
  void (*function)(void*);
  void* data;
};

/// The work of a library that we stand in for. A graph may run it many times, so it must own what it needs.
struct LibraryCall {
  const char* name;
  std::function<void(Context&)> run;
};

struct RecordEvent {
  std::shared_ptr<Event> event;
};

struct WaitForEvent {
  std::shared_ptr<Event> event;
};

/// The point from which an allocation may be used. A graph's addresses stay taken for as long as there is a copy of
/// this.
struct Allocate {
  std::shared_ptr<void> start;
};

struct Free {
  void* start;
};

struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct Conditional {
  enum class Kind : std::uint8_t { if_else, loop, choice };

  Handle condition;
  Kind kind;
  std::vector<std::shared_ptr<Graph>> bodies{};
  std::vector<Handle> body_handles{};  ///< For the program to read.
};

/// One item of a stream, or one node of a graph.
using Operation = std::variant<std::monostate, KernelLaunch, Copy, Fill, HostCall, LibraryCall, RecordEvent,
                               WaitForEvent, Allocate, Free, ChildGraph, Conditional>;

/// Lets std::visit take a lambda for each kind.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace warpsim::host
