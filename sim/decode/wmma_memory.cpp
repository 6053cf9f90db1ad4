// wmma.load and wmma.store: each lane accesses the elements of its own fragment.

#include <algorithm>
#include <map>
#include "sim/decode/matrix.h"
#include "sim/exec/matrix/fragment.h"
#include "sim/exec/matrix/transfer.h"

namespace warpsim::sim {
namespace {

matrix::Role role_of(const isa::Instruction& instruction) {
  return instruction.has(Modifier::a)   ? matrix::Role::a
         : instruction.has(Modifier::b) ? matrix::Role::b
                                        : matrix::Role::accumulator;
}

/// The accesses that make up one wmma.load or wmma.store. Each covers a whole register, if its elements are adjacent in
/// memory, and else one element.
class FragmentAccesses {
 public:
  FragmentAccesses(StepBuilder& builder, const isa::Operand& address)
      : builder_(builder),
        instruction_(builder.instruction()),
        fragment_(matrix::shape_of(instruction_.mnemonic->matrix), role_of(instruction_), instruction_.type(), true),
        by_row_(instruction_.mnemonic->matrix.first_by_row) {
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
                        : builder_.compute(matrix::bind_append_element(piece * fragment_.element_bits), Width::word,
                                           {word, loaded}, Flow::move, 2);
    }
    return word;
  }

  void store(unsigned reg, Value word) {
    for (unsigned piece = 0; piece < per_register_; ++piece) {
      if (piece != 0) word = builder_.compute(matrix::bind_upper_element(), Width::word, {word}, Flow::move, 1);
      builder_.store(instruction_.space(), pointers_[reg * per_register_ + piece], piece_type(), {word}).is_main = true;
    }
  }

  unsigned registers() const { return fragment_.distinct_registers(); }

 private:
  unsigned major(matrix::Cell cell) const { return by_row_ ? cell.row : cell.column; }
  unsigned minor(matrix::Cell cell) const { return by_row_ ? cell.column : cell.row; }

  isa::Type piece_type() const {
    if (per_register_ > 1) return per_register_ == 2 ? isa::Type::b16 : isa::Type::b8;
    return fragment_.element_bits == 64 ? isa::Type::b64 : isa::Type::b32;
  }

  /// The elements in one row or column, whichever lies together in memory.
  unsigned line_length() const {
    const isa::MatrixForm& shape = instruction_.mnemonic->matrix;
    const matrix::Role role = role_of(instruction_);
    return minor({role == matrix::Role::b ? shape.k : shape.m, role == matrix::Role::a ? shape.k : shape.n});
  }

  /// A GPU moves up to 16 bytes of a line at once. CUDA's manual asks for pointers at multiples of 32 bytes, but
  /// NVIDIA's own 8-bit samples step by 16.
  void require_alignment(Pointer first_element, Value stride) {
    const auto alignment = static_cast<std::uint16_t>(std::min(16U, line_length() * fragment_.element_bits / 8));
    const matrix::Layout layout{instruction_.space(), static_cast<std::uint8_t>(fragment_.element_bits), alignment};
    Value start = builder_.converted(first_element.base, Width::double_word);
    if (first_element.offset != 0)
      start = builder_.sum(start, builder_.constant(first_element.offset, Width::double_word));
    builder_.add(Step::Kind::effect, matrix::bind_alignment_check(layout), {}, {start, stride});
  }

  void locate(Pointer first_element) {
    const Value elements_apart =
        instruction_.operands.size() > 2 ? builder_.read(instruction_.operands[2]) : builder_.constant(line_length());
    require_alignment(first_element, elements_apart);
    const Value lane = builder_.special(isa::SpecialRegister::laneid);
    const auto address = [&](Value base, Value major_index, Value minor_index) {
      return builder_.compute(matrix::bind_element_address(fragment_.element_bits), Width::double_word,
                              {base, elements_apart, major_index, minor_index});
    };
    const auto of_lane = [&](unsigned per_line, unsigned per_run) {
      return builder_.compute(matrix::bind_lane_index(), Width::word,
                              {lane, builder_.constant(per_line), builder_.constant(per_run)});
    };
    const matrix::Cell line = fragment_.lane_offset(4), run = fragment_.lane_offset(1);
    const Value first = address(builder_.converted(first_element.base, Width::double_word),
                                of_lane(major(line), major(run)), of_lane(minor(line), minor(run)));

    std::map<unsigned, Value> by_major{{0, first}};
    for (unsigned element = 0; element < fragment_.elements;
         element += fragment_.elements_per_register() / per_register_) {
      const matrix::Cell cell = fragment_.first_cell(element);
      const auto [start, is_new] = by_major.try_emplace(major(cell));
      if (is_new) start->second = address(first, builder_.constant(major(cell)), builder_.constant(0));
      pointers_.push_back({start->second, first_element.offset + minor(cell) * fragment_.element_bits / 8});
    }
  }

  StepBuilder& builder_;
  const isa::Instruction& instruction_;
  matrix::Fragment fragment_;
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

}  // namespace warpsim::sim
