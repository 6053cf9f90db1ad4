#pragma once

#include <vector>

#include "frontend/report/diagnostic.h"

namespace warpsim::report {

/// Findings that one repair should end.
struct Mistake {
  const Diagnostic* principal = nullptr;
  std::vector<const Diagnostic*> consequences;
};

/// Groups the findings of one launch. Each is in one group, under a principal that is at least as grave.
std::vector<Mistake> find_mistakes(const std::vector<Diagnostic>& diagnostics);

/// The principal, with a note that lists the consequences.
Diagnostic fold(const Mistake& mistake);

}  // namespace warpsim::report
