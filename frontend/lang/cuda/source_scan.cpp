#include "frontend/lang/cuda/source_scan.h"

#include <algorithm>
#include <utility>

#include "frontend/report/tokens.h"

namespace warpsim::cuda {
namespace {

bool has_any(const report::Tokens& tokens, const report::Tokens& wanted) {
  return std::ranges::find_first_of(tokens, wanted) != tokens.end();
}

/// What follows `&` in the first argument of a call. Empty unless it is the same variable each time the call runs.
std::string address_taken(const report::Tokens& call) {
  const auto end = std::ranges::find_first_of(call, report::Tokens{",", ";"});
  auto token = std::find(call.begin(), end, "&");
  if (token == end) return {};
  std::string name;
  for (++token; token != end && *token != ")"; ++token) {
    if (*token == "(" && name.empty()) continue;
    const bool is_index = token[-1] == "[";
    if (is_index ? report::is_identifier(*token) : *token == "(" || *token == "+" || *token == "*") return {};
    name += *token;
  }
  return name;
}

}  // namespace

bool defines_main(std::string_view source) {
  std::string_view last, before_last;
  for (const std::string_view token : report::tokens_of(source)) {
    // Braces are not counted, since #if can leave them unbalanced. A kernel named main returns void.
    if (token == "(" && last == "main" && (before_last == "int" || before_last == "auto")) return true;
    before_last = std::exchange(last, token);
  }
  return false;
}

std::vector<std::string> allocated_variables(std::string_view line) {
  const report::Tokens tokens = report::tokens_of(line);
  std::vector<std::string> names;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (token->starts_with("cudaMalloc") || *token == "cudaHostAlloc")
      names.push_back(address_taken({token, tokens.end()}));
  }
  // Behind a condition, the order of the calls says nothing about which is which.
  if (names.size() > 1 && has_any(tokens, {"if", "else", "switch", "?", "|"})) names.assign(names.size(), "");
  return names;
}

bool is_returned(std::string_view variable, std::string_view rest) {
  const report::Tokens tokens = report::tokens_of(rest.substr(0, rest.find("\n}")));
  const auto is_return = [](std::string_view token) { return token == "return"; };
  for (auto at = std::ranges::find_if(tokens, is_return); at != tokens.end();
       at = std::find_if(at + 1, tokens.end(), is_return)) {
    auto end = std::find(at, tokens.end(), ";");
    while (end[-1] == ")") --end;
    if (end[-1] == variable) return true;
  }
  return false;
}

std::string receiving_variable(std::string_view line) {
  const report::Tokens tokens = report::tokens_of(line);
  if (std::ranges::count(tokens, ";") != 1 || std::ranges::count(tokens, "=") + std::ranges::count(tokens, "&") != 1)
    return {};
  const auto equals = std::ranges::find(tokens, "=");
  if (equals == tokens.end()) return address_taken(tokens);
  // In `a = f(g())`, it may be the result of `g` that is asked about.
  const auto calls = [](std::string_view name, std::string_view next) {
    return next == "(" && (name == ">" || (report::is_identifier(name) && name != "sizeof"));
  };
  const auto call = std::adjacent_find(equals, tokens.end(), calls);
  if (call == tokens.end() || std::adjacent_find(call + 1, tokens.end(), calls) != tokens.end()) return {};
  return equals != tokens.begin() && report::is_identifier(equals[-1]) ? std::string(equals[-1]) : "";
}

}  // namespace warpsim::cuda
