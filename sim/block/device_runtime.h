#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "sim/device_request.h"
#include "sim/memory/global_memory.h"

namespace warpsim::sim {

/// What the threads of one launch have done through CUDA's device runtime.
struct DeviceRuntime {
  std::mutex mutex;
  std::vector<DeviceRequest> requests;
  std::map<Address, Launch> prepared;  ///< By the buffer into which the thread writes the arguments.
  std::map<std::pair<std::uint64_t, unsigned>, int> last_errors;  ///< By block and thread.
  std::map<std::string, Address> texts;                           ///< The names of errors that were asked for.
};

}  // namespace warpsim::sim
