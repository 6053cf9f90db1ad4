#pragma once

#include <memory>
#include <set>

#include "frontend/host/order/clock.h"

namespace warpsim::host {

struct Stream;

/// How far the streams of one context have got. A stream's clock is read only when somebody is to follow it, since that
/// ends its epoch.
class Progress {
 public:
  void note_work(const std::shared_ptr<Stream>& stream);

  const Clock& of_legacy_stream();
  /// Those that take turns with the legacy stream.
  const Clock& of_blocking_streams();
  const Clock& of_all_streams();

 private:
  void gather();

  std::shared_ptr<Stream> moved_legacy_;
  std::set<std::shared_ptr<Stream>> moved_;  // The others that have worked since they were last read.
  Clock legacy_, blocking_, all_;
};

}  // namespace warpsim::host
