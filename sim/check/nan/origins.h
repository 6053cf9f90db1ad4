#pragma once

#include <boost/container/small_vector.hpp>
#include <unordered_map>
#include <vector>

#include "sim/block/block.h"

namespace warpsim::sim {

/// One making of a NaN.
struct NanOrigin {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing.
  struct Operand {
    isa::Type type;
    double value;
  };
  using Operands = boost::container::small_vector<Operand, 3>;

  isa::CodePoint code;
  std::uint32_t user_call = 0;
  unsigned thread = 0;
  Operands operands;

  /// The same for all threads and operands.
  std::uint64_t key() const {
    return std::uint64_t{code.function} << 48 ^ std::uint64_t{code.instruction} << 24 ^ user_call;
  }
};

/// Where the NaNs of a block were made.
class NanOrigins {
 public:
  explicit NanOrigins(const Block& block) : block_(block) {}

  void clear();
  /// For a thread of the running gang. Gives the origin's number.
  std::uint32_t add(isa::CodePoint code, unsigned thread, NanOrigin::Operands operands);
  const NanOrigin& operator[](std::uint32_t number) const { return all_[number]; }

 private:
  const Block& block_;
  std::vector<NanOrigin> all_;
  std::unordered_map<std::uint64_t, std::uint32_t> latest_;  // By key.
};

/// The constant NaN with which a math function that nvcc has inlined answers a bad argument, as `powf(-1, 0.5)` does.
struct LibraryNan {
  /// The registers whose magnitude the function takes. It may answer so too if one of them is a NaN already.
  std::vector<isa::Operand> arguments;
};

/// None unless this `mov` or `selp` gives such a NaN. One that the user's code writes as a constant is meant.
std::optional<LibraryNan> library_nan_at(const isa::Module& module, isa::CodePoint code);

}  // namespace warpsim::sim
