#include "frontend/cli/recording.h"

namespace warpsim::cli {

void add_recording_options(CommandLine& line, RecordingOptions& options) {
  line.section("Recording");
  line.option("trace", "FILE", "Record a trace.", options.trace_file);
  line.option("html", "FILE", "Write the one-file HTML view.", options.html_file);
}

Recording::Recording(const RecordingOptions& /*options*/, PreparedLaunch& /*prepared*/,
                     const sim::Options& /*machine*/) {
  throw isa::InputError("recording is not supported");
}

std::vector<sim::Observer*> Recording::observers() { return {}; }

void Recording::finish(const sim::LaunchResult& /*result*/) {}

}  // namespace warpsim::cli
