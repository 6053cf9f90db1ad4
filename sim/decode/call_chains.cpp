// Numbers the chains of real calls ahead of the launch, so that a checker can remember one in a few bits. They form a
// calling context tree (Ammons, Ball and Larus, 1997), in which a recursive call leads back to the chain that first
// made it. The tree can grow exponentially, so it is built breadth first up to a limit. Beyond that a chain loses
// frames, but never the innermost call in the user's code, which is the line that a finding cites.
#include "sim/decode/call_chains.h"

#include <algorithm>

#include "isa/source_line.h"

namespace warpsim::sim {
namespace {

constexpr std::size_t most_chains = 4096, most_links = 16 * most_chains;

class ChainTree {
 public:
  explicit ChainTree(Program& program) : program_(program), chains_(program.user_calls) {
    for (Pc pc = 0; pc < program.segments.size(); ++pc) {
      const Segment& segment = program.segments[pc];
      if (segment.exit != Segment::Exit::call) continue;
      calls_in_[segment.start.function].push_back(pc);
      if (segment.start.function != program.kernel) calls_outside_kernel_.push_back(pc);
    }
  }

  void grow() {
    for (std::uint32_t chain = 0; chain < chains_.size(); ++chain) {
      if (chains_.size() >= most_chains || links_ >= most_links) return keep_user_calls();
      for (const Pc call : calls_after(chain)) {
        const std::uint32_t longer = extend(chain, call);
        chains_[chain].longer.emplace_back(call, longer);
        ++links_;
      }
    }
  }

 private:
  const std::vector<Pc>& calls_after(std::uint32_t chain) {
    if (chain == 0) return calls_in_[program_.kernel];
    const Pc callee = program_.segments[innermost_[chain]].callee;
    return callee == no_pc ? calls_outside_kernel_ : calls_in_[program_.segments[callee].start.function];
  }

  std::uint32_t extend(std::uint32_t chain, Pc call) {
    for (std::uint32_t outer = chain; outer != 0; outer = chains_[outer].caller) {
      if (innermost_[outer] == call) return outer;
    }
    chains_.push_back({program_.segments[call].last.code, chain});
    innermost_.push_back(call);
    return chains_.size() - 1;
  }

  void keep_user_calls() {
    for (const Pc call : calls_outside_kernel_) {
      Segment& segment = program_.segments[call];
      if (isa::source_line(*program_.module, segment.last.code, program_.kernel).in_user_code)
        segment.user_call = extend(0, call);
    }
  }

  Program& program_;
  std::vector<CallChain>& chains_;
  std::vector<Pc> innermost_{no_pc};                   // By chain.
  std::map<std::uint32_t, std::vector<Pc>> calls_in_;  // By function.
  std::vector<Pc> calls_outside_kernel_;
  std::size_t links_ = 0;
};

}  // namespace

void number_call_chains(Program& program) { ChainTree(program).grow(); }

std::uint32_t chain_after_call(const Program& program, std::uint32_t chain, Pc call) {
  const auto& longer = program.user_calls[chain].longer;
  const auto found = std::ranges::lower_bound(longer, call, {}, &std::pair<Pc, std::uint32_t>::first);
  if (found != longer.end() && found->first == call) return found->second;
  const std::uint32_t alone = program.segments[call].user_call;
  return alone != 0 ? alone : chain;
}

}  // namespace warpsim::sim
