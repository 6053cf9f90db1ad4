#include "frontend/host/driver/call.h"

#include <set>

namespace warpsim::driver {
namespace {

using host::Error;

/// The runtime tells apart some errors that the driver does not.
CUresult result_of(Error error) {
  if (error == Error::invalid_symbol) return static_cast<CUresult>(Error::not_found);
  if (error == Error::invalid_function) return static_cast<CUresult>(Error::invalid_handle);
  return static_cast<CUresult>(error_name(static_cast<CUresult>(error)) == nullptr ? Error::invalid_value : error);
}

constexpr cudart::Api driver_api{
    .name_of = [](Error error) { return error_name(result_of(error)); },
    .conclude = result_of,
    .admit =
        [](host::Process& process) {
          host::require(process.is_initialised, "cuInit has not been called", Error::not_initialised);
        },
    .context_of = [](host::Process& process) -> host::Context& { return process.current_context(); }};

/// Without the suffix of its version, as the program's source has it. The text lasts as long as the process.
const char* plain_name(const char* name) {
  const std::string_view whole = name;
  if (whole.find('_') == std::string_view::npos) return name;
  static std::mutex lock;
  static std::set<std::string> names;
  const std::scoped_lock held(lock);
  return names.emplace(whole.substr(0, whole.find('_'))).first->c_str();
}

}  // namespace

AsDriver::AsDriver(const char* name) : Alias(false, &driver_api, plain_name(name)) {}

CUresult driver_call(const host::ContextWork& work, const char* name) {
  const AsDriver alias(name);
  return cudart::api_call(work);
}

CUresult driver_query(const host::Work& work, const char* name) {
  const AsDriver alias(name);
  return cudart::api_query(work);
}

host::Context& context_of(host::Process& process, CUcontext handle) {
  return *process.objects.get<host::ContextName>(handle).context;
}

}  // namespace warpsim::driver
