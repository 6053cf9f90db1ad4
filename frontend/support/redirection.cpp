#include "frontend/support/redirection.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace warpsim::support {

Redirection::Redirection(std::FILE* stream, int file)
    : stream_(stream), before_(checked(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), "keep a stream")) {
  flush();
  dup2(file, fileno(stream_));
}

Redirection::~Redirection() {
  flush();
  dup2(before_.number(), fileno(stream_));
}

void Redirection::flush() const {
  if (stream_ != stdin) std::fflush(stream_);
}

std::string contents_of(int file) {
  std::string text;
  std::array<char, 1 << 16> piece{};
  for (;;) {
    const auto offset = static_cast<off_t>(text.size());
    const int size =
        checked(TEMP_FAILURE_RETRY(pread(file, piece.data(), piece.size(), offset)), "read what was written");
    if (size == 0) return text;
    text.append(piece.data(), size);
  }
}

}  // namespace warpsim::support
