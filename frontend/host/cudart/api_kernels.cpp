// Launching kernels, and asking about them.
#include <unwind.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "frontend/host/cudart/call.h"
#include "frontend/host/launch.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

constexpr const char* launch_name = "the launch";

struct PushedLaunch {
  cudaLaunchConfig_t config;
  void* caller;
  PushedLaunch* outer;  ///< The launch in whose arguments this one stands.
};

/// What <<<>>> has pushed last. A container would be destroyed before the exit handlers run, and those may launch.
thread_local PushedLaunch* pushed_launch = nullptr;
/// Of the <<<>>> that is under way. Its call of the runtime comes from a stub, which has the kernel's line.
thread_local void* popped_caller = nullptr;

/// The calls that lead to a launch. For a <<<>>> at `caller`, the frames of its stub are left out.
CallStack stack_of_launch(void* caller) {
  CallStack stack = current_call_stack();
  if (caller == nullptr) return stack;
  const auto own_frame = std::ranges::find(stack, _Unwind_FindEnclosingFunction(caller), _Unwind_FindEnclosingFunction);
  CallStack outward{caller};
  if (own_frame != stack.end()) std::copy(own_frame + 1, stack.end(), outward.begin() + 1);
  return outward;
}

sim::Dim3 shape_of(dim3 size) { return {size.x, size.y, size.z}; }

void launch_from(Context& context, const void* stub, const cudaLaunchConfig_t& config, void** arguments,
                 bool cooperative, void* caller = nullptr) {
  launch(context, {stub, shape_of(config.gridDim), shape_of(config.blockDim), config.dynamicSmemBytes, config.stream,
                   arguments, cooperative, [caller] { return stack_of_launch(caller); }});
}

/// Other attributes only tune the speed.
bool asks_to_cooperate(const cudaLaunchConfig_t& config) {
  bool cooperative = false;
  for (const auto& [id, value] : std::span(config.attrs, config.numAttrs)) {
    if (id == cudaLaunchAttributeCooperative) cooperative = value.cooperative != 0;
    if (id == cudaLaunchAttributeClusterDimension && shape_of(value.clusterDim).volume() > 1) {
      throw isa::InputError("the program launches clusters of blocks, which are not supported");
    }
    if (id == cudaLaunchAttributeProgrammaticEvent || id == cudaLaunchAttributeLaunchCompletionEvent) {
      throw isa::InputError("the program gives a launch an event to record, which is not supported");
    }
  }
  return cooperative;
}

std::size_t bytes_in(const isa::Module& module, isa::Space space, std::optional<std::uint32_t> owner) {
  std::size_t bytes = 0;
  for (const isa::Variable& variable : module.variables) {
    if (variable.space == space && variable.owner == owner) bytes += variable.size;
  }
  return bytes;
}

int architecture_of(const isa::Module& module) {
  const std::string_view digits = std::string_view(module.target).substr(module.target.find('_') + 1);
  int architecture = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), architecture);
  return architecture;
}

}  // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  pushed_launch = new PushedLaunch{{grid, block, shared_bytes, stream}, __builtin_return_address(0), pushed_launch};
  return 0;
}

WARPSIM_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                      cudaStream_t* stream) {
  if (pushed_launch == nullptr) return cudaErrorMissingConfiguration;
  const std::unique_ptr<PushedLaunch> popped(std::exchange(pushed_launch, pushed_launch->outer));
  const cudaLaunchConfig_t& config = popped->config;
  popped_caller = popped->caller;
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(config.gridDim, config.blockDim, config.dynamicSmemBytes, config.stream);
  return cudaSuccess;
}

// A kernel's handle is the address of its stub.
WARPSIM_EXPORT cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  void* const caller = std::exchange(popped_caller, nullptr);
  return api_call(
      [&](Context& context) {
        launch_from(context, kernel, {grid, block, shared_bytes, stream}, arguments, false, caller);
      },
      launch_name);
}

WARPSIM_EXPORT [[gnu::alias("cudaLaunchKernel")]] decltype(cudaLaunchKernel) __cudaLaunchKernel,
    __cudaLaunchKernel_ptsz;

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return api_call(
      [&](Context& context) {
        launch_from(context, kernel, {grid, block, shared_bytes, stream}, arguments, true);
      },
      launch_name);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return api_call(
      [&](Context& context) {
        launch_from(context, kernel, pointee(config), arguments, asks_to_cooperate(pointee(config)));
      },
      launch_name);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api_call([&](Context& context) {
    const Kernel& found = context.kernel(kernel);
    const isa::Module& module = *found.image->module;
    // PTX does not fix the number of registers. This is the most that never limits the occupancy.
    constexpr int registers = 32;
    pointee(attributes) = {.sharedSizeBytes = found.static_shared_bytes,
                           .constSizeBytes = bytes_in(module, isa::Space::constant, std::nullopt),
                           .localSizeBytes = bytes_in(module, isa::Space::local, found.index),
                           .maxThreadsPerBlock = static_cast<int>(found.largest_block()),
                           .numRegs = registers,
                           .ptxVersion = architecture_of(module),
                           .binaryVersion = architecture_of(module),
                           .maxDynamicSharedSizeBytes = static_cast<int>(found.dynamic_shared_limit),
                           .preferredShmemCarveout = found.shared_carveout};
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api_call([&](Context& context) {
    Kernel& found = context.kernel(kernel);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(
          value >= 0 && found.static_shared_bytes + value <= context.state().device.hardware().shared_bytes_per_block,
          "a block cannot have that much shared memory");
      found.dynamic_shared_limit = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
              "that is no percentage");
      found.shared_carveout = value;
    } else {
      throw CallFailure{Error::invalid_value, "this device has no such attribute"};
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  return api_call([&](Context& context) { context.kernel(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_threads,
                                                          size_t shared_bytes) {
  return api_call([&](Context& context) {
    require(block_threads > 0, "the block is empty");
    pointee(blocks) =
        occupancy_of(context.state().device.hardware(), context.kernel(kernel), block_threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_threads,
                                                                   size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_threads, shared_bytes);
}

WARPSIM_ALIAS(cudaLaunchKernel, _ptsz);
WARPSIM_ALIAS(cudaLaunchCooperativeKernel, _ptsz);
WARPSIM_ALIAS(cudaLaunchKernelExC, _ptsz);
