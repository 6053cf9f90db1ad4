// A shuffle from beyond the subgroup is harmless until its value is used: scans fetch such values and then skip them.
//
// So each register that may hold one gets a shadow, with a bit for each line of shuffles that its value strays from.
// Shadows go where their values go. A use adds its shadow to one more register, whose bits are reported at the end.
// A value is followed through registers only: a copy in shared or local memory counts as sound.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "frontend/lang/shader/ptx/emitter.h"

namespace warpsim::shader {
namespace {

class StrayFollower {
 public:
  static constexpr std::size_t most_lines = 32;

  StrayFollower(std::vector<RegisterInfo>& registers, std::vector<Line> lines)
      : registers_(registers), lines_(std::move(lines)), used_(fresh(Rep::i32)) {}

  std::vector<Statement> follow(std::vector<Statement> code) {
    give_shadows(code);
    add("mov.u32 ?, ?", used_, {word(0)});
    for (Statement& statement : code) {
      line_ = statement.line;
      if (&statement == &code.back()) report();
      note_uses(statement);
      for (const Scalar& result : statement.results) {
        if (shadow(result).is_register()) update_shadow(statement, shadow(result));
      }
      if (bit_of(statement) != 0) {
        statement.kind = Statement::Kind::move;
        statement.inputs.pop_back();
      }
      code_.push_back(std::move(statement));
    }
    return std::move(code_);
  }

 private:
  Scalar fresh(Rep rep) {
    registers_.push_back({.rep = rep});
    return {Scalar::Kind::reg, rep, registers_.size() - 1};
  }

  Scalar add(std::string text, Scalar result, Value inputs) {
    code_.push_back({.kind = Statement::Kind::optional,
                     .text = std::move(text),
                     .results = {result},
                     .inputs = std::move(inputs),
                     .line = line_});
    return result;
  }

  Scalar joined(Scalar a, Scalar b) {
    if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
    return add("or.b32 ?, ?, ?", fresh(Rep::i32), {a, b});
  }

  Scalar chosen(Scalar condition, Scalar a, Scalar b) {
    return a == b ? a : add("selp.u32 ?, ?, ?, ?", fresh(Rep::i32), {a, b, condition});
  }

  Scalar shadow(Scalar value) const {
    return value.is_register() && shadows_.contains(value.bits) ? shadows_.at(value.bits) : word(0);
  }

  std::uint32_t bit_of(const Statement& statement) const {
    const auto line = std::ranges::find(lines_, statement.line);
    return statement.kind == Statement::Kind::stray && line != lines_.end() ? 1U << (line - lines_.begin()) : 0;
  }

  static bool reaches_memory(const Statement& statement) { return statement.text.find('[') != std::string::npos; }

  void give_shadows(const std::vector<Statement>& code) {
    std::multimap<std::uint64_t, const Statement*> readers;
    std::vector<const Statement*> work;
    for (const Statement& statement : code) {
      if (bit_of(statement) != 0) work.push_back(&statement);
      for (const Scalar& input : statement.inputs) {
        if (input.is_register() && !reaches_memory(statement)) readers.emplace(input.bits, &statement);
      }
    }
    while (!work.empty()) {
      const Statement& writer = *work.back();
      work.pop_back();
      for (const Scalar& result : writer.results) {
        if (shadows_.contains(result.bits)) continue;
        shadows_[result.bits] = fresh(Rep::i32);
        for (auto [reader, end] = readers.equal_range(result.bits); reader != end; ++reader)
          work.push_back(reader->second);
      }
    }
  }

