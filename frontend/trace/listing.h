#pragma once

#include <optional>

#include "frontend/trace/selection.h"

namespace warpsim::trace {

struct ListingOptions {
  std::optional<sim::Dim3> thread;  ///< Only the instructions of this thread of each block, with its values.
  bool values = false;              ///< Show what each instruction wrote and touched.
  bool interleaved = false;         ///< In the order of the run, instead of warp by warp.
  bool colour = false;
};

/// One row per instruction, with its lanes drawn, safe for a terminal. True if the trace was cut short.
bool write_listing(const Selection& selection, const ListingOptions& options, const Sink& sink);

}  // namespace warpsim::trace
