#pragma once

#include <cuda_runtime.h>

int run_both(dim3 block);
int run_other();
