// It needs the toolkit's cuda.h.
#include <cuda.h>

#include <cstring>

#include "expect.h"

#define DONE(...) EXPECT((__VA_ARGS__) == CUDA_SUCCESS)
#define PTX ".version 8.0\n.target sm_80\n.address_size 64\n"

char caller[] = PTX R"(.extern .func (.param .b32 result) answer();
.visible .entry store(.param .u64 out) {
  .reg .b32 %r; .reg .b64 %a; .param .b32 result;
  call (result), answer, ();
  ld.param.b32 %r, [result]; ld.param.u64 %a, [out]; st.u32 [%a], %r; ret;
})";
char callee[] = PTX ".visible .func (.param .b32 result) answer() { st.param.b32 [result], 42; ret; }";

CUmodule linked() {
  CUlinkState link;
  CUmodule module;
  void* code;
  size_t bytes;
  DONE(cuLinkCreate(0, nullptr, nullptr, &link));
  DONE(cuLinkAddData(link, CU_JIT_INPUT_PTX, caller, sizeof caller, "caller", 0, nullptr, nullptr));
  EXPECT(cuLinkComplete(link, &code, &bytes) != CUDA_SUCCESS);
  DONE(cuLinkAddData(link, CU_JIT_INPUT_PTX, callee, sizeof callee, "callee", 0, nullptr, nullptr));
  DONE(cuLinkComplete(link, &code, &bytes));
  DONE(cuModuleLoadData(&module, code));
  DONE(cuLinkDestroy(link));
  return module;
}

CUdeviceptr mapped() {
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory;
  CUdeviceptr address;
  size_t bytes;
  DONE(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  EXPECT(cuMemCreate(&memory, bytes + 1, &properties, 0) == CUDA_ERROR_INVALID_VALUE);
  DONE(cuMemCreate(&memory, bytes, &properties, 0));
  DONE(cuMemAddressReserve(&address, bytes, 0, 0, 0));
  DONE(cuMemMap(address, bytes, 0, memory, 0));
  DONE(cuMemSetAccess(address, bytes, &access, 1));
  return address;
}

int main() {
  CUcontext context;
  CUdeviceptr out;
  CUfunction store;
  DONE(cuInit(0));
  EXPECT(cuMemAlloc(&out, 4) == CUDA_ERROR_INVALID_CONTEXT);
  DONE(cuDevicePrimaryCtxRetain(&context, 0));
  DONE(cuCtxPushCurrent(context));
  const CUmodule module = linked();
  EXPECT(cuModuleGetFunction(&store, module, "absent") == CUDA_ERROR_NOT_FOUND);
  DONE(cuModuleGetFunction(&store, module, "store"));

  decltype(&cuLaunchKernel) launch;
  DONE(cuGetProcAddress("cuLaunchKernel", (void**)&launch, 12000, 0, nullptr));
  void* arguments[] = {&out};
  for (int round = 0; round < 2; ++round) {
    if (round == 0) DONE(cuMemAlloc(&out, 4));
    if (round == 1) out = mapped();
    int value = 0;
    DONE(launch(store, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    OK(cudaMemcpy(&value, (void*)out, sizeof value, cudaMemcpyDeviceToHost));
    EXPECT(value == 42);
  }
  DONE(cuModuleUnload(module));
  EXPECT(cuModuleUnload(module) != CUDA_SUCCESS);
  EXPECT(cuModuleGetFunction(&store, module, "store") != CUDA_SUCCESS);
  printf("done\n");
}
