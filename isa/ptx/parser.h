#pragma once

#include <string>

#include "isa/module.h"

namespace warpsim::isa {

/// Parses and validates a whole PTX file. Throws InputError.
Module parse_ptx(std::string text, std::string file_name);

}  // namespace warpsim::isa
