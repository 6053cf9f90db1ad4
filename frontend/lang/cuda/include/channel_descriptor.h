// The format of texels of a C++ type.
#pragma once

#include <type_traits>

#include "warpsim/runtime_textures.h"

namespace __warpsim {

/// `T` is a number, or a vector of them such as `float4`.
template <class T, class = void>
struct Texel {
  using Channel = T;
  static constexpr int channels = 1;
};
template <class T>
struct Texel<T, decltype(void(T::x))> {
  using Channel = decltype(T::x);
  static constexpr int channels = sizeof(T) / sizeof(Channel);
};

inline cudaChannelFormatDesc channel_format(int bits, int channels, cudaChannelFormatKind kind) {
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0, kind};
}

}  // namespace __warpsim

template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channel = typename __warpsim::Texel<T>::Channel;
  constexpr int channels = __warpsim::Texel<T>::channels;
  if (!std::is_arithmetic<Channel>::value || sizeof(Channel) > 4 || channels == 3)
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
  return __warpsim::channel_format(8 * sizeof(Channel), channels,
                                   std::is_floating_point<Channel>::value ? cudaChannelFormatKindFloat
                                   : std::is_signed<Channel>::value       ? cudaChannelFormatKindSigned
                                                                          : cudaChannelFormatKindUnsigned);
}

/// For the kinds that say the whole format, as `cudaChannelFormatKindUnsignedNormalized8X4` does.
template <cudaChannelFormatKind Kind>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  constexpr int index = Kind - cudaChannelFormatKindUnsignedNormalized8X1;
  if (index < 0) return {0, 0, 0, 0, cudaChannelFormatKindNone};
  return __warpsim::channel_format(index / 3 % 2 == 0 ? 8 : 16, 1 << (index + 6) % 3, Kind);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
