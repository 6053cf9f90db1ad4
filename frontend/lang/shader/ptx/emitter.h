#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/lang/shader/ptx/statement.h"

namespace warpsim::shader {

/// Collects PTX statements. Each register is written once, except where paths meet, so the result of a computation is
/// reused wherever it is sure to have been made.
class Emitter {
 public:
  /// A point in the code, to which statements can be added later.
  struct Mark {
    std::size_t chunk = 0;
    std::uint64_t time = 0;
    Line line;
  };

  Scalar new_register(Rep rep);
  RegisterInfo& info(Scalar reg) { return registers_.at(reg.bits); }
  Scalar in_register(Scalar value);

  /// `opcode result, inputs...`, whose result depends on the inputs alone.
  Scalar compute(std::string_view opcode, Rep rep, const Value& inputs) {
    return compute_text(with_operands(opcode, inputs.size() + 1), rep, inputs);
  }
  /// The same, for text with its own placeholders.
  Scalar compute_text(const std::string& text, Rep rep, const Value& inputs);
  /// The same, at the start of the kernel.
  Scalar compute_first(const std::string& text, Rep rep, const Value& inputs = {});
  /// A result that may differ each time, and is dropped if unused.
  Scalar observe(std::string text, Rep rep, Value inputs);
  void effect(std::string text, Value inputs = {}, Scalar guard = truth(true));
  /// Whether `key` is met for the first time on the way here.
  bool is_new(const std::string& key, const Value& inputs);
  void add(Statement statement);
  void add_at(const Mark& mark, Statement statement);
  static Statement move(Scalar to, Scalar from);

  std::string new_label() { return "$L" + std::to_string(labels_++); }
  void place(const std::string& label) { add({.kind = Statement::Kind::label, .text = label}); }
  void jump(const std::string& label, Scalar condition = truth(true), bool negated = false);

  Mark mark();
  /// What has been computed since `time` may not have run on the way to what follows.
  void forget_since(std::uint64_t time);
  void erase_since(const Mark& mark);

  /// How many statements have been made, erased ones included.
  std::uint64_t size() const { return size_; }
  /// The tidied code. `registers()` describes it.
  std::vector<Statement> finish();
  const std::vector<RegisterInfo>& registers() const { return registers_; }

  Line line;

 private:
  static std::string with_operands(std::string_view opcode, std::size_t count);
  static std::string key_of(const std::string& text, const Value& inputs);
  void remember(std::string key, Scalar result);

  std::vector<std::vector<Statement>> chunks_{2};  ///< The first is the kernel's prologue.
  std::vector<RegisterInfo> registers_;
  std::unordered_map<std::string, Scalar> known_, known_everywhere_;
  std::vector<std::pair<std::uint64_t, std::reference_wrapper<const std::string>>> known_since_;  ///< Keys of `known_`.
  std::uint64_t time_ = 0, size_ = 0;
  unsigned labels_ = 0;
};

}  // namespace warpsim::shader
