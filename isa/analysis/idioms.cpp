#include "isa/analysis/idioms.h"

#include <algorithm>

#include "isa/analysis/call_graph.h"
#include "isa/analysis/ordering.h"
#include "isa/analysis/paths.h"
#include "isa/analysis/value_flow.h"

namespace warpsim::isa {
namespace {

constexpr std::size_t expected_operand = 2;

bool is_data_load(const Instruction& instruction) {
  return instruction.category() == Category::load && is_data_access(instruction);
}

bool is_data_write(const Instruction& instruction) {
  return instruction.category() != Category::load && is_data_access(instruction);
}

class IdiomFinder {
 public:
  IdiomFinder(const Module& module, const Paths& paths, const std::vector<std::uint32_t>& functions)
      : module_(module), paths_(paths), flow_(module, functions) {}

  void find_swap_loops(const std::vector<CodePoint>& swaps) {
    for (const CodePoint load : paths_.find(is_data_load)) {
      std::vector<CodePoint> its_swaps;
      std::ranges::copy_if(swaps, std::back_inserter(its_swaps),
                           [&](CodePoint swap) { return flow_.have_same_address(load, swap); });
      if (!its_swaps.empty()) classify_load(load, its_swaps);
      if (flow_.decides_path(load)) find_swaps_after(load);
    }
  }

  /// After find_swap_loops. Unoptimised code has one instruction for all swaps, which may then serve both purposes.
  void find_locks(const std::vector<CodePoint>& swaps) {
    for (const CodePoint swap : swaps) {
      Idiom& idiom = idioms[swap];
      const bool is_wrapped = !module_.functions[swap.function].is_kernel;
      idiom.may_take_lock = flow_.decides_path(swap) && (!idiom.emulates_atomic || is_wrapped);
    }
  }

  void find_flags(const std::vector<CodePoint>& releasing) {
    const auto mark_write = [&](CodePoint at) {
      if (is_strong(module_.at(at)) && is_data_write(module_.at(at))) idioms[at].sets_flag = true;
      return true;
    };
    std::ranges::for_each(releasing, mark_write);
    paths_.walk(releasing, mark_write);
    for (const CodePoint access : paths_.find(is_strong)) {
      if (!flow_.decides_path(access) || !is_acquired(access)) continue;
      idioms[access].reads_flag = true;
      idioms[access].polls_flag = polls(module_, paths_, flow_, access);
    }
  }

  std::map<CodePoint, Idiom> idioms;

 private:
  /// What becomes of a loaded value before a swap has checked it.
  struct Uses {
    std::vector<CodePoint> swaps, decisions;
    bool escapes = false;  ///< Into memory, or into an address.
  };

  Uses uses_of(CodePoint load, const ValueFlow::Nodes& value, const std::vector<CodePoint>& swaps) const {
    Uses uses;
    paths_.walk(load, [&](CodePoint at) {
      const Instruction& instruction = module_.at(at);
      const auto has_value = [&](const Operand& operand) { return ValueFlow::names(at, operand, value); };
      if (instruction.guard && has_value(*instruction.guard) && instruction.category() != Category::compute)
        uses.decisions.push_back(at);
      if (std::ranges::count(swaps, at) != 0) {
        uses.swaps.push_back(at);
        return !flow_.decides_path(at);
      }
      uses.escapes |= at != load && is_data_access(instruction) && std::ranges::any_of(instruction.operands, has_value);
      return at != load;
    });
    return uses;
  }

  /// Whether a decision can leave the swaps out. One that only picks the new value cannot.
  bool may_skip(CodePoint load, const Uses& uses) const {
    const auto is_swap = [&](CodePoint at) { return std::ranges::count(uses.swaps, at) != 0; };
    bool loads_again = false;
    const bool ends = paths_.walk(uses.decisions, [&](CodePoint at) {
      loads_again |= at == load;
      return !is_swap(at);
    });
    return ends || loads_again || std::ranges::any_of(uses.decisions, is_swap);
  }

  void classify_load(CodePoint load, const std::vector<CodePoint>& swaps) {
    const ValueFlow::Nodes value = flow_.derived_from(load);
    const Uses uses = uses_of(load, value, swaps);
    bool is_expected = false;
    for (const CodePoint swap : uses.swaps) {
      if (!ValueFlow::names(swap, module_.at(swap).operands[expected_operand], value)) continue;
      is_expected = true;
      idioms[swap].emulates_atomic = true;
    }
    if (!uses.swaps.empty() && may_skip(load, uses)) {
      idioms[load].probes_for_swap = true;
    } else if (is_expected && !uses.escapes) {
      idioms[load].seeds_swap = true;
    }
  }

  /// A thread that writes something else first has already acted on what it read.
  void find_swaps_after(CodePoint load) {
    paths_.walk(load, [&](CodePoint at) {
      if (is_compare_and_swap(module_.at(at))) idioms[load].leads_to_swap = idioms[at].follows_load = true;
      return !is_data_write(module_.at(at));
    });
  }

  bool is_acquired(CodePoint read) const {
    bool found = acquires(module_.at(read));
    paths_.walk(read, [&](CodePoint at) {
      found |= module_.at(at).category() == Category::fence && acquires(module_.at(at));
      return !found;
    });
    return found;
  }

  const Module& module_;
  const Paths& paths_;
  ValueFlow flow_;
};

}  // namespace

std::map<CodePoint, Idiom> find_idioms(const Module& module, std::uint32_t kernel) {
  const CallGraph graph(module, kernel);
  const Paths paths(module, graph.functions);
  const std::vector<CodePoint> swaps = paths.find(is_compare_and_swap), releasing = paths.find(releases);
  if (swaps.empty() && releasing.empty()) return {};
  IdiomFinder finder(module, paths, graph.functions);
  if (!swaps.empty()) finder.find_swap_loops(swaps);
  if (!releasing.empty()) {
    finder.find_locks(swaps);
    finder.find_flags(releasing);
  }
  return std::move(finder.idioms);
}

bool polls(const Module& module, const Paths& paths, const ValueFlow& flow, CodePoint read) {
  if (!flow.decides_path(read)) return false;
  bool repeats = false;
  paths.walk(read, [&](CodePoint at) {
    const Instruction& instruction = module.at(at);
    repeats |= at == read;
    return !repeats && !is_data_access(instruction) && instruction.category() != Category::barrier &&
           instruction.category() != Category::fence;
  });
  return repeats;
}

}  // namespace warpsim::isa
