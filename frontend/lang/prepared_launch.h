#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/data/buffer.h"
#include "frontend/report/diagnostic.h"
#include "frontend/request.h"

namespace warpsim::lang {

/// A device with its buffers filled, ready for `device->launch(launch, options)`.
struct PreparedLaunch {
  /// A fresh device with the module loaded, and its PTX among the sources.
  explicit PreparedLaunch(std::shared_ptr<const isa::Module> code);

  /// By name or alias. Throws isa::InputError, which lists the names.
  const data::Buffer& buffer(const std::string& name) const;
  report::LaunchContext context(sim::Model model) {
    return {*module, sources, model, language, name_place, {}, {}, debug_info};
  }

  std::shared_ptr<const isa::Module> module;
  std::unique_ptr<sim::Device> device;
  sim::Launch launch;
  std::vector<data::Buffer> buffers;
  std::optional<report::Language> language;  ///< Default: by the extension of a finding's file.
  report::PlaceNamer name_place;
  report::SourceFiles sources;
  isa::debug::Source debug_info;
};

/// Each call gives the same launch in its first state, without compiling again.
using LaunchFactory = std::function<PreparedLaunch(const sim::Options&)>;

/// For PTX and compiled CUDA: picks the kernel, and binds arguments and module variables.
PreparedLaunch prepare_kernel(std::shared_ptr<const isa::Module> module, const LaunchRequest& request);

}  // namespace warpsim::lang
