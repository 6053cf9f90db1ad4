#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "frontend/trace/event.h"
#include "frontend/trace/schedule.h"

namespace warpsim::trace {

/// A line is not what the format allows.
class FormatError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A header names a version that this release does not know.
class VersionError : public FormatError {
  using FormatError::FormatError;
};

/// Reads the lines of a trace in order. Every index in what it gives is in range.
class EventParser {
 public:
  EventParser();
  ~EventParser();
  EventParser(const EventParser&) = delete;
  EventParser& operator=(const EventParser&) = delete;

  /// False if the line is no event: a header, a program, a part of the schedule, or a type that a later release added.
  /// The line must be followed by LineReader::padding readable bytes. Throws FormatError.
  bool parse(std::string_view line, Event& event);

  bool has_header() const { return has_header_; }
  bool in_launch() const { return in_launch_; }
  /// The latest.
  const Launch& launch() const { return launch_; }
  const Schedule& schedule() const { return schedule_; }

 private:
  struct Json;
  bool parse_record(Event& event);

  std::unique_ptr<Json> json_;
  std::map<std::uint64_t, std::shared_ptr<const Program>> programs_;
  Launch launch_;
  Schedule schedule_;
  bool has_header_ = false, in_launch_ = false;
};

}  // namespace warpsim::trace
