#include "frontend/session/program/environment.h"

#include <fmt/core.h>

#include "frontend/lang/cuda/installation.h"
#include "frontend/session/channel/channel.h"
#include "isa/error.h"

namespace warpsim::session {

support::Environment environment_of_program(const std::string& channel_address, const std::string& /*architecture*/) {
  const std::string runtime = cuda::runtime_folder();
  // The loader would split the path there, and might find NVIDIA's runtime instead.
  if (runtime.find_first_of(":;") != std::string::npos) {
    throw isa::InputError(fmt::format("programs cannot load libraries from {}", runtime),
                          "move warpsim to a folder with no colon or semicolon in its path");
  }
  const char* const earlier = std::getenv("LD_LIBRARY_PATH");
  const std::string rest = earlier == nullptr || *earlier == '\0' ? "" : fmt::format(":{}", earlier);
  return {{"LD_LIBRARY_PATH", runtime + rest}, {channel_variable, channel_address}};
}

}  // namespace warpsim::session
