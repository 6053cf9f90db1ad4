#pragma once

#include <memory>
#include <string>

#include "frontend/lang/cuda_language.h"
#include "frontend/lang/prepared_launch.h"

namespace warpsim::lang {

bool is_shader_source(const std::string& file);

/// Compiles the request's one file. The factory binds its resources; Buffer::formats says how an image is saved.
LaunchFactory load_shader(const LaunchRequest& request, const CudaOptions& options);

struct InspectedShader {
  std::shared_ptr<const isa::Module> module;
  std::string resources;  ///< Lines of unescaped text, which `inspect` prints before the instructions.
  report::SourceFiles sources;
};

/// `kernel` may be empty.
InspectedShader inspect_shader(const std::string& file, const std::string& kernel, const CudaOptions& options);

}  // namespace warpsim::lang
