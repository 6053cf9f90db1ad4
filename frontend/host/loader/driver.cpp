// libcuda.so.1. A statically linked runtime looks for the driver before it does anything else. Standing in for that
// catches such a program however it was started, and keeps its kernels from running unchecked on a real GPU.
#include "frontend/host/loader/refusals.h"

#pragma GCC visibility push(default)
extern "C" {
int cuGetExportTable() { return __warpsimRefuseDriver(); }
}
#pragma GCC visibility pop
