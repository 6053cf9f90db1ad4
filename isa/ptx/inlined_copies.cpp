// nvcc writes a chain of inlined calls in full only once. When the code comes back to it, as each lap of an unrolled
// loop does, the `.loc` names just the innermost call, and if that was inlined twice the PTX does not say which copy is
// meant. The instruction's neighbours do: where its address comes from, where its value goes, and what ran before it.
// Each of them votes, and only an instruction whose own chain is certain is heard.
#include "isa/ptx/inlined_copies.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace warpsim::isa {
namespace {

constexpr std::size_t most_choices = 32, farthest_reader = 64;
constexpr unsigned address_weight = 4, value_weight = 2, order_weight = 1;
constexpr std::uint32_t no_register = ~std::uint32_t{0};

std::uint32_t address_register(const Instruction& instruction) {
  for (const Operand& operand : instruction.operands) {
    if (operand.kind == Operand::Kind::address && operand.parts[0].kind == Operand::Kind::reg)
      return operand.parts[0].index;
  }
  return no_register;
}

template <class Visit>
void for_each_register(const Instruction& instruction, bool written, Visit&& visit) {
  for (const Operand& operand : instruction.operands) {
    for_each_leaf(operand, [&](const Operand& leaf) {
      if (leaf.kind == Operand::Kind::reg && leaf.written == written) visit(leaf.index);
    });
  }
}

class Election {
 public:
  Election(const Module& module, const Function& function, const std::vector<GuessedCaller>& guesses)
      : locations_(module.locations), body_(function.body), guesses_(guesses), writers_(function.registers.size()) {}

  std::uint32_t caller_of(std::size_t index) {
    const Instruction& instruction = body_[index];
    const bool is_certain = guesses_[index].guess == 0, may_be_cited = instruction.category() != Category::compute;
    const std::uint32_t caller = !is_certain && may_be_cited ? elect(index) : guesses_[index].guess;
    if (may_be_cited) remember(instruction, is_certain ? instruction.location : caller);
    if (is_certain || may_be_cited) previous_ = is_certain ? instruction.location : caller;
    for_each_register(instruction, true,
                      [&](std::uint32_t reg) { writers_[reg] = is_certain ? instruction.location : 0; });
    return caller;
  }

 private:
  using Place = std::array<std::uint32_t, 3>;
  struct Choice {
    std::uint32_t location = 0;
    unsigned votes = 0;
  };

  Place place_of(const Instruction& instruction) const {
    const Location& at = locations_[instruction.location];
    return {at.file, at.line, at.column};
  }

  std::size_t depth_of(std::uint32_t location) const {
    std::size_t depth = 0;
    for (; location != 0; location = locations_[location].inlined_at) ++depth;
    return depth;
  }

  /// How many lines two chains have in common, counted from the outermost.
  std::size_t common_lines(std::uint32_t a, std::uint32_t b) const {
    std::size_t depth = depth_of(a), other_depth = depth_of(b), common = 0;
    for (; depth > other_depth; --depth) a = locations_[a].inlined_at;
    for (; other_depth > depth; --other_depth) b = locations_[b].inlined_at;
    for (; a != 0; a = locations_[a].inlined_at, b = locations_[b].inlined_at)
      common = locations_[a].file == locations_[b].file && locations_[a].line == locations_[b].line ? common + 1 : 0;
    return common;
  }

  void remember(const Instruction& instruction, std::uint32_t location) {
    for (; location != 0; location = locations_[location].inlined_at)
      addresses_[{place_of(instruction), location}].insert(address_register(instruction));
  }

  /// Gives `weight` to the choices that score highest.
  template <class Score>
  void vote(unsigned weight, Score&& score) {
    std::vector<std::size_t> scores(choices_.size());
    std::ranges::transform(choices_, scores.begin(), score, &Choice::location);
    const std::size_t best = std::ranges::max(scores);
    for (std::size_t index = 0; index < scores.size(); ++index)
      choices_[index].votes += scores[index] == best ? weight : 0;
  }

  std::uint32_t elect(std::size_t index) {
    const auto& [guess, all] = guesses_[index];
    const Instruction& instruction = body_[index];
    choices_.assign(1, {guess});
    for (const std::uint32_t location : all.last(std::min(all.size(), most_choices))) {
      if (location != guess) choices_.push_back({location});
    }
    vote(order_weight, [&](std::uint32_t choice) { return common_lines(choice, previous_); });
    // A copy that is under way and has not been here yet simply goes on.
    const std::uint32_t under_way = leader();
    if (!addresses_.contains({place_of(instruction), under_way})) return under_way;
    vote_by_address(instruction);
    vote_by_value(index);
    return leader();
  }

  /// The laps of an unrolled loop often add constants to one register.
  void vote_by_address(const Instruction& instruction) {
    const std::uint32_t reg = address_register(instruction);
    if (reg == no_register) return;
    const auto has_used = [&](std::uint32_t choice) {
      const auto used = addresses_.find({place_of(instruction), choice});
      return used != addresses_.end() && used->second.contains(reg);
    };
    if (std::ranges::any_of(choices_, has_used, &Choice::location)) return vote(address_weight, has_used);
    vote(address_weight, [&](std::uint32_t choice) { return common_lines(choice, writers_[reg]); });
  }

  /// An argument is computed, and a result is used, on the line of the call.
  void vote_by_value(std::size_t index) {
    const auto vote_for_line = [&](std::uint32_t location) {
      vote(value_weight, [&](std::uint32_t choice) { return common_lines(choice, location) == depth_of(location); });
    };
    const Instruction& instruction = body_[index];
    std::uint32_t result = no_register;
    for_each_register(instruction, true, [&](std::uint32_t reg) { result = reg; });
    for_each_register(instruction, false, [&](std::uint32_t reg) {
      if (reg != address_register(instruction)) vote_for_line(writers_[reg]);
    });
    for (std::size_t next = index + 1; next < std::min(body_.size(), index + farthest_reader); ++next) {
      bool reads = false;
      for_each_register(body_[next], false, [&](std::uint32_t reg) { reads |= reg == result; });
      if (reads && guesses_[next].guess == 0) return vote_for_line(body_[next].location);
    }
  }

  std::uint32_t leader() const { return std::ranges::max_element(choices_, {}, &Choice::votes)->location; }

  const std::vector<Location>& locations_;
  const std::vector<Instruction>& body_;
  const std::vector<GuessedCaller>& guesses_;
  std::vector<std::uint32_t> writers_;  // By register: the location that last wrote it, if that is certain.
  std::uint32_t previous_ = 0;
  /// The address registers that a place has used within each of its callers.
  std::map<std::pair<Place, std::uint32_t>, std::set<std::uint32_t>> addresses_;
  std::vector<Choice> choices_;
};

}  // namespace

std::vector<std::uint32_t> choose_callers(const Module& module, const Function& function,
                                          const std::vector<GuessedCaller>& guesses) {
  Election election(module, function, guesses);
  std::vector<std::uint32_t> callers(guesses.size());
  for (std::size_t index = 0; index < callers.size(); ++index) callers[index] = election.caller_of(index);
  return callers;
}

}  // namespace warpsim::isa
