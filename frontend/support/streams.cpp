#include "frontend/support/streams.h"

#include <fmt/core.h>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace warpsim::support {
namespace {

/// Why a flush that could not throw has failed. The stream remembers only that it did.
std::atomic<int> unreported_error = 0;

thread_local CapturedStreams* capture = nullptr;

}  // namespace

void fail_stdout(int error) {
  const std::string message = fmt::format("cannot write to standard output: {}", std::strerror(error));
  if (error == EPIPE) throw ClosedPipe(message);
  throw isa::InputError(message);
}

void write_stdout(std::string_view text) {
  if (capture != nullptr) {
    capture->output += text;
    return;
  }
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_stdout(errno);
}

void flush_stdout() {
  if (capture != nullptr) return;
  if (std::fflush(stdout) != 0) fail_stdout(errno);
  if (std::ferror(stdout) != 0) fail_stdout(unreported_error != 0 ? unreported_error.load() : EIO);
}

void write_help(std::string_view text) {
  try {
    write_stdout(text);
    flush_stdout();
  } catch (const ClosedPipe&) {
    std::clearerr(stdout);
  }
}

void write_stderr(std::string_view text) {
  if (capture != nullptr) {
    capture->errors += text;
    return;
  }
  if (std::fflush(stdout) != 0) unreported_error = errno;
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
}

CapturedStreams::CapturedStreams() : outer_(std::exchange(capture, this)) {}
CapturedStreams::~CapturedStreams() { capture = outer_; }
CapturedStreams* CapturedStreams::current() { return capture; }

}  // namespace warpsim::support
