// surf2Dread, surf2Dwrite and their kin. A surface moves bytes, so only the size of the type matters.
#pragma once

#include "texture_types.h"

// clang-format off
#define WARPSIM_LIST(...) __VA_ARGS__

// One instruction, chosen by the size of T and the boundary mode. Operands 0 to 3 are its data.
#define WARPSIM_BY_MODE(access, opcode, data)                               \
  if (mode == cudaBoundaryModeZero) access(opcode ".zero", data);           \
  else if (mode == cudaBoundaryModeClamp) access(opcode ".clamp", data);    \
  else access(opcode ".trap", data)
#define WARPSIM_BY_SIZE(access, opcode)                                                                      \
  static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "a surface has no such elements");    \
  if (sizeof(T) == 1) { WARPSIM_BY_MODE(access, opcode ".b8", "{%0}"); }                                     \
  if (sizeof(T) == 2) { WARPSIM_BY_MODE(access, opcode ".b16", "{%0}"); }                                    \
  if (sizeof(T) == 4) { WARPSIM_BY_MODE(access, opcode ".b32", "{%0}"); }                                    \
  if (sizeof(T) == 8) { WARPSIM_BY_MODE(access, opcode ".v2.b32", "{%0, %1}"); }                             \
  if (sizeof(T) == 16) { WARPSIM_BY_MODE(access, opcode ".v4.b32", "{%0, %1, %2, %3}"); }
#define WARPSIM_LOAD(opcode, data)                                            \
  asm volatile(opcode " " data ", [%4, {%5, %6, %7, %7}];"                    \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) \
               : "l"(surface), "r"(at.x), "r"(at.y), "r"(at.z) : "memory")
#define WARPSIM_STORE(opcode, data)                                                                          \
  asm volatile(opcode " [%4, {%5, %6, %7, %7}], " data ";" :                                                 \
               : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "l"(surface), "r"(at.x), "r"(at.y), \
                 "r"(at.z) : "memory")

#define WARPSIM_SURFACE(name, geometry, parameters, names, ...)                                        \
  template <class T>                                                                                 \
  WARPSIM_DEVICE void name##read(T* element, cudaSurfaceObject_t surface, WARPSIM_LIST parameters,   \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {              \
    const int3 at{__VA_ARGS__};                                                                      \
    unsigned words[4];                                                                               \
    WARPSIM_BY_SIZE(WARPSIM_LOAD, "suld.b." geometry)                                                \
    __builtin_memcpy(element, words, sizeof(T));                                                     \
  }                                                                                                  \
  template <class T>                                                                                 \
  WARPSIM_DEVICE T name##read(cudaSurfaceObject_t surface, WARPSIM_LIST parameters,                  \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                 \
    T element;                                                                                       \
    name##read(&element, surface, WARPSIM_LIST names, mode);                                         \
    return element;                                                                                  \
  }                                                                                                  \
  template <class T>                                                                                 \
  WARPSIM_DEVICE void name##write(T element, cudaSurfaceObject_t surface, WARPSIM_LIST parameters,   \
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {             \
    const int3 at{__VA_ARGS__};                                                                      \
    unsigned words[4] = {};                                                                          \
    __builtin_memcpy(words, &element, sizeof(T));                                                    \
    WARPSIM_BY_SIZE(WARPSIM_STORE, "sust.b." geometry)                                               \
  }

WARPSIM_SURFACE(surf1D, "1d", (int x), (x), x, 0, 0)
WARPSIM_SURFACE(surf2D, "2d", (int x, int y), (x, y), x, y, 0)
WARPSIM_SURFACE(surf3D, "3d", (int x, int y, int z), (x, y, z), x, y, z)
WARPSIM_SURFACE(surf1DLayered, "a1d", (int x, int layer), (x, layer), layer, x, 0)
WARPSIM_SURFACE(surf2DLayered, "a2d", (int x, int y, int layer), (x, y, layer), layer, x, y)
WARPSIM_SURFACE(surfCubemap, "a2d", (int x, int y, int face), (x, y, face), face, x, y)
WARPSIM_SURFACE(surfCubemapLayered, "a2d", (int x, int y, int face), (x, y, face), face, x, y)
// clang-format on

#undef WARPSIM_LIST
#undef WARPSIM_BY_MODE
#undef WARPSIM_BY_SIZE
#undef WARPSIM_LOAD
#undef WARPSIM_STORE
#undef WARPSIM_SURFACE
