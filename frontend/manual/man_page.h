#pragma once

#include <string>

namespace warpsim::manual {

/// warpsim(1) in roff, from the table of commands.
std::string man_page();

}  // namespace warpsim::manual
