#include "frontend/trace/schedule.h"

#include <fmt/format.h>

#include "frontend/report/formats/json.h"
#include "frontend/trace/json_text.h"

namespace warpsim::trace {
namespace {

constexpr std::size_t most_before = 200, most_work = 300, most_program_findings = 24;

}  // namespace

std::string work_line(const Work& work) {
  return fmt::format(R"({{"type":"work","number":{},"stream":{},"name":{},"place":{},"after":{}}})", work.number,
                     json_string(work.stream), json_string(work.name), json_string(work.place), work.after);
}

std::string program_finding_line(const ProgramFinding& finding) {
  return fmt::format(R"({{"type":"program_finding","finding":{},"work":[{}]}})", report::to_json(finding.diagnostic),
                     fmt::join(finding.work, ","));
}

void Schedule::begin_process() {
  is_closed_ = is_chosen_;
  if (is_closed_) return;
  work_.clear();
  work_count_ = 0;
}

void Schedule::add(Work work) {
  if (is_closed_) return;
  ++work_count_;
  if (work_.size() < most_work) work_.push_back(std::move(work));
  if (!is_chosen_ && work_.size() > most_before) work_.pop_front();
}

void Schedule::add(ProgramFinding finding) {
  if (is_closed_) finding.work.clear();
  is_chosen_ |= !finding.work.empty();
  if (findings_.size() < most_program_findings) findings_.push_back(std::move(finding));
}

}  // namespace warpsim::trace
