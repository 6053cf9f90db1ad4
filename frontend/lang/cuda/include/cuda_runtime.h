// All of CUDA that needs no #include. warpsim puts this file in front of every .cu file that clang compiles.
#pragma once

#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "warpsim/runtime_overloads.h"

#ifdef __CUDA__
#include "warpsim/device_library.h"

#include "warpsim/atomics.h"
#include "warpsim/intrinsics.h"
#include "warpsim/managed.h"
#include "warpsim/surface_access.h"
#include "warpsim/texture_fetch.h"
#include "warpsim/warp.h"
#endif
