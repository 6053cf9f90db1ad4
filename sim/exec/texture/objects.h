#pragma once

#include "sim/block/block.h"
#include "sim/texture.h"

namespace warpsim::sim::texture {

/// Finds the objects that one step's handles stand for. Neighbouring threads nearly always have the same.
class ObjectReader {
 public:
  ObjectReader(const Step& step, Block& block, TextureObject::Kind kind) : step_(step), block_(block), kind_(kind) {}

  /// Stops the launch unless the handle is that of a live object of the reader's kind.
  const TextureObject& read(Address handle, unsigned thread) {
    if (!object_ || handle != handle_) load(handle, thread);
    return *object_;
  }

 private:
  [[gnu::noinline]] void load(Address handle, unsigned thread);

  const Step& step_;
  Block& block_;
  TextureObject::Kind kind_;
  Address handle_ = 0;
  std::optional<TextureObject> object_;
};

/// The thread at a texture or surface instruction, with what that does to texels.
Site site_of(const Step& step, unsigned thread, const Block& block);

/// Whether the instruction's coordinates mean something in the image. If not, `count` threads get a warning.
[[gnu::noinline]] bool check_geometry(const Step& step, unsigned thread, unsigned count, Block& block,
                                      const Image& image);

}  // namespace warpsim::sim::texture
