#include "frontend/data/csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "frontend/data/csv_rows.h"
#include "frontend/data/elements.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::data {
namespace {

constexpr std::string_view digits = "0123456789";

std::string with_decimal_point(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return text;
}

/// A number, a mistyped one, or the mark of a missing one: anything that must not be passed over as a title.
bool is_datum(std::string_view cell) {
  constexpr std::array<std::string_view, 6> missing{"na", "n/a", "#n/a", "null", "none", "-"};
  if (is_number(cell) || std::ranges::find(missing, support::lower_case(cell)) != missing.end()) return true;
  // A spreadsheet's errors, such as #DIV/0! and #NAME?.
  if (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) return true;
  if (cell >= "\uff10" && cell < "\uff1a") return true;  // It starts with a full-width digit.
  const std::size_t start = cell.find_first_not_of("+-.$(\u2212\u20ac\u00a3\u00a5");  // Signs and currencies.
  return start != std::string_view::npos && digits.find(cell[start]) != std::string_view::npos &&
         cell.find(' ') == std::string_view::npos;
}

/// Where the numbers start, and how they are laid out.
struct Table {
  Rows first_row;
  char separator = ',';
  std::size_t columns = 0;
  std::size_t header_columns = 0;  ///< 0 if there is no header.
};

/// Refuses the row above the numbers if it may be their first row, spoilt. `follows_text` if a header may be above it.
void check_header(Rows header, const Table& table, bool follows_text) {
  const std::vector<std::string_view>& names = header.cells(table.separator);
  if (table.columns > 1 && names.size() == table.columns && names.front().empty()) {
    header.refuse("the first column has no name, so it may only number the rows",
                  "save the table without it (`index=False` in pandas, `row.names=FALSE` in R), or name it");
  }
  const auto word = std::ranges::find_if_not(names, is_datum);
  if (word == names.end()) return;
  const bool is_mixed = std::ranges::any_of(names, is_number) &&
                        (table.columns == 1 ? follows_text : table.separator != ' ' && names.size() == table.columns);
  const bool is_wordless = follows_text && names.size() == 1 &&
                           std::ranges::none_of(*word, [](unsigned char c) { return std::isalpha(c) != 0; }) &&
                           word->find('.') != std::string_view::npos;
  if (!is_mixed && !is_wordless) return;
  header.refuse(fmt::format("`{}` is not a number, but this row may be data", *word),
                "correct the cell, or remove the row if it is a header", *word);
}

/// A title may hold a year or a count, but is mostly words.
bool is_text(Rows row) {
  const std::vector<std::string_view>& cells = row.cells(row.separator());
  return std::ranges::count_if(cells, is_datum) * 2 <= std::ssize(cells) - std::ranges::count(cells, "");
}

/// Whether a row of one cell, such as a date, stands above a header that names several columns of numbers.
bool is_numeric_title(Rows row) {
  if (row.cells(row.separator()).size() != 1) return false;
  std::optional<Rows> header;
  while (row.next()) {
    if (is_text(row)) {
      header = row;
      continue;
    }
    const std::size_t columns = row.cells(row.separator()).size();
    return header && columns > 1 && header->cells(row.separator()).size() == columns;
  }
  return false;
}

Table find_table(Rows rows) {
  std::optional<Rows> header;
  std::size_t text_rows = 0;
  for (; rows.next(); header = rows, ++text_rows) {
    if (is_text(rows) || is_numeric_title(rows)) continue;
    const char separator = rows.separator();
    Table table{rows, separator, rows.cells(separator).size()};
    if (!header) return table;
    check_header(*header, table, text_rows > 1);
    table.header_columns = header->cells(separator).size();
    return table;
  }
  if (!header) throw isa::InputError("the file holds no numbers");
  header->refuse("the file holds no row of numbers",
                 "below the header, every cell must be a number; remove columns of text");
}

/// `1,234` or `1.234`: over a thousand to some, and just over one to others.
bool may_group_thousands(std::string_view cell, char mark) {
  cell.remove_prefix(std::min(cell.find_first_not_of("+-"), cell.size()));
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && !cell.starts_with('0');
}

/// Semicolons come from locales that group thousands with points, so `7;9.000` is ambiguous. `7.000;9.000` is taken
/// for a fixed number of decimals, except in integers.
void check_points(const Table& table, isa::Type type) {
  if (table.separator != ';') return;
  Rows rows = table.first_row;
  std::optional<Rows> with_point;
  bool has_whole_number = false;
  do {
    for (const std::string_view cell : rows.cells(table.separator)) {
      const bool has_point = cell.find('.') != std::string_view::npos;
      if (has_point && !may_group_thousands(cell, '.')) return;
      if (has_point && !with_point) with_point = rows;
      has_whole_number |= !has_point;
    }
  } while (rows.next());
  if (with_point && (has_whole_number || !isa::is_float(type))) {
    with_point->refuse("a point in a number may be a decimal mark or may group thousands",
                       "remove thousands separators, or separate the cells with commas");
  }
}

/// Refuses a table whose commas can be read in two ways.
void check_commas(const Table& table, isa::Type type) {
  Rows rows = table.first_row;
  std::optional<Rows> with_comma;
  bool proves_decimal = false, has_point = false, splits_numbers = true, has_pair = false;
  do {
    const std::vector<std::string_view>& cells = rows.cells(table.separator);
    splits_numbers &= cells.size() <= 2;
    has_pair |= cells.size() == 2;
    for (const std::string_view cell : cells) {
      has_point |= cell.find('.') != std::string_view::npos;
      if (cell.find(',') == std::string_view::npos) continue;
      proves_decimal |= !may_group_thousands(cell, ',');
      if (!with_comma) with_comma = rows;
    }
    splits_numbers &= cells.size() != 2 ||
                      (cells[1].find_first_not_of(digits) == std::string_view::npos && cells[1].data()[-1] == ',');
  } while (rows.next());
  if (with_comma && (has_point || !proves_decimal)) {
    with_comma->refuse("a comma in a number may be a decimal mark or may group thousands",
                       "save the numbers with decimal points, and without thousands separators");
  }
  if (table.separator == ',' && isa::is_float(type) && splits_numbers && has_pair && !has_point &&
      table.header_columns != 2) {
    table.first_row.refuse("the comma may be a decimal mark or may separate two columns",
                           "for one column, write decimal points; for two, add a header such as `x,y`");
  }
}

/// The shape of the table. Only the last row may be short, as in a list that was wrapped.
std::vector<std::uint64_t> measure(const Table& table) {
  Rows rows = table.first_row;
  std::uint64_t count = 0;
  for (bool more = true; more;) {
    const std::size_t columns = rows.cells(table.separator).size();
    count += columns;
    if (columns != table.columns &&
        (columns > table.columns || Rows(rows).next() || table.header_columns == table.columns)) {
      rows.refuse(
          fmt::format("this row has {}, but the first has {}", support::counted(columns, "cell"), table.columns),
          "give every row the same number of values, and one separator");
    }
    more = rows.next();
  }
  if (table.columns == 1 || count == table.columns || count % table.columns != 0) return {count};
  return {count / table.columns, table.columns};
}

void parse_cells(const Table& table, isa::Type type, std::byte* to) {
  Rows rows = table.first_row;
  do {
    if (table.columns == 1) rows.refuse_empty_cell_above();
    for (const std::string_view cell : rows.cells(table.separator)) {
      if (cell.empty()) rows.refuse("this cell is empty", "give it a value", cell);
      const std::string text = with_decimal_point(cell);
      try {
        parse_element(text, type, to);
      } catch (const isa::InputError& error) {
        rows.refuse(is_number(text) ? error.what() : fmt::format("`{}` is not a number", cell), "", cell);
      }
      to += isa::bytes_of(type);
    }
  } while (rows.next());
}

}  // namespace

