#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "frontend/report/diagnostic.h"

namespace warpsim::trace {

/// One item of a whole program's streams, or a wait of its host.
struct Work {
  std::uint64_t number = 0;  ///< In its process, from 1.
  std::string stream;        ///< `the host` for what the host does itself.
  std::string name;
  std::string place;        ///< `main.cu:12`; may be empty.
  std::uint64_t after = 0;  ///< Of a wait: the number of what it waits for, if that is one item.
};

/// A finding outside any one launch.
struct ProgramFinding {
  report::Diagnostic diagnostic;
  std::vector<std::uint64_t> work;  ///< The items that it is about.
};

std::string work_line(const Work& work);
std::string program_finding_line(const ProgramFinding& finding);

/// As much of one process's work as can be drawn: the latest, or else what surrounds the first finding.
class Schedule {
 public:
  /// The trace of another process begins.
  void begin_process();
  void add(Work work);
  void add(ProgramFinding finding);

  const std::deque<Work>& work() const { return work_; }
  std::uint64_t work_count() const { return work_count_; }
  const std::vector<ProgramFinding>& findings() const { return findings_; }

 private:
  std::deque<Work> work_;
  std::vector<ProgramFinding> findings_;
  std::uint64_t work_count_ = 0;
  bool is_chosen_ = false, is_closed_ = false;
};

}  // namespace warpsim::trace
