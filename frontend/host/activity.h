#pragma once

#include "frontend/host/stream_order.h"

namespace warpsim::host {

/// Where an operation stands in the order of the work.
struct Turn {
  Cursor& cursor;
  const std::shared_ptr<const StreamName>& stream;
  const char* call;  ///< That made it; null for a node of a graph.
  const StackFinder& stack;
  std::uint64_t graph_launch = 0;
};

/// One item of work, for as long as it runs. It tells StreamOrder what it uses.
class Activity {
 public:
  Activity(StreamOrder& order, const Turn& turn, std::string name, std::uint64_t after = 0);
  ~Activity();

  std::uint64_t number() const { return number_; }
  /// Does the work of a copy, a fill or a library, and takes note of the bytes that it uses.
  void watch(const std::function<void()>& work);
  /// Runs a function of the program's, and takes note of some of its accesses to memory that kernels can reach.
  void call_program(const std::function<void()>& function);
  /// Makes the launch give its touches, unless it can race with nothing so far.
  void prepare(sim::Launch& launch, std::shared_ptr<const isa::Module> module);
  void add(const std::vector<sim::Touch>& touches);
  void allocates(sim::Address allocation);
  void frees(sim::Address allocation);

 private:
  friend class StreamOrder;

  const std::shared_ptr<const Item>& item();
  void commit(sim::Address allocation, const sim::ByteSet& bytes, const History::DeedPointer& deed);

  StreamOrder& order_;
  const Turn& turn_;
  Item draft_;
  std::shared_ptr<const Item> item_;
  std::uint64_t number_;
  std::map<std::pair<sim::Address, bool>, sim::ByteSet> uses_;  // By allocation, and whether they are written.
};

}  // namespace warpsim::host
