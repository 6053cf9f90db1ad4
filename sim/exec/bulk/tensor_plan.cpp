// A tensor copy moves a box row by row. In shared memory the rows follow each other, perhaps swizzled.
#include <fmt/core.h>

#include "sim/exec/bulk/copy_plan.h"
#include "sim/exec/effects.h"
#include "sim/exec/memory/access.h"

namespace warpsim::sim::bulk {
namespace {

using isa::Space;
using Point = std::array<std::int64_t, TensorMap::most_axes>;

constexpr std::uint32_t tile_alignment = 128;

class TensorPlanner {
 public:
  TensorPlanner(const Step& step, unsigned thread, Block& block)
      : step_(step),
        instruction_(*step.instruction),
        thread_(thread),
        block_(block),
        loads_(instruction_.space() == Space::shared),
        tile_(static_cast<std::uint32_t>(source(loads_ ? AccessForm::bulk_target : AccessForm::bulk_source))) {}

  CopyPlan plan() {
    read_map();
    Point start{};
    for (unsigned axis = 0; axis < map_.axes(); ++axis)
      start[axis] = static_cast<std::int32_t>(source(first_coordinate + axis));
    check_start(start);
    (loads_ ? plan_.target : plan_.source) = locate_tile(tile_, tile_alignment).region;
    plan_.type = map_.type();
    plan_.flushes = map_.element == TensorMap::Element::f32_ftz || map_.element == TensorMap::Element::tf32_ftz;
    plan_.fills_with_nan = map_.fills_with_nan != 0;
    if (map_.is_im2col != 0) {
      add_pixels(start);
    } else {
      add_box(start, map_.last_axis);
    }
    return std::move(plan_);
  }

 private:
  std::uint64_t source(unsigned position) const { return block_.source(step_, position, thread_); }
  [[noreturn]] void reject(std::string reason) const {
    effects::reject_operand(step_, thread_, block_, std::move(reason));
  }

  void read_map() {
    const Address at = source(loads_ ? AccessForm::bulk_source : AccessForm::bulk_target);
    const auto [region, offset] =
        locate_range(step_, thread_, block_, {Space::generic, at, sizeof map_, TensorMap::alignment, Action::reads});
    if (region->space == Space::shared || region->space == Space::local)
      reject("a tensor map must lie in global or constant memory, or be a `__grid_constant__` parameter");
    std::memcpy(&map_, region->bytes + offset, sizeof map_);
    if (const std::optional<std::string> fault = map_.fault()) reject("the tensor map is malformed: " + *fault);
    if (map_.interleave != 0) {
      throw isa::InputError("a tensor map with an interleaved layout is not supported", {},
                            block_.program.module->position(instruction_.line));
    }
    if (map_.axes() != instruction_.mnemonic->geometry.axes)
      reject(fmt::format("the tensor map has {} dimensions", map_.axes()));
    if ((map_.is_im2col != 0) != (instruction_.has(Modifier::im2col) || instruction_.has(Modifier::im2col_no_offs)))
      reject(map_.is_im2col != 0 ? "the tensor map is for im2col" : "the tensor map is not for im2col");
    element_bytes_ = isa::bytes_of(map_.type());
  }

  void check_start(const Point& start) const {
    if (start[0] * element_bytes_ % unit_bytes != 0)
      reject(fmt::format("the box starts at byte {} of its rows, which is not a multiple of 16",
                         start[0] * element_bytes_));
    if (!loads_ && map_.is_im2col == 0 && std::ranges::min(start) < 0)
      reject("the box of a store starts at a negative coordinate");
  }

  Located locate_tile(Address at, std::uint32_t alignment) const {
    return locate_range(step_, thread_, block_,
                        {Space::shared, at, unit_bytes, alignment, loads_ ? Action::writes : Action::reads});
  }

  void add_box(Point at, unsigned axis) {
    if (axis == 0) return add_row(at);
    for (const std::int64_t end = at[axis] + map_.box[axis]; at[axis] < end; at[axis] += map_.steps[axis])
      add_box(at, axis - 1);
  }

