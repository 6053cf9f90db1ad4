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
    known.index = std::make_shared<const ProgramIndex>(context, launch.kernel);
    known.id = programs_.size() - 1;
  }
  const Launch described{.program = {known.index, &known.index->program},
                         .kernel = known.index->program.functions.front().name,
                         .grid = launch.grid,
                         .block = launch.block,
                         .warp_size = options.warp_size,
                         .model = options.model,
                         .filtered = !filter_.passes_everything()};
  auto write_event = [this, &known, described, started = false](const Event& event) mutable {
    if (!std::exchange(started, true)) write_start(described, known);
    append_event(lines_.text(), event, *described.program);
    lines_.end_line();
  };
  launch_ = std::make_unique<LaunchRecorder>(described, *known.index, context, filter_, std::move(write_event));
  return *launch_;
}

void Recorder::end_launch(const sim::LaunchResult& result) {
  launch_->finish(result);
  launch_.reset();
  for (const std::string& line : std::exchange(held_lines_, {})) write(line);
  lines_.flush();
}

void Recorder::add_line(std::string line) {
  if (launch_) return held_lines_.push_back(std::move(line));
  write(line);
  lines_.flush();
}

void Recorder::write(const std::string& line) {
  if (!std::exchange(header_is_written_, true)) write(header_line());
  lines_.text() += line;
  lines_.end_line();
}

void Recorder::write_start(const Launch& launch, KnownProgram& program) {
  if (!std::exchange(program.is_written, true)) write(program_line(*launch.program, program.id));
  write(launch_line(launch, program.id));
}

}  // namespace warpsim::trace
