// The arithmetic around wmma.load and wmma.store, in which each lane accesses the elements of its own fragment.
#include "sim/block/block.h"
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/matrix/transfer.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;

/// The address of an element, given its major index (the one that the stride multiplies) and its minor one. The mode
/// is the size of an element in bits.
u64 element_address(u64 base, u32 stride, u32 major, u32 minor, Mode bits) {
  return base + (u64{major} * stride + minor) * bits.bits / 8;
}

/// One index of a lane's offset: what its line and its place in that line each contribute.
u32 lane_index(u32 lane, u32 per_line, u32 per_run) { return lane / 4 * per_line + lane % 4 * per_run; }

u32 append_element(u32 word, u32 element, Mode position) { return word | element << position.bits; }
u32 upper_element(u32 word) { return word >> 16; }

/// Each row or column of the matrix must start at an aligned address. The sources are the first of them, and the
/// stride.
void check_alignment(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  const auto layout = std::bit_cast<Layout>(operands.mode);
  for (const unsigned chunk : threads.chunks()) {
    const unsigned thread = chunk * chunk_lanes + std::countr_zero(threads.masks[chunk]);
    const u64 start = block.source(step, 0, thread), bits_apart = block.source(step, 1, thread) * layout.element_bits;
    const bool starts_well = (start & (layout.alignment - 1)) == 0;
    if (starts_well && (bits_apart & (8 * layout.alignment - 1)) == 0) continue;
    const Located at = block.memory.locate(layout.space, start);
    if (at.region == nullptr) continue;  // The access itself reports a wild address.
    Finding fault = block.finding(FindingKind::misaligned, starts_well ? Cause::off_stride : Cause::off_alignment,
                                  {block.site(step, thread)});
    fault.sites[0].action = step.instruction->operands[0].written ? Action::reads : Action::writes;
    fault.number = starts_well ? (bits_apart + 7) / 8 : layout.alignment;
    fault.place = place_in(*at.region, at.offset, layout.alignment, (layout.element_bits + 7) / 8);
    block.stop(std::move(fault));
  }
}

}  // namespace

Binding bind_element_address(unsigned element_bits) { return vectorised<element_address>(element_bits); }
Binding bind_lane_index() { return vectorised<lane_index>(); }
Binding bind_append_element(unsigned position) { return vectorised<append_element>(position); }
Binding bind_upper_element() { return vectorised<upper_element>(); }
Binding bind_alignment_check(Layout layout) { return {check_alignment, std::bit_cast<u32>(layout)}; }

}  // namespace warpsim::sim::matrix
