#pragma once

#include <string>
#include <utility>

#include "frontend/trace/filter.h"
#include "frontend/trace/reader.h"

namespace warpsim::trace {

/// The part of a trace that a view is of.
struct Selection {
  std::string path;
  NumberSet launches;
  Filter filter;
};

/// Calls `visit(event, reader)` for each selected event. True if the trace was cut short.
template <class Visit>
bool for_each_event(const Selection& selection, Visit&& visit, Schedule* schedule = nullptr) {
  Reader reader(selection.path);
  while (const Event* event = reader.next()) {
    if (selection.launches.contains(reader.launch_number()) && selection.filter.passes(reader.launch(), *event)) {
      visit(*event, std::as_const(reader));
    }
  }
  if (schedule != nullptr) *schedule = reader.schedule();
  return reader.is_truncated();
}

}  // namespace warpsim::trace
