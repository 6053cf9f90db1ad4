// wmma.load and wmma.store: each lane accesses the elements of its own fragment.
#include "sim/block/block.h"
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/matrix/fragment.h"
#include "sim/exec/matrix/transfer.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using isa::Type;

/// The address of an element, given its major index (the one that the stride multiplies) and its minor one. The mode
/// is the size of an element in bits.
u64 element_address(u64 base, u32 stride, u32 major, u32 minor, Mode bits) {
  return base + (u64{major} * stride + minor) * bits.bits / 8;
}

/// One index of a lane's offset: what its line and its place in that line each contribute.
u32 lane_index(u32 lane, u32 per_line, u32 per_run) { return lane / 4 * per_line + lane % 4 * per_run; }

u32 append_element(u32 word, u32 element, Mode position) { return word | element << position.bits; }
u32 upper_element(u32 word) { return word >> 16; }

/// What check_alignment needs of the instruction. It travels as the mode.
struct Layout {
  isa::Space space;
  u8 element_bits;
  u16 alignment;  ///< In bytes.
};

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

Role role_of(const isa::Instruction& instruction) {
  return instruction.has("a") ? Role::a : instruction.has("b") ? Role::b : Role::accumulator;
}

/// The accesses that make up one wmma.load or wmma.store. Each covers a whole register, if its elements are adjacent in
/// memory, and else one element.
class FragmentAccesses {
 public:
  FragmentAccesses(StepBuilder& builder, const isa::Operand& address)
      : builder_(builder),
        instruction_(builder.instruction()),
        fragment_(shape_of(instruction_), role_of(instruction_), instruction_.type(), true),
        by_row_(instruction_.has("row")) {
    const bool adjacent = by_row_ == fragment_.lines_are_rows;
    if (!adjacent && fragment_.element_bits < 8)
      builder.refuse("elements of this type need a row-major A and a column-major B");
    per_register_ = adjacent ? 1 : fragment_.elements_per_register();
    locate(builder.pointer(address, instruction_.space()));
  }

  Value load(unsigned reg) {
    Value word = no_value;
    for (unsigned piece = 0; piece < per_register_; ++piece) {
      const Value loaded = builder_.temporary(width_of(piece_type()));
      builder_.load(instruction_.space(), pointers_[reg * per_register_ + piece], piece_type(), {loaded}).is_main =
          true;
      word = piece == 0 ? loaded
                        : builder_.compute(vectorised<append_element>(piece * fragment_.element_bits), Width::word,
                                           {word, loaded}, Flow::move, 2);
    }
    return word;
  }

  void store(unsigned reg, Value word) {
    for (unsigned piece = 0; piece < per_register_; ++piece) {
      if (piece != 0) word = builder_.compute(vectorised<upper_element>(), Width::word, {word}, Flow::move, 1);
      builder_.store(instruction_.space(), pointers_[reg * per_register_ + piece], piece_type(), {word}).is_main = true;
    }
  }

  unsigned registers() const { return fragment_.distinct_registers(); }

 private:
  unsigned major(Cell cell) const { return by_row_ ? cell.row : cell.column; }
  unsigned minor(Cell cell) const { return by_row_ ? cell.column : cell.row; }

  Type piece_type() const {
    if (per_register_ > 1) return per_register_ == 2 ? Type::b16 : Type::b8;
    return fragment_.element_bits == 64 ? Type::b64 : Type::b32;
  }

  /// The elements in one row or column, whichever lies together in memory.
  unsigned line_length() const {
    const auto [m, n, k] = shape_of(instruction_);
    const Role role = role_of(instruction_);
    return minor({role == Role::b ? k : m, role == Role::a ? k : n});
  }

  /// A GPU moves up to 16 bytes of a line at once. CUDA's manual asks for pointers at multiples of 32 bytes, but
  /// NVIDIA's own 8-bit samples step by 16.
  void require_alignment(Pointer matrix, Value stride) {
    const auto alignment = static_cast<u16>(std::min(16U, line_length() * fragment_.element_bits / 8));
    const Layout layout{instruction_.space(), static_cast<u8>(fragment_.element_bits), alignment};
    Value start = builder_.converted(matrix.base, Width::double_word);
    if (matrix.offset != 0) start = builder_.sum(start, builder_.constant(matrix.offset, Width::double_word));
    builder_.add(Step::Kind::effect, {check_alignment, std::bit_cast<u32>(layout)}, {}, {start, stride});
  }

  void locate(Pointer matrix) {
    const Value elements_apart =
        instruction_.operands.size() > 2 ? builder_.read(instruction_.operands[2]) : builder_.constant(line_length());
    require_alignment(matrix, elements_apart);
    const Value lane = builder_.special(isa::SpecialRegister::laneid);
    const auto address = [&](Value base, Value major_index, Value minor_index) {
      return builder_.compute(vectorised<element_address>(fragment_.element_bits), Width::double_word,
                              {base, elements_apart, major_index, minor_index});
    };
    const auto of_lane = [&](unsigned per_line, unsigned per_run) {
      return builder_.compute(vectorised<lane_index>(), Width::word,
                              {lane, builder_.constant(per_line), builder_.constant(per_run)});
    };
    const Cell line = fragment_.lane_offset(4), run = fragment_.lane_offset(1);
    const Value first = address(builder_.converted(matrix.base, Width::double_word), of_lane(major(line), major(run)),
                                of_lane(minor(line), minor(run)));

    std::map<unsigned, Value> by_major{{0, first}};
    for (unsigned element = 0; element < fragment_.elements;
         element += fragment_.elements_per_register() / per_register_) {
      const Cell cell = fragment_.first_cell(element);
      const auto [start, is_new] = by_major.try_emplace(major(cell));
      if (is_new) start->second = address(first, builder_.constant(major(cell)), builder_.constant(0));
      pointers_.push_back({start->second, matrix.offset + minor(cell) * fragment_.element_bits / 8});
    }
  }

  StepBuilder& builder_;
  const isa::Instruction& instruction_;
  Fragment fragment_;
  bool by_row_;
  unsigned per_register_;
  std::vector<Pointer> pointers_;
};

}  // namespace

void lower_wmma_load(StepBuilder& builder) {
  FragmentAccesses accesses(builder, builder.instruction().operands[1]);
  const Values results = builder.write_all(builder.instruction().operands[0]);
  for (unsigned reg = 0; reg < accesses.registers(); ++reg) {
    const Value word = accesses.load(reg);
    for (unsigned copy = reg; copy < results.size(); copy += accesses.registers()) builder.assign(results[copy], word);
  }
}

void lower_wmma_store(StepBuilder& builder) {
  FragmentAccesses accesses(builder, builder.instruction().operands[0]);
  const Values words = builder.read_all(builder.instruction().operands[1]);
  for (unsigned reg = 0; reg < accesses.registers(); ++reg) accesses.store(reg, words[reg]);
}

}  // namespace warpsim::sim::matrix
