// CUDA's keywords. Outside a .cu file they mean nothing, so that host code can share headers with kernels.
#pragma once

#ifdef __CUDA__
#define __CUDACC__ 1
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __grid_constant__
#define CUDART_CB
#define CUDARTAPI

// Code without debug information takes the line of its caller, so findings point at the user's source.
#ifdef __clang__
#define WARPSIM_INLINE __forceinline__ __attribute__((nodebug))
#else
#define WARPSIM_INLINE inline
#endif
#define WARPSIM_DEVICE __device__ WARPSIM_INLINE
#define WARPSIM_ANYWHERE __host__ __device__ WARPSIM_INLINE
