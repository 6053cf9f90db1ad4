#pragma once

#include "frontend/host/code/image.h"
#include "frontend/report/vocabulary.h"
#include "sim/finding.h"

namespace warpsim::host {

/// What the hooks in Python know of a kernel. They write it into its PTX as comments, so it survives any cache:
///
///     // warpsim: language numba
///     // warpsim: parameters KERNEL data:4 - out:0
///     // warpsim: framework
class KernelNotes {
 public:
  struct Parameter {
    std::string name;            ///< Empty if it is no array.
    unsigned element_bytes = 0;  ///< 0 if that is not known.
  };

  KernelNotes(const Image& image, std::uint32_t kernel);

  /// Whether a finding is in a framework's own kernel, and so not the user's to mend. A fault that stops the launch, or
  /// an array that was never filled, comes from the user's arguments.
  bool excuses(const sim::Finding& finding, bool stops_launch) const;

  report::Language language = report::Language::cuda;
  std::vector<Parameter> parameters;

 private:
  bool is_frameworks_;
};

}  // namespace warpsim::host
