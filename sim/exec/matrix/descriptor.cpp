// A matrix descriptor says how a factor lies in shared memory. It is made of units of 16 bytes, and eight units that
// lie one swizzle width apart make a core matrix. Two offsets lead from one core matrix to the next.
#include "sim/exec/matrix/descriptor.h"

#include "sim/exec/effects.h"
#include "sim/exec/memory/access.h"

namespace warpsim::sim::matrix {
namespace {

constexpr unsigned unit_bytes = 16, core_rows = 8;

class Descriptor {
 public:
  explicit Descriptor(std::uint64_t bits)
      : start_(field(bits, 0)),
        leading_(field(bits, 16)),
        stride_(field(bits, 32)),
        base_(bits >> 49 & 7),
        log_width_(bits >> 62 == 0 ? 4 : 8 - (bits >> 62)) {}

  /// Memory has a row for each line, or for each k if the factor is transposed.
  std::uint32_t address_of(unsigned row, unsigned byte, bool is_transposed) const {
    const std::uint32_t width = 1U << log_width_;
    const bool swaps = is_transposed && width == unit_bytes;
    const std::uint32_t plain = start_ + row / core_rows * (swaps ? leading_ : stride_) + row % core_rows * width +
                                (byte >> log_width_) * (swaps ? stride_ : leading_) + (byte & (width - 1));
    const std::uint32_t swizzled = plain ^ (((plain >> 7) - base_) & (width / unit_bytes - 1)) << 4;
    return swizzled % (1U << address::descriptor_bits);
  }

 private:
  static std::uint32_t field(std::uint64_t bits, unsigned position) { return (bits >> position & 0x3fff) * unit_bytes; }

  std::uint32_t start_, leading_, stride_, base_, log_width_;
};

}  // namespace

void read_factor(const Step& step, unsigned thread, Block& block, const SharedFactor& factor, std::byte* lines) {
  constexpr unsigned element_bytes = 2, elements_per_unit = unit_bytes / element_bytes, most_units = 1024;
  const Descriptor descriptor(factor.descriptor);
  const unsigned rank = block.program.reaches_peers ? block.rank : 0;
  const Region* variable = nullptr;
  thread_local std::array<Piece, most_units> pieces;
  std::size_t count = 0;
  const auto fetch = [&](unsigned row, unsigned byte, unsigned line, unsigned covered) {
    const Address at = address::with_rank(descriptor.address_of(row, byte, factor.is_transposed), rank);
    if (variable == nullptr || !variable->holds(at - static_cast<std::uint32_t>(variable->base), unit_bytes)) {
      const Located found = locate_range(step, thread, block, {isa::Space::shared, at, unit_bytes, 1, Action::reads});
      if (std::exchange(variable, found.region) != nullptr)
        effects::reject_operand(step, thread, block,
                                "a matrix descriptor reaches from one shared variable into another");
    }
    const std::uint64_t offset = at - static_cast<std::uint32_t>(variable->base);
    pieces[count++] = {offset, unit_bytes, Piece::filled, static_cast<std::uint16_t>(line),
                       static_cast<std::uint16_t>(covered)};
    return variable->bytes + offset;
  };

  for (unsigned line = 0; line < factor.lines && !factor.is_transposed; ++line) {
    for (unsigned byte = 0; byte < factor.line_bytes; byte += unit_bytes)
      std::memcpy(lines + line * factor.line_bytes + byte, fetch(factor.first_line + line, byte, line, 1), unit_bytes);
  }
  for (unsigned line = 0; line < factor.lines && factor.is_transposed; line += elements_per_unit) {
    for (unsigned byte = 0; byte < factor.line_bytes; byte += element_bytes) {
      const std::byte* const unit =
          fetch(byte / element_bytes, (factor.first_line + line) * element_bytes, line, elements_per_unit);
      for (unsigned index = 0; index < elements_per_unit; ++index)
        std::memcpy(lines + (line + index) * factor.line_bytes + byte, unit + index * element_bytes, element_bytes);
    }
  }
  if (variable == nullptr) return;
  block.consult(&Monitor::before_bulk_access,
                BulkAccess{step, thread, *variable, std::span(pieces).first(count), 0, nullptr, factor.is_b});
}

}  // namespace warpsim::sim::matrix
