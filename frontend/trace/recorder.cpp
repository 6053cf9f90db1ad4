#include "frontend/trace/recorder.h"

#include "frontend/trace/event_writer.h"
#include "frontend/trace/launch_recorder.h"

namespace warpsim::trace {

Recorder::Recorder(Sink sink, Compression compression, Filter filter)
    : lines_(std::move(sink), compression), filter_(std::move(filter)) {}

Recorder::~Recorder() = default;

sim::Observer& Recorder::begin_launch(const sim::Launch& launch, const sim::Options& options,
                                      const report::LaunchContext& context) {
  KnownProgram& known = programs_[{&context.module, launch.kernel}];
  if (!known.index) {
    known.index = std::make_shared<const ProgramIndex>(context.module, launch.kernel, context.sources);
    known.id = programs_.size() - 1;
  }
  const Launch described{.program = {known.index, &known.index->program},
                         .kernel = known.index->program.functions.front().name,
                         .grid = launch.grid,
                         .block = launch.block,
                         .warp_size = options.warp_size,
                         .model = options.model,
                         .filtered = !filter_.passes_everything()};
  auto write = [this, &known, described, started = false](const Event& event) mutable {
    if (!std::exchange(started, true)) write_start(described, known);
    append_event(lines_.text(), event, *described.program);
    lines_.end_line();
  };
  launch_ = std::make_unique<LaunchRecorder>(described, *known.index, context, filter_, std::move(write));
  return *launch_;
}

void Recorder::end_launch(const sim::LaunchResult& result) {
  launch_->finish(result);
  launch_.reset();
  lines_.flush();
}

void Recorder::write_start(const Launch& launch, KnownProgram& program) {
  const auto write = [&](const std::string& line) {
    lines_.text() += line;
    lines_.end_line();
  };
  if (!std::exchange(header_is_written_, true)) write(header_line());
  if (!std::exchange(program.is_written, true)) write(program_line(*launch.program, program.id));
  write(launch_line(launch, program.id));
}

}  // namespace warpsim::trace
