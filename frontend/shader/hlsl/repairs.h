#pragma once

#include <set>
#include <string>
#include <vector>

#include "frontend/shader/hlsl/tokens.h"

namespace warpsim::shader {

/// What the repairs use, and an HLSL shader therefore starts with.
std::string hlsl_prelude();

/// A change to one expression that keeps glslang from departing from Direct3D, or lets lowering see where it has.
/// The lines keep their numbers. Source has no types, so a repair is made wherever it might be needed, and is harmless
/// elsewhere, except that it does not compile where a constant is required.
struct Repair {
  struct Edit {
    std::size_t token = 0;
    std::string before, after;
    bool erases = false;
  };

  std::size_t file = 0;
  std::vector<Edit> edits;
  /// If the repair cannot be made, these are tried in its place. They compile only if it was not needed.
  std::vector<Edit> test;
  bool marks_product = false;
};

class Repairs {
 public:
  /// The texts have no comments, and must outlive this.
  explicit Repairs(const std::vector<std::string>& texts);

  const std::vector<Repair>& all() const { return repairs_; }
  /// The texts, with these repairs. They are in the order of `all`.
  std::vector<std::string> apply(const std::vector<Repair>& repairs) const;

  /// False if some use of `mul` has no repair that marks it.
  bool marks_every_product() const { return marks_every_product_; }
  const std::set<std::string>& byte_address_buffers() const { return byte_address_buffers_; }

 private:
  class Finder;

  const std::vector<std::string>& texts_;
  std::vector<Tokens> files_;
  std::vector<Repair> repairs_;
  bool marks_every_product_ = true;
  std::set<std::string> byte_address_buffers_;
};

}  // namespace warpsim::shader
