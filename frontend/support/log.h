#pragma once

#include <string_view>

namespace warpsim::support {

/// Lets `log` write to standard error, as --verbose asks.
void start_logging();
void log(std::string_view message);

}  // namespace warpsim::support