Buffer read_csv(sim::Device& device, const std::string& name, const std::string& path, isa::Type type) {
  const std::string text = support::read_file(path);
  if (text.find('\0') != std::string_view::npos)
    throw isa::InputError("the file is UTF-16 or binary, not UTF-8 text", "save it as CSV UTF-8");
  Table table = find_table({path, support::without_byte_order_mark(text)});
  // In one column of decimal commas, a whole number may come first.
  if (Rows rows = table.first_row; table.columns == 1) {
    while (table.separator == ' ' && rows.next()) table.separator = rows.separator();
  }
  check_commas(table, type);
  check_points(table, type);
  Buffer buffer = allocate_buffer(device, name, type, measure(table));
  parse_cells(table, type, buffer.writable(device).data());
  return buffer;
}

void write_csv(const Buffer& buffer, std::span<const std::byte> bytes, support::OutputFile& file) {
  const unsigned width = isa::bytes_of(buffer.type);
  const std::uint64_t columns = buffer.shape.size() > 1 ? buffer.shape.back() : 1;
  for (std::uint64_t index = 0; index < bytes.size() / width; ++index) {
    std::string cell = format_element(buffer.type, &bytes[index * width]);
    // Two columns of whole numbers would read back as ambiguous.
    if (isa::is_float(buffer.type) && columns == 2 && cell.find_first_not_of("-0123456789") == std::string_view::npos)
      cell += ".0";
    file.write(cell + ((index + 1) % columns == 0 ? '\n' : ','));
  }
}

}  // namespace warpsim::data
