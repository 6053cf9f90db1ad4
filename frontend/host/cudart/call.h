#pragma once

#include <cuda_runtime_api.h>

#include "frontend/host/call.h"

/// For the functions that only compilers and other versions of the runtime call, and so no header declares.
#define WARPSIM_EXPORT extern "C" [[gnu::visibility("default")]]

namespace warpsim::cudart {

/// How the runtime API and the driver API differ in what they share.
struct Api {
  const char* (*name_of)(host::Error);
  /// What a call returns.
  int (*conclude)(host::Error);
  /// Throws if the API cannot be used yet.
  void (*admit)(host::Process&);
  host::Context& (*context_of)(host::Process&);
};

/// While it lives, this thread's calls are made on behalf of another function: one of the driver API, or the form that
/// uses a per-thread default stream.
class Alias {
 public:
  /// What is left out stays as it is.
  explicit Alias(bool has_own_default_stream, const Api* api = nullptr, const char* name = nullptr);
  ~Alias();

  struct State {
    bool has_own_default_stream;
    const Api* api;
    const char* name;
  };

 private:
  State outer_;
};

/// The name of the function that the program has called, if that is the driver's, or else `own`.
const char* called_as(const char* own);

/// host::enter for a call that works in the current context, and so fails once a launch has failed.
cudaError_t api_call(const host::ContextWork& work, const char* name = __builtin_FUNCTION());
/// For a call that needs no context.
cudaError_t api_query(const host::Work& work, const char* name = __builtin_FUNCTION());

}  // namespace warpsim::cudart
