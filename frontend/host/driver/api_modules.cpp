// Modules, linking and launches.
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/driver/call.h"
#include "frontend/host/launch.h"
#include "frontend/host/library.h"
#include "frontend/host/occupancy.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

struct LaunchConfig {
  dim3 grid, block;
  unsigned shared_bytes;
  cudaStream_t stream;
  const cudaLaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
};

CUresult launch(void* function, const LaunchConfig* config, void** arguments, void** extra, bool cooperative,
                const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    const auto describe = [&] {
      const auto& [grid, block, shared_bytes, stream, attributes, attribute_count] = pointee(config);
      KernelLaunch call = cudart::launch_of(context, {function, grid, block, shared_bytes, arguments, extra});
      call.cooperative = cooperative;
      cudart::set_attributes(call, elements(attributes, attribute_count));
      return std::pair<KernelLaunch, Handle>(std::move(call), stream);
    };
    submit_launch(context, function, describe, current_call_stack, /*is_returned=*/true);
  };
  return driver_call(work, name);
}

struct Link {
  static constexpr const char* noun = "link";

  JitLogs logs;
  Linker linker{};
};

void add_to_link(Process& process, Handle handle, int kind, std::string_view code) {
  constexpr int object_file = 3, archive = 4, intermediate_code = 5;
  Link& link = process.objects.get<Link>(handle);
  // Programs add NVIDIA's device runtime as an archive, and the simulator supplies its functions.
  if (kind == archive && code.find("cuda_device_runtime") != std::string_view::npos) return;
  if (kind == object_file || kind == archive || kind == intermediate_code)
    throw isa::InputError("the program links an object file, an archive or LTO code, which is not supported",
                          "give it PTX or a fat binary");
  require(static_cast<unsigned>(kind) < object_file, "there is no such kind of input");
  link.logs.around([&] { link.linker.add(process, code); });
}

}  // namespace

WARPSIM_EXPORT CUresult cuModuleLoadDataEx(Handle* module, const void* code, unsigned count, const int* options,
                                           void** values) {
  return driver_call([&](Context& context) {
    pointee(module);
    JitLogs(options, values, count).around([&] { *module = load_library(context.process, code, &context); });
  });
}

WARPSIM_EXPORT CUresult cuModuleLoadData(Handle* module, const void* code) {
  const AsDriver alias;
  return cuModuleLoadDataEx(module, code, 0, nullptr, nullptr);
}

WARPSIM_EXPORT CUresult cuModuleLoad(Handle* module, const char* path) {
  return driver_call(
      [&](Context& context) { pointee(module) = load_library(context.process, read_code(path).c_str(), &context); });
}

WARPSIM_EXPORT CUresult cuModuleGetLoadingMode(int* mode) {
  constexpr int lazy = 2;
  return driver_query([&](Process&) { pointee(mode) = lazy; });
}

// A library's handle serves for its module in any context, and a kernel's for its function.
WARPSIM_EXPORT CUresult cuLibraryGetModule(Handle* module, Handle library) {
  return driver_call([&](Context& context) {
    context.modules.load(*context.objects().get<Library>(library).image);
    pointee(module) = library;
  });
}

WARPSIM_EXPORT CUresult cuKernelGetFunction(Handle* function, Handle kernel) {
  return driver_call([&](Context& context) {
    context.kernel(kernel);
    pointee(function) = kernel;
  });
}

WARPSIM_EXPORT CUresult cuLinkCreate_v2(unsigned count, const int* options, void** values, Handle* link) {
  return driver_query([&](Process& process) { pointee(link) = process.objects.add(Link{{options, values, count}}); });
}

WARPSIM_EXPORT CUresult cuLinkAddData_v2(Handle link, int kind, const char* code, size_t bytes, const char* /*name*/,
                                         unsigned /*count*/, const int* /*options*/, void** /*values*/) {
  return driver_query([&](Process& process) {
    add_to_link(process, link, kind, {elements(code, bytes).data(), bytes});
  });
}

WARPSIM_EXPORT CUresult cuLinkAddFile_v2(Handle link, int kind, const char* path, unsigned /*count*/,
                                         const int* /*options*/, void** /*values*/) {
  return driver_query([&](Process& process) { add_to_link(process, link, kind, read_code(path)); });
}

WARPSIM_EXPORT CUresult cuLinkComplete(Handle handle, void** code, size_t* bytes) {
  return driver_query([&](Process& process) {
    Link& link = process.objects.get<Link>(handle);
    link.logs.around([&] {
      std::string& whole = link.linker.complete(process);
      pointee(code) = whole.data();
      give_if_wanted(bytes, whole.size() + 1);
    });
  });
}

