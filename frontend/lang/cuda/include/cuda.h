// Programs include this out of habit. A program that calls the driver API needs the toolkit's header.
#pragma once

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
