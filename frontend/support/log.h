#pragma once

#include <string_view>

namespace warpsim::support {

/// From now on `log` calls `sink`, with text that is safe for a terminal.
void log_to(void (*sink)(std::string_view message));

/// Says what is being done, for `--verbose`.
void log(std::string_view message);

}  // namespace warpsim::support
