#include "frontend/session/core/launch.h"

#include "frontend/session/core/library_races.h"

namespace warpsim::session {

sim::LaunchResult launch(sim::Device& device, const sim::Launch& launch, const sim::Options& options,
                         const Steering& steer) {
  if (!steer) return device.launch(launch, options);
  return steer([&, before = device.snapshot()](const sim::Options& chosen) {
    device.restore(*before);
    return device.launch(launch, chosen);
  });
}

std::vector<report::Diagnostic> tell(report::Report& report, const sim::LaunchResult& result, const Telling& telling) {
  std::vector<report::Diagnostic> diagnostics;
  for (const sim::Finding& finding : result.findings) {
    report::Diagnostic diagnostic = telling.word ? telling.word(finding) : report::describe(finding, telling.context);
    if (!is_library_look_back(finding, telling.context.module.functions[telling.launch.kernel]) &&
        !(telling.is_excused && telling.is_excused(finding))) {
      diagnostics.push_back(std::move(diagnostic));
    } else if (!telling.is_rerun) {
      report.add_suppressed(std::move(diagnostic));
    }
  }
  if (!telling.is_rerun) report.add(result.stats);
  if (result.end == sim::LaunchResult::End::interrupted) report.mark_interrupted();
  return report.add_launch(std::move(diagnostics), telling.is_rerun);
}

}  // namespace warpsim::session
