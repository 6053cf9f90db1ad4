#pragma once

#include <memory>
#include <optional>
#include <string>

#include "frontend/host/base/call_sites.h"
#include "frontend/host/order/clock.h"
#include "isa/module.h"
#include "sim/touch.h"

namespace warpsim::host {

/// A stream, as messages name it.
struct StreamName {
  std::string text;  ///< `stream 2`, or `the legacy default stream`
  std::optional<CallStack> creation{};
};

/// One piece of work: an item of a stream, a node of a graph, or an access by the host.
struct Item {
  enum class Kind : std::uint8_t { device, host_function, host };

  Kind kind = Kind::device;
  std::string name;  ///< Of the call, or of the kernel as the PTX has it.
  CallStack stack{};
  std::shared_ptr<const StreamName> stream{};
  std::uint64_t number = 0;
  std::uint64_t graph_launch = 0;  ///< Of a node: the number of the item that launched its graph.
  Epoch epoch{};
  std::shared_ptr<const isa::Module> module{};  ///< Of a kernel.
};

/// What an item did to some bytes.
struct Deed {
  enum class Kind : std::uint8_t { access, allocation, release };

  std::shared_ptr<const Item> item;
  sim::Use use;
  Kind kind = Kind::access;
  std::optional<sim::Site> site{};  ///< In a kernel.
  unsigned element_bytes = 0;       ///< 0 if it is not known.
  bool may_signal = false;
  /// Of a strong write that may signal: what whoever sees it is then ordered after.
  std::optional<Clock> signal{};
};

/// Whether the host must keep off these bytes until it has waited. It may watch or set a flag, and it has its own ways
/// to keep in step with host functions.
inline bool concerns_host(const Deed& deed) {
  return deed.item->kind == Item::Kind::device && !(deed.use.is_strong && deed.may_signal);
}

/// Two deeds on one byte that nothing orders.
struct StreamRace {
  std::shared_ptr<const Deed> first, second;  ///< In the order in which they were made here.
  sim::Address allocation = 0;
  std::uint64_t offset = 0;
};

}  // namespace warpsim::host
