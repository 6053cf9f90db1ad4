// From a surface's coordinates to an address, by the instruction's boundary mode.
#include "sim/exec/texture/handlers.h"
#include "sim/exec/texture/objects.h"

namespace warpsim::sim::texture {
namespace {

class SurfaceAccess {
 public:
  SurfaceAccess(const Step& step, Block& block, const Image& image, unsigned thread)
      : step_(step), block_(block), image_(image), thread_(thread), bytes_(step.mode) {}

  /// None if the access is to be left out.
  std::optional<Address> locate() const {
    const bool has_slices = step_.instruction->mnemonic->geometry.axes == 3;
    const std::int64_t x = coordinate(0);
    if (x % bytes_ != 0) stop_misaligned(x);
    // A layer's number has no sign, so -1 is clamped to the last.
    const auto layer = static_cast<std::int64_t>(block_.source(step_, Source::layer, thread_));
    const std::uint32_t layers = image_.shape == Image::Shape::volume ? 1 : image_.size[2];
    const auto column = bounded("x", x, std::uint64_t{image_.size[0]} * image_.format.bytes(), bytes_);
    const auto row = bounded("y", coordinate(1), image_.size[1]);
    const auto slice = has_slices ? bounded("z", coordinate(2), image_.size[2]) : bounded("layer", layer, layers);
    if (!column || !row || !slice) return std::nullopt;
    return image_.levels[0].texels + (*slice * image_.size[1] + *row) * image_.levels[0].pitch + *column;
  }

 private:
  std::int64_t coordinate(unsigned axis) const {
    return static_cast<std::int32_t>(block_.source(step_, Source::coordinates + axis, thread_));
  }

  /// Where `length` units from `at` go on an axis of `size` units.
  std::optional<std::uint64_t> bounded(const char* axis, std::int64_t at, std::uint64_t size,
                                       unsigned length = 1) const {
    if (at >= 0 && static_cast<std::uint64_t>(at) + length <= size) return at;
    if (step_.instruction->has(Modifier::trap)) {
      Finding fault = finding(FindingKind::out_of_bounds, Cause::outside_surface);
      fault.place = {.name = axis, .offset = at, .size = size, .access_bytes = bytes_};
      if (const Region* region = texels().region) fault.text = region->name;
      block_.stop(std::move(fault));
    }
    if (!step_.instruction->has(Modifier::clamp) || size < length) return std::nullopt;
    return at < 0 ? 0 : (size / length - 1) * length;
  }

  [[noreturn]] void stop_misaligned(std::int64_t x) const {
    Finding fault = finding(FindingKind::misaligned, Cause::off_alignment);
    fault.number = bytes_;
    if (const auto [region, offset] = texels(); region != nullptr)
      fault.place = place_in(*region, offset + coordinate(1) * image_.levels[0].pitch + x, bytes_, bytes_);
    block_.stop(std::move(fault));
  }

  Located texels() const { return block_.memory.locate(isa::Space::global, image_.levels[0].texels); }
  Finding finding(FindingKind kind, Cause cause) const {
    return block_.finding(kind, cause, {site_of(step_, thread_, block_)});
  }

  const Step& step_;
  Block& block_;
  const Image& image_;
  unsigned thread_, bytes_;
};

}  // namespace

void locate_in_surface(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  ObjectReader surfaces(step, block, TextureObject::Kind::surface);
  threads.for_each([&](unsigned thread) {
    const Image& image = surfaces.read(block.source(step, Source::object, thread), thread).image;
    const std::optional<Address> address = check_geometry(step, thread, 1, block, image)
                                               ? SurfaceAccess(step, block, image, thread).locate()
                                               : std::nullopt;
    block.set_result(step, 0, thread, address.value_or(0));
    block.set_result(step, 1, thread, address ? 1 : 0);
  });
}

}  // namespace warpsim::sim::texture
