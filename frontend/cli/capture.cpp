#include "frontend/cli/capture.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "frontend/cuda/process.h"
#include "frontend/report/files.h"

namespace warpsim::cli {
namespace {

/// Points a stream at a file, for as long as it lives.
class Redirection {
 public:
  Redirection(std::FILE* stream, const cuda::Descriptor& file)
      : stream_(stream), before_(cuda::checked(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), "keep a stream")) {
    dup2(file.number(), fileno(stream_));
  }
  ~Redirection() {
    std::fflush(stream_);
    dup2(before_.number(), fileno(stream_));
  }

 private:
  std::FILE* stream_;
  cuda::Descriptor before_;
};

}  // namespace

Captured capture_output(const std::function<int()>& command) {
  report::flush_stdout();
  const cuda::Descriptor file(cuda::checked(memfd_create("output", MFD_CLOEXEC), "gather a command's output"));
  Captured captured;
  {
    const Redirection output(stdout, file), errors(stderr, file);
    captured.status = command();
  }
  captured.text = report::read_file(fmt::format("/proc/self/fd/{}", file.number()));
  return captured;
}

}  // namespace warpsim::cli
