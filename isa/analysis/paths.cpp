#include "isa/analysis/paths.h"

#include <set>
#include <utility>

namespace warpsim::isa {

class Paths::Walk {
 public:
  explicit Walk(const Paths& paths) : paths_(paths), module_(paths.module_) {}

  bool run(std::span<const CodePoint> starts, const std::function<bool(CodePoint)>& goes_on) {
    for (const CodePoint start : starts) leave({start, false});
    while (!pending_.empty()) {
      const Position at = pending_.back();
      pending_.pop_back();
      if (goes_on(at.code)) leave(at);
    }
    return reaches_end_;
  }

 private:
  struct Position {
    CodePoint code;
    bool was_called;  ///< The path has entered this function through a call.
    auto operator<=>(const Position&) const = default;
  };
  struct Callee {
    bool returns = false;
    std::vector<Position> calls;  ///< Those that wait for a path through it.
  };

  void reach(Position at) {
    if (seen_.insert(at).second) pending_.push_back(at);
  }
  void reach_next(Position at) {
    if (++at.code.instruction < module_.functions[at.code.function].body.size()) reach(at);
  }

  void leave(Position at) {
    const Instruction& instruction = module_.at(at.code);
    if (instruction.guard) reach_next(at);
    if (instruction.category() == Category::branch) {
      for_each_leaf(instruction.operands.back(), [&](const Operand& label) {
        reach({{at.code.function, label.index}, at.was_called});
      });
    } else if (const std::optional<std::uint32_t> callee = callee_of(module_, instruction)) {
      enter(*callee, at);
    } else if (instruction.is(Op::ret) && !module_.functions[at.code.function].is_kernel) {
      go_back(at);
    } else if (instruction.is(Op::ret, Op::exit)) {
      reaches_end_ = true;
    } else if (!instruction.is(Op::trap)) {
      reach_next(at);
    }
  }

  void enter(std::uint32_t function, Position call) {
    Callee& callee = callees_[function];
    if (callee.returns) return reach_next(call);
    callee.calls.push_back(call);
    reach({{function, 0}, true});
  }

  void go_back(Position at) {
    if (at.was_called) {
      Callee& callee = callees_[at.code.function];
      callee.returns = true;
      for (const Position call : std::exchange(callee.calls, {})) reach_next(call);
    } else if (const auto callers = paths_.callers_.find(at.code.function); callers != paths_.callers_.end()) {
      for (const CodePoint call : callers->second) reach_next({call, false});
    }
  }

  const Paths& paths_;
  const Module& module_;
  std::set<Position> seen_;
  std::vector<Position> pending_;
  std::unordered_map<std::uint32_t, Callee> callees_;
  bool reaches_end_ = false;
};

Paths::Paths(const Module& module, std::vector<std::uint32_t> functions)
    : module_(module), functions_(std::move(functions)) {
  for (const CodePoint call : find([](const Instruction& each) { return each.category() == Category::call; })) {
    if (const std::optional<std::uint32_t> callee = callee_of(module, module.at(call)))
      callers_[*callee].push_back(call);
  }
}

bool Paths::walk(std::span<const CodePoint> starts, const std::function<bool(CodePoint)>& goes_on) const {
  return Walk(*this).run(starts, goes_on);
}

std::vector<CodePoint> Paths::find(const std::function<bool(const Instruction&)>& test) const {
  std::vector<CodePoint> found;
  for (const std::uint32_t function : functions_) {
    for (CodePoint at{function, 0}; at.instruction < module_.functions[function].body.size(); ++at.instruction) {
      if (test(module_.at(at))) found.push_back(at);
    }
  }
  return found;
}

std::optional<std::uint32_t> callee_of(const Module& module, const Instruction& instruction) {
  if (instruction.category() != Category::call) return std::nullopt;
  const Operand& target = instruction.operands[1];
  if (target.kind != Operand::Kind::function || !module.functions[target.index].is_defined) return std::nullopt;
  return target.index;
}

}  // namespace warpsim::isa
