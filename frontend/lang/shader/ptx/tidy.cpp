#include <algorithm>
#include <numeric>
#include <set>

#include "frontend/lang/shader/ptx/statement.h"

namespace warpsim::shader {
namespace {

using Kind = Statement::Kind;
using Code = std::vector<Statement>;

template <class Visit>
void for_each_read(Statement& statement, const Visit& visit) {
  if (statement.guard.is_register()) visit(statement.guard);
  for (Scalar& input : statement.inputs) {
    if (input.is_register()) visit(input);
  }
}

void keep_only(Code& code, const std::vector<bool>& keep) {
  Code kept;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (keep[at]) kept.push_back(std::move(code[at]));
  }
  code = std::move(kept);
}

void remove_unused_results(Code& code, std::size_t register_count) {
  std::vector<std::vector<std::size_t>> writers(register_count);
  std::vector<std::size_t> work;
  for (std::size_t at = 0; at < code.size(); ++at) {
    for (const Scalar& result : code[at].results) writers[result.bits].push_back(at);
    if (code[at].kind >= Kind::effect) work.push_back(at);
  }
  std::vector<bool> needed(code.size());
  while (!work.empty()) {
    const std::size_t at = work.back();
    work.pop_back();
    needed[at] = true;
    for_each_read(code[at], [&](const Scalar& input) {
      work.insert(work.end(), writers[input.bits].begin(), writers[input.bits].end());
      writers[input.bits].clear();
    });
  }
  keep_only(code, needed);
}

void split_partly_used(Code& code, std::size_t register_count) {
  std::vector<bool> is_read(register_count);
  for (Statement& statement : code) for_each_read(statement, [&](const Scalar& input) { is_read[input.bits] = true; });
  const auto is_used = [&](const Scalar& result) -> bool { return is_read[result.bits]; };
  Code split;
  for (Statement& statement : code) {
    if (statement.parts.empty() || std::ranges::all_of(statement.results, is_used)) {
      split.push_back(std::move(statement));
      continue;
    }
    for (std::size_t index = 0; index < statement.parts.size(); ++index) {
      if (!is_used(statement.results[index])) continue;
      split.push_back({.kind = statement.kind,
                       .text = statement.parts[index],
                       .results = {statement.results[index]},
                       .inputs = statement.inputs,
                       .line = statement.line});
    }
  }
  code = std::move(split);
}

bool labels_lead_to(const Code& code, std::size_t from, const std::string& label) {
  for (; from < code.size() && code[from].kind == Kind::label; ++from) {
    if (code[from].text == label) return true;
  }
  return false;
}

void remove_needless_jumps(Code& code) {
  std::vector<bool> keep(code.size(), true);
  std::set<std::string> targets;
  for (std::size_t at = 0; at < code.size(); ++at) {
    Statement& jump = code[at];
    if (jump.kind != Kind::jump || !keep[at]) continue;
    const bool skips_a_jump = jump.guard.is_register() && at + 1 < code.size() && code[at + 1].kind == Kind::jump &&
                              !code[at + 1].guard.is_register() && labels_lead_to(code, at + 2, jump.text);
    if (skips_a_jump) {
      jump.text = code[at + 1].text;
      jump.guard_negated = !jump.guard_negated;
      keep[at + 1] = false;
    }
    keep[at] = !labels_lead_to(code, at + 1, jump.text);
    if (keep[at]) targets.insert(jump.text);
  }
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at].kind == Kind::label) keep[at] = targets.contains(code[at].text);
  }
  keep_only(code, keep);
}

// Turns `t = f(x); ...; x = t` into `x = f(x)` where t lives only between the two and nothing there touches x.
void compute_in_place(Code& code, std::vector<RegisterInfo>& registers) {
  struct Use {
    std::size_t writes = 0, reads_left = 0, written_at = 0, touched_at = 0;
  };
  std::vector<Use> uses(registers.size());
  for (Statement& statement : code) {
    for (const Scalar& result : statement.results) ++uses[result.bits].writes;
    for_each_read(statement, [&](const Scalar& input) { ++uses[input.bits].reads_left; });
  }
  std::vector<std::uint64_t> renamed(registers.size());
  std::iota(renamed.begin(), renamed.end(), 0);
  std::vector<bool> keep(code.size(), true);
  std::size_t block_start = 0;
  for (std::size_t now = 1; now <= code.size(); ++now) {
    Statement& statement = code[now - 1];
    if (statement.kind >= Kind::jump) block_start = now;
    if (statement.kind == Kind::move && statement.inputs[0].is_register()) {
      const std::uint64_t from = statement.inputs[0].bits, to = statement.results[0].bits;
      const Use& source = uses[from];
      if (source.writes == 1 && source.reads_left == 1 && source.written_at > block_start &&
          uses[to].touched_at <= source.written_at) {
        renamed[from] = to;
        keep[now - 1] = false;
        uses[to].writes = 2;  // So that `to` keeps its name.
        if (registers[to].name.empty()) registers[to].name = registers[from].name;
      }
    }
    for_each_read(statement, [&](const Scalar& input) {
      // A read before the write belongs to a later lap, and rules the register out.
      if (uses[input.bits].written_at != 0) --uses[input.bits].reads_left;
      uses[input.bits].touched_at = now;
    });
    for (const Scalar& result : statement.results) uses[result.bits].written_at = uses[result.bits].touched_at = now;
  }
  for (Statement& statement : code) {
    for (Scalar& result : statement.results) result.bits = renamed[result.bits];
    for_each_read(statement, [&](Scalar& input) { input.bits = renamed[input.bits]; });
  }
  keep_only(code, keep);
}

}  // namespace

void tidy(Code& code, std::vector<RegisterInfo>& registers) {
  // An emptied branch frees its condition, which may empty the branch around it.
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    remove_unused_results(code, registers.size());
    remove_needless_jumps(code);
  }
  split_partly_used(code, registers.size());
  compute_in_place(code, registers);
}

}  // namespace warpsim::shader
