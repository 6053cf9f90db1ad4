#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "frontend/trace/filter.h"
#include "frontend/trace/line_stream.h"
#include "sim/device.h"
#include "sim/observer.h"

namespace warpsim::trace {

class LaunchRecorder;

/// Writes a trace of any number of launches, of any modules, in bounded memory.
/// After each end_launch the sink has had a whole trace. Whole traces, joined end to end, are a trace too.
class Recorder {
 public:
  Recorder(Sink sink, Compression compression, Filter filter = {});
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Gives the observer to launch with. A launch that is refused writes nothing, and needs no end_launch.
  /// The context's module must live as long as the recorder, and its sources until end_launch.
  sim::Observer& begin_launch(const sim::Launch& launch, const sim::Options& options,
                              const report::LaunchContext& context);
  void end_launch(const sim::LaunchResult& result);
  /// A line of the program's schedule. It leaves a whole trace too, unless a launch is under way: then it follows that.
  void add_line(std::string line);
  bool is_in_launch() const { return launch_ != nullptr; }

 private:
  struct KnownProgram {
    std::shared_ptr<const ProgramIndex> index;
    std::uint64_t id = 0;
    bool is_written = false;
  };

  void write(const std::string& line);
  void write_start(const Launch& launch, KnownProgram& program);

  LineWriter lines_;
  Filter filter_;
  bool header_is_written_ = false;
  std::map<std::tuple<const isa::Module*, std::uint32_t>, KnownProgram> programs_;
  std::unique_ptr<LaunchRecorder> launch_;
  std::vector<std::string> held_lines_;
};

}  // namespace warpsim::trace
