#include "frontend/host/copies.h"

#include "frontend/host/array.h"
#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

bool fits(std::size_t at, std::size_t size, std::size_t room) { return at <= room && size <= room - at; }

Layout layout_of(Context& context, const Side& side, Extent extent) {
  if (side.array != nullptr) {
    require(side.start == nullptr, "a side has both an array and a pointer");
    const Array& array = context.objects().get<Array>(side.array);
    require(fits(side.at.x, extent.width, array.extent.width) && fits(side.at.y, extent.height, array.extent.height) &&
                fits(side.at.z, extent.depth, array.extent.depth),
            "the region does not fit in the array");
    return array.layout.from(side.at);
  }
  const bool has_layers = extent.depth > 1, has_rows = has_layers || extent.height > 1;
  require(!has_rows || extent.width <= side.pitch, "the width is greater than the pitch", Error::invalid_pitch);
  require(!has_layers || extent.height <= side.rows, "the height is greater than that of a layer",
          Error::invalid_pitch);
  require(side.pitch == 0 || fits(side.at.x, extent.width, side.pitch), "the region is wider than the pitch");
  require(side.rows == 0 || fits(side.at.y, extent.height, side.rows), "the region is higher than a layer");
  return Layout{side.start, side.pitch, side.pitch * side.rows}.from(side.at);
}

}  // namespace

Copy copy_between(Context& context, const Side& to, const Side& from, Extent extent, Direction direction) {
  if (extent.is_empty()) return {};
  return {layout_of(context, to, extent), layout_of(context, from, extent), extent, direction};
}

std::vector<Copy> wrapping_copies(Context& context, Side to, Side from, std::size_t bytes, Direction direction) {
  const auto row_bytes = [&](const Side& side) {
    return side.array == nullptr ? ~std::size_t{0} : context.objects().get<Array>(side.array).extent.width;
  };
  std::vector<Copy> copies;
  while (bytes != 0) {
    require(to.at.x < row_bytes(to) && from.at.x < row_bytes(from), "the offset lies outside the array");
    const std::size_t piece = std::min({bytes, row_bytes(to) - to.at.x, row_bytes(from) - from.at.x});
    copies.push_back(copy_between(context, to, from, {piece}, direction));
    for (Side* side : {&to, &from}) {
      if ((side->at.x += piece) == row_bytes(*side)) side->at = {0, side->at.y + 1};
    }
    bytes -= piece;
  }
  return copies;
}

// What the host waits for is from CUDA's page on the synchronisation behaviour of copies.
void transfer(Context& context, const Copy& copy, Queue queue) {
  const Handle stream = queue.value_or(nullptr);
  context.memory().check(copy);
  if (copy.extent.is_empty() || (queue && context.stream(stream).capture)) return submit(context, stream, copy);
  const MemoryKind to = context.memory().kind_of(copy.to.start, 1), from = context.memory().kind_of(copy.from.start, 1);
  const auto is_hosts = [](MemoryKind kind) { return kind != MemoryKind::device && kind != MemoryKind::managed; };
  const bool is_staged = from == MemoryKind::pageable && to == MemoryKind::device;
  if (!queue && is_staged) synchronize(context.stream(stream));
  submit(context, stream, copy);
  const bool waits = queue ? to == MemoryKind::pageable || (is_hosts(to) && is_hosts(from))
                           : !is_staged && (to != MemoryKind::device || from != MemoryKind::device);
  if (waits) synchronize(context.stream(stream));
}

void transfer(Context& context, const Fill& fill, Queue queue) {
  submit(context, queue.value_or(nullptr), fill);
  if (!queue && !fill.extent.is_empty() && context.memory().kind_of(fill.to.start, 1) != MemoryKind::device)
    synchronize(context.stream(nullptr));
}

}  // namespace warpsim::host
