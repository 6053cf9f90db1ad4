#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "frontend/debugger/debugger.h"
#include "frontend/host/code/image.h"
#include "frontend/host/connection/launch_watch.h"
#include "frontend/host/memory/memory.h"
#include "frontend/report/report.h"
#include "frontend/session/channel/channel.h"
#include "frontend/session/channel/scoreboard.h"
#include "frontend/session/channel/settings.h"
#include "frontend/support/errors.h"
#include "frontend/trace/recorder.h"
#include "frontend/trace/schedule.h"

namespace warpsim::host {

/// One process's part in a run of warpsim: it launches kernels as the options say, and reports back.
class Connection {
 public:
  /// Gives the host's line that makes a launch. That is slow, so it is called only when a message needs the line.
  using SiteFinder = std::function<std::optional<CallSite>()>;

  /// Throws isa::InputError if the process was not started by warpsim.
  Connection();

  const session::RuntimeSettings& settings() const { return settings_; }
  /// False in the child of a fork, which needs a connection of its own.
  bool is_of_this_process() const;

  struct Job {
    sim::Launch& launch;
    Image& image;
    sim::Device& device;
    Memory& memory;
    std::uint64_t stack_bytes;
    SiteFinder find_site;
  };
  struct Outcome {
    Error error;  ///< With which a GPU would have ended the launch.
    std::vector<sim::DeviceRequest> requests;
    std::vector<sim::Touch> touches;  ///< None if the launch was not among those to check.
  };

  Outcome launch(const Job& job);
  /// A finding outside any one launch. `work` has the numbers of the items that it is about.
  void tell(report::Diagnostic finding, std::vector<std::uint64_t> work = {});
  /// Counts further occurrences of one.
  void tell_again(report::Diagnostic finding);
  /// For the trace, if there is one.
  void record(const trace::Work& work);
  /// As session::count_registers; 0 also for the default device, which is no real GPU.
  unsigned count_registers(const Image& image, std::uint32_t kernel);
  /// Writes what kernels have printed. As on a GPU, that waits until the host synchronises.
  void flush_printed();

  struct TestVerdict {
    bool fails = false;
    std::string findings;
  };
  /// For a test runner inside the process. Each test has its findings anew, and they are kept for the runner to show.
  /// Each line of `suppressions` holds for this test alone.
  void begin_test(std::string_view suppressions);
  TestVerdict end_test();

  void note(std::string_view text);
  /// A CallSites::Reader.
  std::vector<CallSite> locate(const std::string& file, const std::vector<std::uintptr_t>& addresses);
  /// If a test is running, a refusal fails that test, and the later ones can still run. Says whether one is.
  bool fail_test(const support::Failure& failure);
  /// Ends the process. Going on without what is unsupported would give wrong results and false findings.
  [[noreturn]] void give_up(const support::Failure& failure);

 private:
  const isa::debug::Info& debug_info_of(Image& image);
  bool picks(const isa::Function& kernel);
  void report_launch(const sim::LaunchResult& result, const Job& job, report::LaunchContext& context);
  void record_line(std::string line);
  void send_report(const report::Report& report);
  void report_line_counts(const sim::Stats& stats, std::uint32_t kernel, const report::LaunchContext& context);
  void send(session::Topic topic, std::string_view body = {});
  /// Keeps warpsim's messages in order with what the program writes next.
  void await_display();
  [[noreturn]] void end_process(int status);

  pid_t process_;
  session::Channel channel_;
  session::RuntimeSettings settings_;
  session::Scoreboard::Mapping scoreboard_{nullptr, nullptr};
  bool is_failing_ = false;
  std::optional<TestVerdict> test_;
  std::optional<LaunchWatch> launch_watch_;  ///< From the first launch on.
  std::uint64_t launches_ = 0, matching_launches_ = 0;
  std::string printed_;
  std::map<std::string, bool> matches_;  ///< By kernel: whether `--kernel` means it.
  /// Counts, traces and the debugger point into these, which the program may unload.
  std::set<std::shared_ptr<const isa::Module>> watched_modules_;
  std::map<const isa::Function*, std::map<const isa::Instruction*, sim::InstructionCounts>> instruction_counts_;
  std::unique_ptr<trace::Recorder> recorder_;
  std::unique_ptr<debugger::Debugger> debugger_;
};

}  // namespace warpsim::host
