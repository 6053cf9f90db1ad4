#include "isa/suggest.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace warpsim::isa {
namespace {

constexpr std::size_t longest_word = 256;
constexpr std::size_t most_edits = 3;
constexpr std::size_t edit_cost = 2;

std::size_t replacement_cost(unsigned char a, unsigned char b) {
  if (a == b) return 0;
  return std::tolower(a) == std::tolower(b) ? 0 : edit_cost;
}

}  // namespace

std::optional<std::size_t> slip_distance(std::string_view word, std::string_view candidate) {
  const std::size_t edits = std::clamp<std::size_t>(word.size() / 3, 1, most_edits);
  if (word.size() > longest_word || word.size() > candidate.size() + edits || candidate.size() > word.size() + edits) {
    return std::nullopt;
  }
  // Edit distance in which swapping two neighbours is one edit.
  std::vector<std::size_t> older(candidate.size() + 1), previous(older), row(older);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j * edit_cost;
  for (std::size_t i = 1; i <= word.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i * edit_cost;
    for (std::size_t j = 1; j < row.size(); ++j) {
      row[j] = std::min(std::min(previous[j], row[j - 1]) + edit_cost,
                        previous[j - 1] + replacement_cost(word[i - 1], candidate[j - 1]));
      if (i > 1 && j > 1 && word[i - 1] == candidate[j - 2] && word[i - 2] == candidate[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + edit_cost);
      }
    }
  }
  if (row.back() > edits * edit_cost) return std::nullopt;
  return row.back() + (word == candidate ? 0 : 1);
}

}  // namespace warpsim::isa
