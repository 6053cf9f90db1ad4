#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace warpsim::session {

/// The DWARF line tables of one executable or shared library. warpsim reads them on behalf of the program, so that
/// the program's process needs no library for it.
class LineTables {
 public:
  struct Line {
    std::string file;
    unsigned number = 0;
  };

  /// A file that cannot be read, or that has no tables, has no lines.
  explicit LineTables(const std::string& path);
  ~LineTables();
  LineTables(const LineTables&) = delete;
  LineTables& operator=(const LineTables&) = delete;

  /// The line of the code at an address as the file has it, and then those of the calls that were inlined to there.
  std::vector<Line> lines_at(std::uint64_t address);
  /// The symbol of the function there, which a file without line tables may still have. Empty if it has none.
  std::string function_at(std::uint64_t address) const;

 private:
  struct Unit;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpsim::session
