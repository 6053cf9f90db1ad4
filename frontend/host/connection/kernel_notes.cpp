#include "frontend/host/connection/kernel_notes.h"

#include <sstream>

#include "frontend/host/base/python.h"
#include "frontend/report/kernels.h"

namespace warpsim::host {

KernelNotes::KernelNotes(const Image& image, std::uint32_t kernel)
    : is_frameworks_(!image.units.empty() && python::is_frameworks_code(image.units.front())) {
  constexpr std::string_view lead = "\n// warpsim: ";
  const std::string& text = image.module->text;
  for (std::size_t at = text.find(lead); at != std::string::npos; at = text.find(lead, at)) {
    at += lead.size();
    std::istringstream words(text.substr(at, text.find('\n', at) - at));
    std::string topic, subject;
    words >> topic >> subject;
    is_frameworks_ |= topic == "framework";
    if (topic == "language") language = subject == "numba" ? report::Language::numba : report::Language::triton;
    if (topic != "parameters" || !report::kernel_matches(image.module->functions[kernel].name, subject)) continue;
    parameters.clear();
    for (std::string word; words >> word;) {
      const std::size_t colon = word.find(':');
      Parameter& parameter = parameters.emplace_back();
      if (colon != std::string::npos)
        parameter = {word.substr(0, colon), static_cast<unsigned>(std::atoi(&word[colon + 1]))};
    }
  }
}

bool KernelNotes::excuses(const sim::Finding& finding, bool stops_launch) const {
  const bool reads_unfilled_array =
      finding.kind == sim::FindingKind::uninitialized && finding.place && finding.place->space == isa::Space::global;
  // Triton alone manages shared memory, and lets every lane that holds a value store it.
  if (language == report::Language::triton && finding.cause == sim::Cause::same_value && finding.place &&
      finding.place->space == isa::Space::shared)
    return true;
  return is_frameworks_ && !stops_launch && !reads_unfilled_array;
}

}  // namespace warpsim::host
