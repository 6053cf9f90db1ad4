#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::data {

/// Walks the rows of a table that hold something. A copy keeps its place.
class Rows {
 public:
  Rows(const std::string& path, std::string_view text) : path_(&path), rest_(text) {}

  bool next();

  /// The first of tab, semicolon, bar and comma that stands outside quotes; else a space.
  char separator() const;
  /// Without quotes, and without the empty cells that pad a row. Valid until the next call.
  const std::vector<std::string_view>& cells(char separator);

  [[noreturn]] void refuse(const std::string& message, std::string help, std::string_view cell = {}) const;
  /// In a table of one column, `""` is how a missing value is told from a blank row.
  void refuse_empty_cell_above() const;

 private:
  const std::string* path_;
  std::string_view rest_, row_;
  std::uint32_t line_ = 0, next_line_ = 1, empty_cell_line_ = 0;
  std::vector<std::string_view> cells_;
};

}  // namespace warpsim::data
