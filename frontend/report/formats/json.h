#pragma once

#include <string>
#include <string_view>

#include "frontend/report/report.h"

namespace warpsim::report {

/// The file that `--report` writes.
std::string to_json(const Report& report);
/// Reads that back. Throws isa::InputError.
Report report_from_json(std::string_view text);

/// One entry of the report's `findings`, on one line.
std::string to_json(const Diagnostic& diagnostic);
/// Reads that back. Throws isa::InputError.
Diagnostic diagnostic_from_json(std::string_view text);

/// SARIF 2.1.0, for code scanning.
std::string to_sarif(const Report& report);

}  // namespace warpsim::report
