#pragma once

#include "frontend/host/memory/memory.h"
#include "frontend/host/order/item.h"
#include "frontend/report/diagnostic.h"

namespace warpsim::host {

/// Words the findings whose sites are lines of the host's code.
class HostFindings {
 public:
  HostFindings(CallSites& sites, Memory& memory) : sites_(sites), memory_(memory) {}

  report::Diagnostic describe(const StreamRace& race);
  /// `cause` is why the launch was refused.
  report::Diagnostic describe_failed_launch(const std::string& kernel, const CallStack& stack,
                                            const std::string& cause);
  /// One for each line that allocated some of them.
  std::vector<report::Diagnostic> describe_leaks(const std::vector<const Block*>& blocks, bool at_reset);

 private:
  /// None if the program has no line tables.
  std::optional<report::Label> label_at(const CallSite& site, std::string text);
  void add_side(report::Diagnostic& diagnostic, const Deed& deed);
  std::string element_of(const StreamRace& race, report::Diagnostic& diagnostic);
  std::string advice_on(const Item& first, const Item& second);
  /// ` at main.cu:12`, or nothing.
  std::string where(const CallStack& stack);

  CallSites& sites_;
  Memory& memory_;
  report::SourceFiles sources_;
};

}  // namespace warpsim::host
