#include "frontend/session/outputs/recording.h"

#include <fmt/core.h>

#include "frontend/support/process.h"
#include "frontend/support/streams.h"
#include "frontend/viewer/page.h"

namespace warpsim::session {
namespace {

void check_scratch(bool succeeded) { support::checked(succeeded ? 0 : -1, "write a temporary trace"); }

}  // namespace

RecordingFiles::RecordingFiles(const RecordingOptions& options)
    : compression_(options.trace_file.empty() ? trace::Compression::zstd : trace::compression_for(options.trace_file)) {
  if (!options.trace_file.empty()) trace_.emplace(options.trace_file);
  if (options.html_file.empty()) return;
  page_.emplace(options.html_file);
  scratch_ = support::temporary_file();
}

void RecordingFiles::write(std::string_view trace_bytes) {
  is_empty_ = is_empty_ && trace_bytes.empty();
  if (trace_) trace_->write(trace_bytes);
  if (scratch_)
    check_scratch(std::fwrite(trace_bytes.data(), 1, trace_bytes.size(), scratch_.get()) == trace_bytes.size());
}

void RecordingFiles::commit() {
  if (is_empty_) {
    if (trace_ || page_) support::write_stderr("warpsim: no launch was recorded, so no trace or page is written\n");
    return;
  }
  if (trace_) trace_->close();
  if (page_) {
    check_scratch(std::fflush(scratch_.get()) == 0);
    page_->write(viewer::page_of({fmt::format("/proc/self/fd/{}", fileno(scratch_.get()))}).html);
    page_->commit();
  }
  if (trace_) trace_->commit();
}

}  // namespace warpsim::session
