// tex2D and its kin. An instruction's type of result changes none of its bits, so one spelling serves every texel.
#pragma once

#include "channel_descriptor.h"

namespace __warpsim {

template <class Channel>
WARPSIM_DEVICE Channel channel_from(unsigned word) {
  return static_cast<Channel>(word);
}
template <>
WARPSIM_DEVICE float channel_from<float>(unsigned word) {
  return __builtin_bit_cast(float, word);
}

template <class T>
WARPSIM_DEVICE T texel_from(const unsigned (&words)[4]) {
  using Channel = typename Texel<T>::Channel;
  static_assert(std::is_arithmetic<Channel>::value && sizeof(Channel) <= 4, "a texture has no texels of this type");
  Channel channels[Texel<T>::channels];
#pragma unroll
  for (int index = 0; index < Texel<T>::channels; ++index) channels[index] = channel_from<Channel>(words[index]);
  return __builtin_bit_cast(T, channels);
}

}  // namespace __warpsim

// clang-format off
#define WARPSIM_LIST(...) __VA_ARGS__
#define WARPSIM_FETCH_WORDS(opcode, operands, ...)                                  \
  asm volatile(opcode " {%0, %1, %2, %3}, [%4, " operands ";"                       \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])     \
               : "l"(texture), __VA_ARGS__)

// Each function gives its texel as a result, or through a pointer.
#define WARPSIM_FETCH(name, parameters, opcode, operands, ...)                                  \
  template <class T>                                                                            \
  WARPSIM_DEVICE T name(cudaTextureObject_t texture, WARPSIM_LIST parameters) {                 \
    unsigned words[4];                                                                          \
    WARPSIM_FETCH_WORDS(opcode, operands, __VA_ARGS__);                                         \
    return __warpsim::texel_from<T>(words);                                                     \
  }                                                                                             \
  template <class T>                                                                            \
  WARPSIM_DEVICE void name(T* texel, cudaTextureObject_t texture, WARPSIM_LIST parameters) {    \
    unsigned words[4];                                                                          \
    WARPSIM_FETCH_WORDS(opcode, operands, __VA_ARGS__);                                         \
    *texel = __warpsim::texel_from<T>(words);                                                   \
  }

// The plain form, and those with a level and with gradients. Operands 5 to 8 are the coordinates.
#define WARPSIM_FETCHES(name, geometry, parameters, coordinates, Gradient, gradients)                                  \
  WARPSIM_FETCH(name, parameters, "tex." geometry ".v4.u32.f32", "{%5, %6, %7, %8}]", WARPSIM_LIST coordinates)        \
  WARPSIM_FETCH(name##Lod, (WARPSIM_LIST parameters, float level), "tex.level." geometry ".v4.u32.f32",                \
                "{%5, %6, %7, %8}], %9", WARPSIM_LIST coordinates, "f"(level))                                         \
  WARPSIM_FETCH(name##Grad, (WARPSIM_LIST parameters, Gradient dx, Gradient dy), "tex.grad." geometry ".v4.u32.f32",   \
                "{%5, %6, %7, %8}], {%9, %10, %11, %11}, {%12, %13, %14, %14}", WARPSIM_LIST coordinates,              \
                gradients(dx), gradients(dy))
#define WARPSIM_X(d) "f"(d), "f"(d), "f"(d)
#define WARPSIM_XY(d) "f"(d.x), "f"(d.y), "f"(d.y)
#define WARPSIM_XYZ(d) "f"(d.x), "f"(d.y), "f"(d.z)

WARPSIM_FETCH(tex1Dfetch, (int x), "tex.1d.v4.u32.s32", "{%5}]", "r"(x))
WARPSIM_FETCHES(tex1D, "1d", (float x), ("f"(x), "f"(x), "f"(x), "f"(x)), float, WARPSIM_X)
WARPSIM_FETCHES(tex2D, "2d", (float x, float y), ("f"(x), "f"(y), "f"(y), "f"(y)), float2, WARPSIM_XY)
WARPSIM_FETCHES(tex3D, "3d", (float x, float y, float z), ("f"(x), "f"(y), "f"(z), "f"(z)), float4, WARPSIM_XYZ)
WARPSIM_FETCHES(tex1DLayered, "a1d", (float x, int layer), ("r"(layer), "f"(x), "f"(x), "f"(x)), float, WARPSIM_X)
WARPSIM_FETCHES(tex2DLayered, "a2d", (float x, float y, int layer), ("r"(layer), "f"(x), "f"(y), "f"(y)), float2, WARPSIM_XY)
WARPSIM_FETCHES(texCubemap, "cube", (float x, float y, float z), ("f"(x), "f"(y), "f"(z), "f"(z)), float4, WARPSIM_XYZ)
WARPSIM_FETCHES(texCubemapLayered, "acube", (float x, float y, float z, int layer), ("r"(layer), "f"(x), "f"(y), "f"(z)),
                float4, WARPSIM_XYZ)
// clang-format on

template <class T>
WARPSIM_DEVICE T tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
  unsigned words[4];
  if (channel == 1) {
    WARPSIM_FETCH_WORDS("tld4.g.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  } else if (channel == 2) {
    WARPSIM_FETCH_WORDS("tld4.b.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  } else if (channel == 3) {
    WARPSIM_FETCH_WORDS("tld4.a.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  } else {
    WARPSIM_FETCH_WORDS("tld4.r.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  }
  return __warpsim::texel_from<T>(words);
}

template <class T>
WARPSIM_DEVICE void tex2Dgather(T* texels, cudaTextureObject_t texture, float x, float y, int channel = 0) {
  *texels = tex2Dgather<T>(texture, x, y, channel);
}

#undef WARPSIM_LIST
#undef WARPSIM_FETCH_WORDS
#undef WARPSIM_FETCH
#undef WARPSIM_FETCHES
#undef WARPSIM_X
#undef WARPSIM_XY
#undef WARPSIM_XYZ