  // A branch, an address, a store to a resource and a call that reports or prints.
  void note_uses(const Statement& statement) {
    const std::string& text = statement.text;
    const bool only_keeps =
        text.starts_with("st.shared") || (text.starts_with("st.local") && text.find("printf") == std::string::npos);
    Scalar strays = word(0);
    if (statement.kind == Statement::Kind::effect || reaches_memory(statement)) {
      const std::size_t count = only_keeps ? text.find("[?") != std::string::npos : statement.inputs.size();
      for (std::size_t index = 0; index < count; ++index) strays = joined(strays, shadow(statement.inputs[index]));
    }
    if (statement.guard.is_register()) {
      strays =
          statement.guard_negated ? chosen(statement.guard, word(0), strays) : chosen(statement.guard, strays, word(0));
    }
    strays = joined(strays, shadow(statement.guard));
    if (!strays.is(0)) add("or.b32 ?, ?, ?", used_, {used_, strays});
  }

  // `false && x`, `true || x`, `0 & x` and `0 * x` do not depend on x.
  Scalar unless_decided(const Statement& statement, Scalar strays, Scalar other) {
    if (strays.is(0) || !other.is_register()) return strays;
    if (other.rep != Rep::pred) {
      const Scalar is_zero =
          add(fmt::format("setp.eq.{} ?, ?, ?", name_of(other.rep)), fresh(Rep::pred), {other, constant(other.rep, 0)});
      return chosen(is_zero, word(0), strays);
    }
    return statement.text.starts_with("or") ? chosen(other, word(0), strays) : chosen(other, strays, word(0));
  }

  Scalar strays_in_result(const Statement& statement) {
    const std::string& text = statement.text;
    const Value& inputs = statement.inputs;
    if (bit_of(statement) != 0) return chosen(inputs[1], word(bit_of(statement)), shadow(inputs[0]));
    if (reaches_memory(statement)) return word(0);
    if (text.starts_with("selp"))
      return joined(chosen(inputs[2], shadow(inputs[0]), shadow(inputs[1])), shadow(inputs[2]));
    if (text.starts_with("shfl") && shadow(inputs[0]).is_register()) {
      Value moved = inputs;
      moved[0] = shadow(inputs[0]);
      return joined(add(text, fresh(Rep::i32), moved), shadow(inputs[1]));
    }
    if (text.starts_with("and.") || text.starts_with("or.pred") || text.starts_with("mul.lo")) {
      const Scalar first = unless_decided(statement, shadow(inputs[0]), inputs[1]);
      return joined(first, unless_decided(statement, shadow(inputs[1]), inputs[0]));
    }
    Scalar strays = word(0);
    for (const Scalar& input : inputs) strays = joined(strays, shadow(input));
    return strays;
  }

  void update_shadow(const Statement& statement, Scalar to) {
    Statement copy = Emitter::move(to, strays_in_result(statement));
    // A guarded write is a load into a register that may keep its old value, and then keeps its shadow.
    copy.guard = statement.guard;
    copy.guard_negated = statement.guard_negated;
    copy.kind = Statement::Kind::optional;
    copy.line = line_;
    code_.push_back(std::move(copy));
  }

  void report() {
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const Scalar bit = add("and.b32 ?, ?, ?", fresh(Rep::i32), {used_, word(1U << index)});
      const Scalar is_used = add("setp.ne.u32 ?, ?, ?", fresh(Rep::pred), {bit, word(0)});
      code_.push_back({.text = fmt::format("call {}, ()", stray_reporter), .guard = is_used, .line = lines_[index]});
    }
  }

  std::vector<RegisterInfo>& registers_;
  const std::vector<Line> lines_;
  const Scalar used_;
  std::map<std::uint64_t, Scalar> shadows_;  ///< By register.
  std::vector<Statement> code_;
  Line line_;
};

}  // namespace

void follow_strays(std::vector<Statement>& code, std::vector<RegisterInfo>& registers) {
  while (true) {
    std::vector<Line> lines;
    for (const Statement& statement : code) {
      const bool is_new = statement.kind == Statement::Kind::stray && std::ranges::count(lines, statement.line) == 0;
      if (is_new && lines.size() < StrayFollower::most_lines) lines.push_back(statement.line);
    }
    if (lines.empty()) return;
    code = StrayFollower(registers, std::move(lines)).follow(std::move(code));
  }
}

}  // namespace warpsim::shader
