#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/host/base/call_sites.h"
#include "frontend/report/source_files.h"

namespace warpsim::host {

/// How the program knows an allocation.
struct Provenance {
  std::string name;             ///< The variable that received it, or else its label.
  std::vector<CallSite> sites;  ///< Where it was allocated, then the calls that led there.
  /// As that variable is declared: 0 for a struct, and none if the source does not tell.
  std::optional<unsigned> element_bytes{};
};

/// Labels allocations, and finds their names in the host's source. A name is given only where no other allocation could
/// be meant by it: a wrong one sends the user to the wrong buffer.
class AllocationNames {
 public:
  explicit AllocationNames(CallSites& sites) : sites_(sites) {}

  /// The label of an allocation that `function` makes: `cudaMalloc#3`.
  std::string add(std::string_view function, const CallStack& stack);
  void note_freed(const std::string& label);
  Provenance provenance_of(const std::string& label);
  /// The calls that made it.
  const CallStack& stack_of(const std::string& label) const { return origins_[by_label_.at(label)].stack; }
  void name_eagerly(bool wanted) { names_eagerly_ = wanted; }

 private:
  /// A path through the program that allocates.
  struct Origin {
    CallStack stack;
    std::size_t live = 0;
    bool has_had_several = false;  ///< At once, so that its variable has stood for each of them.
  };

  Provenance find_name(std::size_t origin);
  std::string name_on_line(std::size_t origin);
  /// The neighbours in order of first use, itself among them, whose calls have the same lines.
  std::pair<std::size_t, std::size_t> origins_alike(std::size_t origin);
  std::string_view text_of(const CallSite& site);

  CallSites& sites_;
  report::SourceFiles sources_;
  std::vector<Origin> origins_;  // In order of first use.
  std::map<CallStack, std::size_t> by_stack_;
  std::unordered_map<std::string, std::size_t> by_label_;
  bool names_eagerly_ = false;
};

}  // namespace warpsim::host
