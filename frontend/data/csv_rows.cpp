#include "frontend/data/csv_rows.h"

#include <algorithm>

#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::data {
namespace {

constexpr std::string_view quoted_nothing = R"("")", cell_bounds = "\t;|,\r\n";

bool is_comment(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size())).starts_with("# ");
}

/// The closing quote, if the one at `open` starts a cell that it encloses.
std::size_t end_of_quoted_cell(std::string_view text, std::size_t open) {
  if (open != 0 && cell_bounds.find(text[open - 1]) == std::string_view::npos) return std::string_view::npos;
  std::size_t close = text.find('"', open + 1);
  while (close != std::string_view::npos && text.substr(close).starts_with(quoted_nothing))
    close = text.find('"', close + 2);
  return close != std::string_view::npos &&
                 (close + 1 == text.size() || cell_bounds.find(text[close + 1]) != std::string_view::npos)
             ? close
             : std::string_view::npos;
}

/// A spreadsheet puts quotes round a cell of several lines.
std::string_view first_row(std::string_view text) {
  std::size_t end = text.find_first_of(is_comment(text) ? "\r\n" : "\r\n\"");
  while (end != std::string_view::npos && text[end] == '"') {
    const std::size_t close = end_of_quoted_cell(text, end);
    end = close == std::string_view::npos ? text.find_first_of("\r\n", end) : text.find_first_of("\r\n\"", close + 1);
  }
  return text.substr(0, end);
}

std::uint32_t line_breaks(std::string_view row) {
  return std::max(std::ranges::count(row, '\n'), std::ranges::count(row, '\r'));
}

std::size_t cell_end(std::string_view text, char separator) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    quoted ^= text[at] == '"';
    if (text[at] == separator && !quoted) return at;
  }
  return text.size();
}

}  // namespace

bool Rows::next() {
  empty_cell_line_ = 0;
  while (!rest_.empty()) {
    row_ = first_row(rest_);
    rest_.remove_prefix(row_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    line_ = next_line_;
    next_line_ += 1 + line_breaks(row_);
    if (row_.find_first_not_of(" \t,;|\"") != std::string_view::npos && !is_comment(row_)) return true;
    if (row_ == quoted_nothing) empty_cell_line_ = line_;
  }
  return false;
}

char Rows::separator() const {
  const std::string_view row = support::trim(row_);
  for (const char candidate : {'\t', ';', '|', ','}) {
    if (cell_end(row, candidate) < row.size()) return candidate;
  }
  return ' ';
}

const std::vector<std::string_view>& Rows::cells(char separator) {
  cells_.clear();
  for (std::string_view rest = separator == ' ' ? support::trim(row_) : row_; !rest.empty();) {
    const std::size_t end = cell_end(rest, separator);
    std::string_view cell = support::trim(rest.substr(0, end));
    if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"'))
      cell = support::trim(cell.substr(1, cell.size() - 2));
    if (!cell.empty() || separator != ' ') cells_.push_back(cell);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return cells_;
}

void Rows::refuse(const std::string& message, std::string help, std::string_view cell) const {
  const std::string_view line = row_.substr(0, row_.find_first_of("\r\n"));
  const std::size_t column = cell.data() == nullptr ? 0 : cell.data() - row_.data() + 1;
  throw isa::InputError(
      message, std::move(help),
      {*path_, line_, static_cast<std::uint32_t>(column > line.size() + 1 ? 0 : column), std::string(line)});
}

void Rows::refuse_empty_cell_above() const {
  if (empty_cell_line_ == 0) return;
  throw isa::InputError("this cell is empty", "give it a value",
                        {*path_, empty_cell_line_, 1, std::string(quoted_nothing)});
}

}  // namespace warpsim::data
