#pragma once

#include <array>
#include <map>
#include <vector>

#include "isa/ptx/flat_map.h"
#include "isa/ptx/lexer.h"

namespace warpsim::isa {

/// Builds Module::files and Module::locations. Each reader starts after its directive's name.
class Locations {
 public:
  explicit Locations(Module& module) : module_(module) {}

  void read_file(Lexer& lexer);
  /// The index of a `.loc`; 0 if no `.file` has its number.
  std::uint32_t read_location(Lexer& lexer);

 private:
  using Place = std::array<std::uint32_t, 3>;  // File number, line, column.

  std::uint32_t add(const Place& place, std::uint32_t inlined_at);

  Module& module_;
  std::map<std::uint32_t, std::uint32_t> file_indices_;
  FlatMap<Place, std::uint32_t> latest_;
  FlatMap<std::array<std::uint32_t, 4>, std::uint32_t> known_;  // By place and caller.
  std::vector<std::uint32_t> depths_{0};                        // By location.
};

}  // namespace warpsim::isa
