// Votes, shuffles, matches and reductions across a warp.
#pragma once

#include "qualifiers.h"

// clang-format off
WARPSIM_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
WARPSIM_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
WARPSIM_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
WARPSIM_DEVICE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
WARPSIM_DEVICE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
WARPSIM_DEVICE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }

// The last operand of shfl holds the segment mask in its second byte, and the lane at which to stop in its first.
#define WARPSIM_SHUFFLE(name, mode, last_lane, Lane, T)                                             \
  WARPSIM_DEVICE T name(unsigned mask, T value, Lane lane, int width = warpSize) {                  \
    int words[sizeof(T) / 4];                                                                       \
    __builtin_memcpy(words, &value, sizeof(T));                                                     \
    for (int& word : words) word = __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | last_lane); \
    return __builtin_bit_cast(T, words);                                                            \
  }
#define WARPSIM_WARP_FUNCTIONS(T, Bits, bits)                                                       \
  WARPSIM_SHUFFLE(__shfl_sync, idx, 31, int, T)                                                     \
  WARPSIM_SHUFFLE(__shfl_up_sync, up, 0, unsigned, T)                                               \
  WARPSIM_SHUFFLE(__shfl_down_sync, down, 31, unsigned, T)                                          \
  WARPSIM_SHUFFLE(__shfl_xor_sync, bfly, 31, int, T)                                                \
  WARPSIM_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                                \
    return __nvvm_match_any_sync_i##bits(mask, __builtin_bit_cast(Bits, value));                    \
  }                                                                                                 \
  WARPSIM_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {                \
    return __nvvm_match_all_sync_i##bits##p(mask, __builtin_bit_cast(Bits, value), all_equal);      \
  }
WARPSIM_WARP_FUNCTIONS(int, int, 32)
WARPSIM_WARP_FUNCTIONS(unsigned, int, 32)
WARPSIM_WARP_FUNCTIONS(float, int, 32)
WARPSIM_WARP_FUNCTIONS(long, long long, 64)
WARPSIM_WARP_FUNCTIONS(unsigned long, long long, 64)
WARPSIM_WARP_FUNCTIONS(long long, long long, 64)
WARPSIM_WARP_FUNCTIONS(unsigned long long, long long, 64)
WARPSIM_WARP_FUNCTIONS(double, long long, 64)

#define WARPSIM_REDUCE(name, operation, T) \
  WARPSIM_DEVICE T __reduce_##name##_sync(unsigned mask, T value) { return __nvvm_redux_sync_##operation(value, mask); }
WARPSIM_REDUCE(add, add, int)
WARPSIM_REDUCE(min, min, int)
WARPSIM_REDUCE(max, max, int)
WARPSIM_REDUCE(add, add, unsigned)
WARPSIM_REDUCE(min, umin, unsigned)
WARPSIM_REDUCE(max, umax, unsigned)
WARPSIM_REDUCE(and, and, unsigned)
WARPSIM_REDUCE(or, or, unsigned)
WARPSIM_REDUCE(xor, xor, unsigned)
// clang-format on

#undef WARPSIM_REDUCE
#undef WARPSIM_WARP_FUNCTIONS
#undef WARPSIM_SHUFFLE
