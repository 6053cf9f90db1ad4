// Device code that a program loads while it runs.
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/library.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption* options, void** values,
                                unsigned count, cudaLibraryOption* /*library_options*/, void** /*library_values*/,
                                unsigned /*library_count*/) {
  return api_query([&](Process& process) {
    pointee(library);
    JitLogs(options, values, count).around([&] { *library = handle_as<cudaLibrary_t>(load_library(process, code)); });
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* options, void** values,
                                    unsigned count, cudaLibraryOption* /*library_options*/, void** /*library_values*/,
                                    unsigned /*library_count*/) {
  return api_query([&](Process& process) {
    pointee(library);
    JitLogs(options, values, count).around([&] {
      *library = handle_as<cudaLibrary_t>(load_library(process, read_code(path).c_str()));
    });
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return api_query([&](Process& process) { unload_library(process, library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return api_query([&](Process& process) {
    pointee(kernel) = handle_as<cudaKernel_t>(process.objects.get<Library>(library).kernel(&pointee(name)));
  });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return api_query([&](Process& process) { pointee(count) = process.objects.get<Library>(library).kernels.size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count, cudaLibrary_t library) {
  return api_query([&](Process& process) {
    const std::span<cudaKernel_t> room = elements(kernels, count);
    auto next = room.begin();
    for (const auto& [name, handle] : process.objects.get<Library>(library).kernels) {
      if (next != room.end()) *next++ = handle_as<cudaKernel_t>(handle);
    }
  });
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  return api_call([&](Context& context) {
    const DeviceVariable variable = context.objects().get<Library>(library).variable(context, &pointee(name));
    give_if_wanted(pointer, pointer_to(variable.address));
    give_if_wanted(bytes, variable.bytes);
  });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device) {
  return api_query([&](Process& process) {
    Context& context = *process.gpu(device).primary;
    set_attribute(context, context.kernel(kernel), attribute, value);
  });
}
