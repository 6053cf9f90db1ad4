#pragma once

#include "sim/ir/handler.h"

// The handlers of Category::texture.
namespace warpsim::sim::texture {

/// Where a fetch has its sources. A surface access has those before `offsets`.
struct Source {
  static constexpr unsigned object = 0, sampler = 1, layer = 2;
  static constexpr unsigned coordinates = 3, offsets = 6;  ///< Three of each, whatever the geometry.
  static constexpr unsigned detail = 9;                    ///< A level, or two gradients of three components.
};

constexpr unsigned widest_surface_access = 16;

/// For tex and tld4.
Handler fetch_handler();

/// Its results are an address and whether the access is to be made. The mode is the access's size in bytes.
void locate_in_surface(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block);

/// For txq and suq. Its sources are an object and a level.
void query(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block);

}  // namespace warpsim::sim::texture
