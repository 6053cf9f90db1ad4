#include "frontend/support/log.h"

#include "frontend/support/text.h"

namespace warpsim::support {
namespace {

void (*log_sink)(std::string_view) = nullptr;

}  // namespace

void log_to(void (*sink)(std::string_view message)) { log_sink = sink; }

void log(std::string_view message) {
  if (log_sink != nullptr) log_sink(terminal_safe(message));
}

}  // namespace warpsim::support
