#pragma once

#include <string>

#include "frontend/report/source_files.h"
#include "frontend/trace/event.h"

/// Phrases that the views of a trace share. None is escaped.
namespace warpsim::trace {

/// `kernel saxpy: grid (4,1,1), block (64,1,1), warps of 32 lanes, stack model`
std::string describe_launch(const Launch& launch);
/// `block (1,0,0), warp 2`
std::string describe_warp(const Launch& launch, std::uint64_t block, std::uint32_t warp);
/// `block (1,0,0), thread (65,0,0)`
std::string describe_thread(const Launch& launch, std::uint64_t block, std::uint32_t thread);
/// `saxpy.cu:7`, without the folder.
std::string describe_line(const Program& program, Pc pc);
/// `%r1 = 5` or `stores 5`.
std::string describe_result(const Result& result, const std::string& value);

/// The text of a program's source lines.
class SourceText {
 public:
  explicit SourceText(const Program& program);
  /// Without indentation; empty if the trace does not hold it.
  std::string_view at(Pc pc);

 private:
  const Program& program_;
  report::SourceFiles files_;
};

}  // namespace warpsim::trace
