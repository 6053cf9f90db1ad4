#include "frontend/host/cudart/call.h"

#include <utility>

namespace warpsim::cudart {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

constexpr Api runtime_api{
    .name_of = [](host::Error error) { return cudaGetErrorName(static_cast<cudaError_t>(error)); },
    .conclude = [](host::Error error) -> int {
      if (error != host::Error::none && error != host::Error::not_ready) last_error = static_cast<cudaError_t>(error);
      return static_cast<int>(error);
    },
    .admit = [](host::Process&) {},
    .context_of = [](host::Process& process) -> host::Context& { return process.runtime_context(); }};

thread_local Alias::State alias{false, &runtime_api, nullptr};

}  // namespace

Alias::Alias(bool has_own_default_stream, const Api* api, const char* name) : outer_(alias) {
  alias = {has_own_default_stream || outer_.has_own_default_stream, api != nullptr ? api : outer_.api, called_as(name)};
}

Alias::~Alias() { alias = outer_; }

const char* called_as(const char* own) { return alias.name != nullptr ? alias.name : own; }

cudaError_t api_query(const host::Work& work, const char* name) {
  const Api& api = *alias.api;
  const auto admitted = [&](host::Process& process) {
    api.admit(process);
    work(process);
  };
  return static_cast<cudaError_t>(
      api.conclude(host::enter({called_as(name), api.name_of, alias.has_own_default_stream}, admitted)));
}

cudaError_t api_call(const host::ContextWork& work, const char* name) {
  return api_query([&](host::Process& process) { work(alias.api->context_of(process).usable()); }, name);
}

}  // namespace warpsim::cudart

cudaError_t cudaPeekAtLastError() {
  if (warpsim::cudart::last_error != cudaSuccess) warpsim::host::note_error_read();
  return warpsim::cudart::last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  warpsim::cudart::last_error = cudaSuccess;
  return error;
}