  /// im2col walks the pixels at which a filter can stand, image after image, and takes the one at an offset from each.
  void add_pixels(Point at) {
    const unsigned batch = map_.last_axis;
    const auto end_of = [&](unsigned axis) { return map_.size(axis) + map_.upper_corner[axis - 1]; };
    Point offsets{};
    for (unsigned axis = 1; axis < batch; ++axis) {
      if (at[axis] < map_.lower_corner[axis - 1] || at[axis] >= end_of(axis))
        reject("the first pixel lies outside the pixel box");
      if (loads_) offsets[axis] = static_cast<std::uint16_t>(source(first_coordinate + map_.axes() + axis - 1));
    }
    for (unsigned pixel = 0; pixel < map_.box[1]; ++pixel) {
      Point taken;
      std::ranges::transform(at, offsets, taken.begin(), std::plus());
      add_row(taken);
      unsigned axis = 1;
      for (; axis < batch && (at[axis] += map_.steps[axis]) >= end_of(axis); ++axis)
        at[axis] = map_.lower_corner[axis - 1];
      if (axis == batch) at[batch] += map_.steps[batch];
    }
  }

  void add_row(const Point& at) {
    const std::int64_t row_bytes = std::int64_t{map_.box[0]} * element_bytes_, first = at[0] * element_bytes_;
    // The bytes of the row that lie in the tensor.
    const std::int64_t begin = std::max<std::int64_t>(-first, 0);
    std::int64_t end = std::min(map_.size(0) * element_bytes_ - first, row_bytes);
    Address address = map_.address + first;
    for (unsigned axis = 1; axis < map_.axes(); ++axis) {
      if (at[axis] < 0 || at[axis] >= map_.size(axis)) end = 0;
      address += at[axis] * map_.pitches[axis - 1];
    }
    const std::uint64_t in_tensor = begin < end ? locate_row(address + begin, end - begin) - begin : 0;
    // An H100 stores the whole of a row's last unit, also where the tensor ends inside it.
    if (!loads_ && begin < end)
      end = std::min<std::uint64_t>(round_up(end, unit_bytes), plan_.target->size - in_tensor);

    for (std::int64_t byte = 0; byte < row_bytes; byte += unit_bytes) {
      const std::uint64_t in_tile = locate_unit(next_row_ + byte);
      const auto inside =
          static_cast<std::uint32_t>(byte < begin ? 0 : std::clamp<std::int64_t>(end - byte, 0, unit_bytes));
      if (inside != 0)
        add(loads_ ? Piece{in_tile, inside, in_tensor + byte} : Piece{in_tensor + byte, inside, in_tile});
      if (loads_ && inside != unit_bytes) add({in_tile + inside, unit_bytes - inside});
    }
    plan_.bytes += row_bytes;
    next_row_ += std::max<std::int64_t>(row_bytes, map_.swizzle_bytes());
  }

  std::uint64_t locate_row(Address at, std::uint32_t bytes) {
    const auto [region, offset] =
        locate_range(step_, thread_, block_, {Space::global, at, bytes, 1, loads_ ? Action::reads : Action::writes});
    const Region*& tensor = loads_ ? plan_.source : plan_.target;
    if (tensor != nullptr && tensor != region) reject("the box reaches from one allocation into another");
    tensor = region;
    return offset;
  }

  /// From a distance to the tile's start, to an offset in its variable. The swizzle acts on the address itself.
  std::uint64_t locate_unit(Address distance) const {
    const Region& variable = *(loads_ ? plan_.target : plan_.source);
    const Address plain = tile_ + distance, at = plain ^ (plain >> 7 & ((1U << map_.swizzle) - 1)) << 4;
    const std::uint64_t offset = at - static_cast<std::uint32_t>(variable.base);
    if (variable.holds(offset, unit_bytes)) return offset;
    locate_tile(at, 1);
    reject("the tile reaches from one shared variable into another");
  }

  void add(const Piece& piece) {
    if (!plan_.pieces.empty()) {
      Piece& last = plan_.pieces.back();
      const bool source_follows = piece.from == (last.from == Piece::filled ? Piece::filled : last.from + last.bytes);
      if (source_follows && piece.offset == last.offset + last.bytes) {
        last.bytes += piece.bytes;
        return;
      }
    }
    plan_.pieces.push_back(piece);
  }

  const Step& step_;
  const isa::Instruction& instruction_;
  unsigned thread_;
  Block& block_;
  bool loads_;
  Address tile_, next_row_ = 0;
  TensorMap map_;
  std::int64_t element_bytes_ = 0;
  CopyPlan plan_;
};

}  // namespace

CopyPlan plan_tensor_copy(const Step& step, unsigned thread, Block& block) {
  return TensorPlanner(step, thread, block).plan();
}

}  // namespace warpsim::sim::bulk
