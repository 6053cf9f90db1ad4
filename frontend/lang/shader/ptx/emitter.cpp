#include "frontend/lang/shader/ptx/emitter.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim::shader {

using Kind = Statement::Kind;

Scalar Emitter::new_register(Rep rep) {
  registers_.push_back({.rep = rep, .largest = low_bits(bits_of(rep))});
  return {Scalar::Kind::reg, rep, registers_.size() - 1};
}

Scalar Emitter::in_register(Scalar value) {
  return value.is_register() ? value : compute_first(move(value, value).text, value.rep, {value});
}

std::string Emitter::with_operands(std::string_view opcode, std::size_t count) {
  std::string text = std::string(opcode) + " ?";
  while (--count > 0) text += ", ?";
  return text;
}

std::string Emitter::key_of(const std::string& text, const Value& inputs) {
  std::string key;
  key.reserve(text.size() + inputs.size() * (1 + sizeof(Scalar::bits)));
  key = text;
  for (const Scalar& input : inputs) {
    key += input.is_register() ? '%' : '#';
    key.append(reinterpret_cast<const char*>(&input.bits), sizeof input.bits);
  }
  return key;
}

void Emitter::remember(std::string key, Scalar result) {
  // A larger table would fall out of the cache, and what it forgets is only computed again.
  constexpr std::size_t most_known = 1 << 13;
  if (known_.size() == most_known) forget_since(0);
  known_since_.emplace_back(++time_, known_.emplace(std::move(key), result).first->first);
}

Scalar Emitter::compute_text(const std::string& text, Rep rep, const Value& inputs) {
  std::string key = key_of(text, inputs);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  const Scalar result = observe(text, rep, inputs);
  remember(std::move(key), result);
  return result;
}

Scalar Emitter::compute_first(const std::string& text, Rep rep, const Value& inputs) {
  Scalar& result = known_everywhere_[key_of(text, inputs)];
  if (!result.is_register()) {
    result = new_register(rep);
    add_at({}, {Kind::optional, text, {result}, inputs});
  }
  return result;
}

Scalar Emitter::observe(std::string text, Rep rep, Value inputs) {
  const Scalar result = new_register(rep);
  add({Kind::optional, std::move(text), {result}, std::move(inputs)});
  return result;
}

void Emitter::effect(std::string text, Value inputs, Scalar guard) {
  add({Kind::effect, std::move(text), {}, std::move(inputs), guard});
}

bool Emitter::is_new(const std::string& key, const Value& inputs) {
  std::string full_key = key_of(key, inputs);
  if (known_.contains(full_key)) return false;
  remember(std::move(full_key), {});
  return true;
}

void Emitter::add(Statement statement) {
  constexpr std::size_t longest_chunk = 256;  // A long one would be moved each time that it grows.
  if (chunks_.back().size() >= longest_chunk) chunks_.emplace_back();
  add_at({chunks_.size() - 1, time_, line}, std::move(statement));
}

void Emitter::add_at(const Mark& mark, Statement statement) {
  if (statement.guard.is(statement.guard_negated ? 1 : 0)) return;
  ++size_;
  statement.line = mark.line;
  chunks_[mark.chunk].push_back(std::move(statement));
}

Statement Emitter::move(Scalar to, Scalar from) {
  return {Kind::move, fmt::format("mov.{} ?, ?", name_of(to.rep)), {to}, {from}};
}

void Emitter::jump(const std::string& label, Scalar condition, bool negated) {
  add({.kind = Kind::jump, .text = label, .guard = condition, .guard_negated = negated});
}

Emitter::Mark Emitter::mark() {
  chunks_.emplace_back();
  return {chunks_.size() - 2, time_, line};
}

void Emitter::forget_since(std::uint64_t time) {
  for (; !known_since_.empty() && known_since_.back().first > time; known_since_.pop_back()) {
    known_.erase(known_.find(known_since_.back().second));
  }
}

void Emitter::erase_since(const Mark& mark) {
  chunks_.resize(mark.chunk + 1);
  chunks_.emplace_back();
  forget_since(mark.time);
}

std::vector<Statement> Emitter::finish() {
  std::vector<Statement> code;
  for (std::vector<Statement>& chunk : chunks_) std::ranges::move(chunk, std::back_inserter(code));
  follow_strays(code, registers_);
  tidy(code, registers_);
  const auto located = std::ranges::find_if(code, [](const Statement& each) { return each.line != Line{}; });
  if (located != code.end()) code.front().line = located->line;
  return code;
}

}  // namespace warpsim::shader
