#include "fuzz/mutate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "isa/form.h"

namespace warpsim::fuzz {
namespace {

bool is_token_part(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '%'; }
bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }

/// Names and numbers. A modifier keeps its dot.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const auto* start = text.begin(); (start = std::find_if(start, text.end(), is_token_part)) != text.end();) {
    const auto* end = std::find_if_not(start, text.end(), is_token_part);
    tokens.emplace_back(start != text.begin() && start[-1] == '.' ? start - 1 : start, end);
    start = end;
  }
  return tokens;
}

std::string replacement_for(std::string_view token, const std::vector<std::string_view>& tokens, Random& random) {
  if (token.starts_with("0x")) return fmt::format("{:#x}", std::stoull(edge_number(random)));
  if (is_digit(token.front()) && !random.one_in(4)) return edge_number(random);
  const std::size_t shared = random.below(3);
  std::string_view other = random.pick(tokens);
  for (unsigned attempt = 0; attempt < 30 && (other == token || !other.starts_with(token.substr(0, shared)));
       ++attempt) {
    other = random.pick(tokens);
  }
  return std::string(other);
}

std::string mutate_lines(std::string_view text, Random& random) {
  std::vector<std::string_view> lines = isa::split(text, '\n');
  const auto chosen = lines.begin() + random.below(lines.size());
  const std::string_view line = *chosen;
  const std::size_t change = random.below(3);
  if (change != 0) lines.erase(chosen);
  if (change != 1) lines.insert(lines.begin() + random.below(lines.size() + 1), line);
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace

std::string edge_number(Random& random) {
  if (random.one_in(2)) return std::to_string(random.below(random.one_in(2) ? 5 : 70));
  if (random.one_in(8)) return std::to_string(-1 - static_cast<int>(random.below(40)));
  constexpr std::array exponents{5, 6, 7, 8, 10, 12, 15, 16, 20, 23, 24, 31, 32, 40, 52, 63};
  return std::to_string((std::uint64_t{1} << random.pick(exponents)) + random.below(3) - 1);
}

std::string mutate_text(std::string text, Random& random) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  if (tokens.empty() || random.one_in(3)) return mutate_lines(text, random);
  const std::string_view token = random.pick(tokens);
  return text.replace(token.data() - text.data(), token.size(), replacement_for(token, tokens, random));
}

std::size_t mutate_until(std::uint8_t* data, std::size_t size, std::size_t capacity,
                         const std::function<std::string(std::string)>& mutate,
                         const std::function<bool(const std::string&)>& wanted) {
  constexpr unsigned attempts = 8;
  for (unsigned attempt = 0; attempt < attempts; ++attempt) {
    const std::string mutant = mutate(std::string(text_of(data, size)));
    if (mutant.size() > capacity || (wanted && !wanted(mutant))) continue;
    std::ranges::copy(mutant, data);
    return mutant.size();
  }
  return LLVMFuzzerMutate(data, size, capacity);
}

}  // namespace warpsim::fuzz
