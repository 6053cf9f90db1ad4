#include "frontend/support/terminal.h"

#include <unistd.h>
#include <cstdlib>
#include <string_view>

#include "frontend/support/streams.h"

namespace warpsim::support {

bool is_terminal(int descriptor) {
  if (CapturedStreams::current() != nullptr) return false;
  const char* const kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool wants_colour(int descriptor) {
  const char* const refusal = std::getenv("NO_COLOR");
  return is_terminal(descriptor) && (refusal == nullptr || *refusal == '\0');
}

}  // namespace warpsim::support
