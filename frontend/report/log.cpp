#include "frontend/report/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "frontend/report/text.h"

namespace warpsim::report {
namespace {

constexpr const char* logger_name = "warpsim";

}  // namespace

void start_logging() {
  if (!spdlog::get(logger_name)) spdlog::stderr_logger_mt(logger_name)->set_pattern("%n: [%T.%e] %v");
}

void log(std::string_view message) {
  if (const auto logger = spdlog::get(logger_name)) logger->info(terminal_safe(message));
}

}  // namespace warpsim::report
