#include "frontend/support/capture.h"

#include <sys/mman.h>

#include <cstdio>

#include "frontend/support/redirection.h"
#include "frontend/support/streams.h"

namespace warpsim::support {

Captured capture_output(const std::function<int()>& command) {
  flush_stdout();
  const Descriptor file(checked(memfd_create("output", MFD_CLOEXEC), "gather a command's output"));
  Captured captured;
  {
    const Redirection output(stdout, file.number()), errors(stderr, file.number());
    captured.status = command();
  }
  captured.text = contents_of(file.number());
  return captured;
}

}  // namespace warpsim::support
