#include "frontend/support/capture.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "frontend/support/streams.h"

namespace warpsim::support {
namespace {

/// Points a stream at a file, for as long as it lives.
class Redirection {
 public:
  Redirection(std::FILE* stream, const Descriptor& file)
      : stream_(stream), before_(checked(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), "keep a stream")) {
    dup2(file.number(), fileno(stream_));
  }
  ~Redirection() {
    std::fflush(stream_);
    dup2(before_.number(), fileno(stream_));
  }

 private:
  std::FILE* stream_;
  Descriptor before_;
};

}  // namespace

Captured capture_output(const std::function<int()>& command) {
  flush_stdout();
  const Descriptor file(checked(memfd_create("output", MFD_CLOEXEC), "gather a command's output"));
  Captured captured;
  {
    const Redirection output(stdout, file), errors(stderr, file);
    captured.status = command();
  }
  captured.text = read_file(fmt::format("/proc/self/fd/{}", file.number()));
  return captured;
}

}  // namespace warpsim::support
