#pragma once

#include "frontend/request.h"
#include "isa/module.h"

// `--check source` needs code into which clang has built the checks. Each function does nothing if the request does not
// ask for it, and throws isa::InputError where it cannot work.
namespace warpsim::session {

/// Has CUDA source built so. Refuses a shader.
Request with_source_checks(Request request);
/// For PTX, which was compiled elsewhere.
void require_source_checks(const Request& request, const isa::Module& module);
/// For a program that was built elsewhere.
void require_source_checks(const Request& request, const std::string& program);

}  // namespace warpsim::session
