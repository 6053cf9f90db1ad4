#pragma once

#include "isa/analysis/graph.h"

namespace warpsim::isa {

/// Which variables' values may still be read, in a graph whose nodes are mostly numbered in the order that they run.
class Liveness {
 public:
  explicit Liveness(std::size_t variables) : batches_((variables + batch_size - 1) / batch_size) {}

  /// The node reads the variable before it writes it.
  void add_read(std::uint32_t variable, std::uint32_t node) {
    batches_[variable / batch_size].reads.push_back({node, variable % batch_size});
  }
  /// The node replaces all of it.
  void add_write(std::uint32_t variable, std::uint32_t node) {
    batches_[variable / batch_size].writes.push_back({node, variable % batch_size});
  }

  /// For each node that is `wanted`: the variables that are live on entering it, in order.
  std::vector<std::vector<std::uint32_t>> on_entry(const Graph& predecessors, const std::vector<bool>& wanted) const;

 private:
  static constexpr std::uint32_t batch_size = 64;

  struct Use {
    std::uint32_t node, bit;
  };
  /// Variables that are followed together, as the bits of a word.
  struct Batch {
    std::vector<Use> reads, writes;
  };

  std::vector<Batch> batches_;
};

}  // namespace warpsim::isa