WARPSIM_EXPORT CUresult cuLinkDestroy(Handle link) {
  return driver_query([&](Process& process) { process.objects.remove<Link>(link); });
}

WARPSIM_EXPORT CUresult cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                       cudaStream_t stream, void** arguments, void** extra) {
  const LaunchConfig config{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream};
  return launch(function, &config, arguments, extra, false);
}

WARPSIM_EXPORT CUresult cuLaunchCooperativeKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                                  unsigned block_x, unsigned block_y, unsigned block_z,
                                                  unsigned shared_bytes, cudaStream_t stream, void** arguments) {
  const LaunchConfig config{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream};
  return launch(function, &config, arguments, nullptr, true);
}

WARPSIM_EXPORT CUresult cuLaunchKernelEx(const void* config, void* function, void** arguments, void** extra) {
  return launch(function, static_cast<const LaunchConfig*>(config), arguments, extra, false);
}

WARPSIM_EXPORT CUresult cuFuncGetAttribute(int* value, int attribute, const void* function) {
  const AsDriver alias;
  cudaFuncAttributes all{};
  if (const cudaError_t error = cudaFuncGetAttributes(&all, function)) return error;
  // The rest describe clusters.
  const std::array<int, 16> values{all.maxThreadsPerBlock,
                                   static_cast<int>(all.sharedSizeBytes),
                                   static_cast<int>(all.constSizeBytes),
                                   static_cast<int>(all.localSizeBytes),
                                   all.numRegs,
                                   all.ptxVersion,
                                   all.binaryVersion,
                                   all.cacheModeCA,
                                   all.maxDynamicSharedSizeBytes,
                                   all.preferredShmemCarveout};
  return driver_query([&](Process&) {
    require(static_cast<unsigned>(attribute) < values.size(), "there is no such attribute");
    pointee(value) = values[attribute];
  });
}

WARPSIM_EXPORT CUresult cuKernelGetAttribute(int* value, int attribute, const void* kernel, CUdevice /*device*/) {
  const AsDriver alias;
  return cuFuncGetAttribute(value, attribute, kernel);
}

WARPSIM_EXPORT CUresult cuKernelSetAttribute(cudaFuncAttribute attribute, int value, cudaKernel_t kernel,
                                             CUdevice device) {
  const AsDriver alias;
  return cudaKernelSetAttributeForDevice(kernel, attribute, value, device);
}

WARPSIM_EXPORT CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, const void* function,
                                                         size_t (*shared_bytes_for)(int), size_t shared_bytes,
                                                         int largest) {
  return driver_call([&](Context& context) {
    Kernel& kernel = context.kernel(function);
    const int allowed = static_cast<int>(largest_block_of(context, kernel));
    pointee(grid) = pointee(block) = 0;
    for (int threads = largest <= 0 ? allowed : std::min(largest, allowed), most = 0; threads > 0;
         threads = (threads - 1) / 32 * 32) {
      const auto blocks = static_cast<int>(occupancy_of(
          context, kernel, threads, shared_bytes_for != nullptr ? shared_bytes_for(threads) : shared_bytes));
      if (blocks * threads <= most) continue;
      most = blocks * threads;
      *grid = blocks * static_cast<int>(context.process.hardware().multiprocessors);
      *block = threads;
    }
  });
}

WARPSIM_EXPORT CUresult cuOccupancyMaxActiveClusters(int* clusters, const void* function, const void* config) {
  return driver_call([&](Context& context) {
    const auto& [grid, block, shared_bytes, stream, attributes, count] =
        pointee(static_cast<const LaunchConfig*>(config));
    KernelLaunch call{function, cudart::shape_of(grid), cudart::shape_of(block), shared_bytes};
    cudart::set_attributes(call, elements(attributes, count));
    pointee(clusters) = static_cast<int>(resident_clusters_of(context, call));
  });
}

WARPSIM_EXPORT CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, const void* function, const void* /*config*/) {
  return driver_call(
      [&](Context& context) { pointee(blocks) = static_cast<int>(largest_cluster_of(context.kernel(function))); });
}

WARPSIM_TWIN(cuModuleLoadFatBinary, cuModuleLoadData, 2)
WARPSIM_TWIN(cuOccupancyMaxPotentialBlockSizeWithFlags, cuOccupancyMaxPotentialBlockSize, 6)
WARPSIM_PER_THREAD(cuLaunchKernel, _ptsz, 11)
WARPSIM_PER_THREAD(cuLaunchCooperativeKernel, _ptsz, 10)
WARPSIM_PER_THREAD(cuLaunchKernelEx, _ptsz, 4)
