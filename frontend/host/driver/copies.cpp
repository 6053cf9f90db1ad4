#include "frontend/host/driver/copies.h"

namespace warpsim::driver {
namespace {

host::Side side_of(const Side3D& side) {
  constexpr int on_host = 1, in_array = 3, unified = 4;
  host::require(side.memory_type >= on_host && side.memory_type <= unified, "there is no such type of memory");
  const host::Position at{side.x, side.y, side.z};
  if (side.memory_type == in_array) return host::side_of_array(side.array, at);
  return {side.memory_type == on_host ? side.on_host : side.on_device, side.pitch, side.rows, at};
}

Side3D with_one_layer(const Side2D& side) {
  return {side.x, side.y, 0, 0, side.memory_type, side.on_host, side.on_device, side.array, nullptr, side.pitch, 0};
}

}  // namespace

host::Copy copy_of(host::Context& context, const Copy2D& copy) {
  return copy_of(context, Copy3D{with_one_layer(copy.from), with_one_layer(copy.to), {copy.width, copy.height}});
}

host::Copy copy_of(host::Context& context, const Copy3D& copy) {
  return host::copy_between(context, side_of(copy.to), side_of(copy.from), copy.extent, host::Direction::any);
}

}  // namespace warpsim::driver
