#include "frontend/session/outputs/paths.h"

#include <fmt/core.h>
#include <algorithm>
#include <filesystem>
#include <set>

#include "isa/error.h"

namespace warpsim::session {

void refuse_clashing_paths(const Words& inputs, const Words& outputs) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto identity = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  std::set<fs::path> written;
  for (const std::string& path : outputs) {
    if (path.empty() || path.starts_with("/dev/std") || fs::is_other(path, ignored)) continue;
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return fs::equivalent(input, path, ignored); })) {
      throw isa::InputError(fmt::format("{} is the input, and would be overwritten", path));
    }
    if (!written.insert(identity(path)).second) throw isa::InputError(fmt::format("{} is named for two outputs", path));
  }
}

void refuse_clashing_paths(const Request& request) {
  Words inputs = request.launch.files;
  inputs.insert(inputs.end(), request.config_files.begin(), request.config_files.end());
  Words outputs{request.reporting.report_file, request.reporting.sarif_file, request.recording.trace_file,
                request.recording.html_file};
  for (const Assignment& save : request.saves) outputs.push_back(save.value);
  refuse_clashing_paths(inputs, outputs);
}

}  // namespace warpsim::session
