// The atomic functions, at the scope of the device, the block (_block) and the system (_system).
#pragma once

#include "qualifiers.h"

// `reg` is the asm constraint that holds a T.
#define WARPSIM_ATOMIC(name, opcode, T, reg)                                                           \
  static WARPSIM_DEVICE T name(T* address, T value) {                                                  \
    T old;                                                                                             \
    asm volatile("atom" opcode " %0, [%1], %2;" : "=" reg(old) : "l"(address), reg(value) : "memory"); \
    return old;                                                                                        \
  }
#define WARPSIM_ATOMIC_CAS(name, opcode, T, reg)                  \
  static WARPSIM_DEVICE T name(T* address, T expected, T value) { \
    T old;                                                        \
    asm volatile("atom" opcode " %0, [%1], %2, %3;"               \
                 : "=" reg(old)                                   \
                 : "l"(address), reg(expected), reg(value)        \
                 : "memory");                                     \
    return old;                                                   \
  }
#define WARPSIM_ATOMIC_BITS(name, opcode)             \
  WARPSIM_ATOMIC(name, opcode ".b32", int, "r")       \
  WARPSIM_ATOMIC(name, opcode ".b32", unsigned, "r")  \
  WARPSIM_ATOMIC(name, opcode ".b64", long long, "l") \
  WARPSIM_ATOMIC(name, opcode ".b64", unsigned long long, "l")
#define WARPSIM_ATOMIC_ORDERED(name, opcode)          \
  WARPSIM_ATOMIC(name, opcode ".s32", int, "r")       \
  WARPSIM_ATOMIC(name, opcode ".u32", unsigned, "r")  \
  WARPSIM_ATOMIC(name, opcode ".s64", long long, "l") \
  WARPSIM_ATOMIC(name, opcode ".u64", unsigned long long, "l")

// clang-format off
#define WARPSIM_ATOMICS(suffix, scope)                                                \
  WARPSIM_ATOMIC(atomicAdd##suffix, scope ".add.s32", int, "r")                       \
  WARPSIM_ATOMIC(atomicAdd##suffix, scope ".add.u32", unsigned, "r")                  \
  WARPSIM_ATOMIC(atomicAdd##suffix, scope ".add.u64", unsigned long long, "l")        \
  WARPSIM_ATOMIC(atomicAdd##suffix, scope ".add.f32", float, "f")                     \
  WARPSIM_ATOMIC(atomicAdd##suffix, scope ".add.f64", double, "d")                    \
  WARPSIM_ATOMIC(atomicInc##suffix, scope ".inc.u32", unsigned, "r")                  \
  WARPSIM_ATOMIC(atomicDec##suffix, scope ".dec.u32", unsigned, "r")                  \
  WARPSIM_ATOMIC(atomicExch##suffix, scope ".exch.b32", float, "f")                   \
  WARPSIM_ATOMIC_BITS(atomicExch##suffix, scope ".exch")                              \
  WARPSIM_ATOMIC_BITS(atomicAnd##suffix, scope ".and")                                \
  WARPSIM_ATOMIC_BITS(atomicOr##suffix, scope ".or")                                  \
  WARPSIM_ATOMIC_BITS(atomicXor##suffix, scope ".xor")                                \
  WARPSIM_ATOMIC_ORDERED(atomicMin##suffix, scope ".min")                             \
  WARPSIM_ATOMIC_ORDERED(atomicMax##suffix, scope ".max")                             \
  WARPSIM_ATOMIC_CAS(atomicCAS##suffix, scope ".cas.b16", unsigned short, "h")        \
  WARPSIM_ATOMIC_CAS(atomicCAS##suffix, scope ".cas.b32", int, "r")                   \
  WARPSIM_ATOMIC_CAS(atomicCAS##suffix, scope ".cas.b32", unsigned, "r")              \
  WARPSIM_ATOMIC_CAS(atomicCAS##suffix, scope ".cas.b64", unsigned long long, "l")    \
  static WARPSIM_DEVICE int atomicSub##suffix(int* address, int value) {              \
    return atomicAdd##suffix(address, int(0u - value));                               \
  }                                                                                   \
  static WARPSIM_DEVICE unsigned atomicSub##suffix(unsigned* address, unsigned value) { \
    return atomicAdd##suffix(address, 0u - value);                                    \
  }
// clang-format on
WARPSIM_ATOMICS(, "")
WARPSIM_ATOMICS(_block, ".cta")
WARPSIM_ATOMICS(_system, ".sys")

#undef WARPSIM_ATOMICS
#undef WARPSIM_ATOMIC_ORDERED
#undef WARPSIM_ATOMIC_BITS
#undef WARPSIM_ATOMIC_CAS
#undef WARPSIM_ATOMIC
