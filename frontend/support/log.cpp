#include "frontend/support/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <utility>

#include "frontend/support/text.h"

namespace warpsim::support {
namespace {

constexpr const char* logger_name = "warpsim";
/// Asking spdlog will not do: its registry is destroyed before the exit handlers of a program, which may launch.
bool is_logging = false;

}  // namespace

void start_logging() {
  if (!std::exchange(is_logging, true)) spdlog::stderr_logger_mt(logger_name)->set_pattern("%n: [%T.%e] %v");
}

void log(std::string_view message) {
  if (is_logging) spdlog::get(logger_name)->info(terminal_safe(message));
}

}  // namespace warpsim::support
