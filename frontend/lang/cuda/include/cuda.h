// Programs include this out of habit. The driver API that it declares in the toolkit is not supported.
#pragma once

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
