#pragma once

#include <array>
#include <map>
#include <vector>

#include "isa/ptx/flat_map.h"
#include "isa/ptx/lexer.h"

namespace warpsim::isa {

/// Builds Module::files, Module::locations and Module::inlined_names. Each reader starts after its directive's name.
class Locations {
 public:
  explicit Locations(Module& module) : module_(module) {}

  void read_file(Lexer& lexer);
  /// Keeps the strings of `.debug_str`, and passes any other section.
  void read_section(Lexer& lexer);
  /// The index of a `.loc`; 0 if no `.file` has its number.
  std::uint32_t read_location(Lexer& lexer);
  /// Corrects the callers that had to be guessed in a function whose body has been read.
  void finish(Function& function);

 private:
  using Place = std::array<std::uint32_t, 3>;  // File number, line, column.
  using Key = std::array<std::uint32_t, 4>;

  /// The locations that one place has had in one function, in order of appearance.
  struct Copies {
    std::vector<std::uint32_t> all;
    std::uint32_t latest = 0;
  };
  /// One `.loc` of the function being read.
  struct Directive {
    std::pair<std::uint32_t, std::uint32_t> position;  // Line and column in the PTX.
    Place place{};
    std::uint32_t guess = 0;         // The one of its callers that was guessed, if any.
    const Copies* copies = nullptr;  // What that was chosen from: the first `choices` of them.
    std::size_t choices = 0;
  };

  std::uint32_t read_name(Lexer& lexer);
  std::uint32_t find_caller(const Place& call, Directive& directive);
  std::uint32_t add(const Place& place, std::uint32_t inlined_at, std::uint32_t name);
  std::uint32_t intern(const Location& location);
  std::uint32_t with_caller(std::uint32_t location, std::uint32_t wrong, std::uint32_t right);

  Module& module_;
  std::map<std::uint32_t, std::uint32_t> file_indices_;
  std::map<std::string, std::uint32_t> path_indices_;
  std::string strings_;
  NameMap<std::size_t> string_offsets_;                // By label.
  std::map<std::size_t, std::uint32_t> name_indices_;  // By offset in `strings_`.
  FlatMap<std::array<std::uint32_t, 5>, std::uint32_t> known_;
  FlatMap<Key, Copies> copies_;                               // By function and place.
  std::vector<std::uint32_t> depths_{0}, last_functions_{0};  // By location.
  std::vector<Directive> directives_;
  std::uint32_t function_ = 1;
};

}  // namespace warpsim::isa
