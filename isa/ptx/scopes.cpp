#include "isa/ptx/scopes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "isa/ptx/special_registers.h"
#include "isa/suggest.h"

namespace warpsim::isa {
namespace {

std::size_t start_of_digits(std::string_view name) {
  return name.rend() - std::find_if(name.rbegin(), name.rend(), [](char c) { return c < '0' || c > '9'; });
}

}  // namespace

void Scopes::declare(const Lexer& lexer, const Token& name, Symbol symbol) {
  if (!scopes_.back().names.insert(name.text, symbol).second) {
    lexer.fail(name, fmt::format("`{}` is declared twice", name.text));
  }
}

void Scopes::declare_numbered(const Lexer& lexer, const Token& prefix, std::uint32_t count, Symbol symbol) {
  if (!scopes_.back().numbered.insert(prefix.text, Numbered{count, symbol}).second) {
    lexer.fail(prefix, fmt::format("`{}<>` is declared twice", prefix.text));
  }
}

const Scopes::Numbered* Scopes::numbered_holding(const Scope& scope, std::string_view name) {
  if (scope.numbered.empty()) return nullptr;
  constexpr std::size_t most_digits = 10;
  const std::size_t first = std::max(start_of_digits(name), name.size() - std::min(name.size(), most_digits));
  for (std::size_t cut = first; cut < name.size(); ++cut) {  // The prefix may end in a digit itself.
    const Numbered* found = scope.numbered.find(name.substr(0, cut));
    if (found == nullptr || (name[cut] == '0' && cut + 1 != name.size())) continue;
    std::uint64_t number = 0;
    std::from_chars(name.data() + cut, name.data() + name.size(), number);
    if (number < found->count) return found;
  }
  return nullptr;
}

Symbol* Scopes::find(std::string_view name) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (Symbol* found = scope->names.find(name)) return found;
    if (const Numbered* numbered = numbered_holding(*scope, name)) {
      return &scope->names.insert(name, numbered->symbol).first;
    }
  }
  return nullptr;
}

std::string Scopes::help_for(std::string_view name) const {
  const std::string_view stem = name.substr(0, start_of_digits(name));
  std::vector<std::string> candidates(special_register_names().begin(), special_register_names().end());
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const Numbered* numbered = scope->numbered.find(stem); numbered != nullptr && numbered->count != 0) {
      return fmt::format("`{0}<{1}>` declares `{0}0` to `{0}{2}`", stem, numbered->count, numbered->count - 1);
    }
    scope->numbered.for_each([&](std::string_view prefix, const Numbered&) {
      const std::string renamed = fmt::format("{}{}", prefix, name.substr(stem.size()));
      if (numbered_holding(*scope, renamed) != nullptr) candidates.push_back(renamed);
    });
    scope->names.for_each([&](std::string_view known, const Symbol&) { candidates.emplace_back(known); });
  }
  std::ranges::sort(candidates);
  return did_you_mean(nearest(name, candidates));
}

}  // namespace warpsim::isa
