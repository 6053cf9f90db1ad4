// Bulk and tensor copies, asynchronous stores, and changes to tensor maps.
#include <fmt/core.h>

#include <cstddef>

#include "sim/decode/instructions.h"
#include "sim/exec/bulk/copies.h"
#include "sim/exec/memory/atomics.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

/// A field of a TensorMap, which may have an element for each axis.
struct MapField {
  Modifier name;
  std::size_t offset;
  isa::Type type;
  unsigned axes = 0;
};

const MapField& map_field_of(const isa::Instruction& instruction) {
  using isa::Type;
  static constexpr auto fields = std::to_array<MapField>({
      {Modifier::global_address, offsetof(TensorMap, address), Type::b64},
      {Modifier::global_stride, offsetof(TensorMap, pitches), Type::b64, TensorMap::most_axes - 1},
      {Modifier::global_dim, offsetof(TensorMap, sizes), Type::b32, TensorMap::most_axes},
      {Modifier::box_dim, offsetof(TensorMap, box), Type::b32, TensorMap::most_axes},
      {Modifier::element_stride, offsetof(TensorMap, steps), Type::b8, TensorMap::most_axes},
      {Modifier::rank, offsetof(TensorMap, last_axis), Type::b8},
      {Modifier::elemtype, offsetof(TensorMap, element), Type::b8},
      {Modifier::interleave_layout, offsetof(TensorMap, interleave), Type::b8},
      {Modifier::swizzle_mode, offsetof(TensorMap, swizzle), Type::b8},
      {Modifier::fill_mode, offsetof(TensorMap, fills_with_nan), Type::b8},
  });
  return *std::ranges::find_if(fields, [&](const MapField& field) { return instruction.has(field.name); });
}

/// PTX numbers three types otherwise than the driver does.
std::uint64_t element_numbered(std::uint64_t in_ptx) {
  using enum TensorMap::Element;
  constexpr std::array from_8{f32_ftz, f64, bf16};
  return in_ptx - 8 < from_8.size() ? static_cast<std::uint64_t>(from_8[in_ptx - 8]) : in_ptx;
}

}  // namespace

void InstructionLowering::lower_bulk_copy() {
  using isa::Space;
  const isa::Instruction& instruction = builder_.instruction();
  const bool is_tensor = instruction.is(Op::cp_async_bulk_tensor, Op::cp_reduce_tensor);
  const Space to = instruction.space(),
              from = to == Space::shared && instruction.has(Modifier::global) ? Space::global : Space::shared;
  if (instruction.has(Modifier::bulk_group) != (to == Space::global))
    builder_.refuse("a copy to global memory ends in a bulk group, and one to shared memory at an mbarrier");

  auto operand = instruction.operands.begin();
  Values sources(bulk::first_coordinate, builder_.constant(0));
  for (const auto& [position, side] :
       {std::pair(AccessForm::bulk_target, to), std::pair(AccessForm::bulk_source, from)}) {
    const bool is_map = is_tensor && side == Space::global;
    sources[position] = builder_.wide_address(*operand, is_map ? Space::generic : side);
    if (is_map) std::ranges::copy(builder_.read_all(operand->parts.back()), std::back_inserter(sources));
    ++operand;
  }
  if (!is_tensor) sources[bulk::size_source] = builder_.read(*operand++);
  for (const std::string& word : instruction.mnemonic->modifiers) {
    if (word == "cp_mask" || word == "ignore_oob") sources.push_back(builder_.read(*operand++));
    if (word == "ignore_oob") sources.push_back(builder_.read(*operand++));
  }
  if (to == Space::shared) sources[bulk::barrier_source] = builder_.wide_address(*operand++, Space::shared);
  if (instruction.has(Modifier::im2col)) std::ranges::copy(builder_.read_all(*operand++), std::back_inserter(sources));
  if (instruction.has(Modifier::multicast)) sources[bulk::blocks_source] = builder_.read(*operand);

  AccessForm form{
      .space = from, .action = Action::reads, .element_bytes = bulk::unit_bytes, .role = AccessForm::Role::bulk};
  builder_.add(Step::Kind::effect, {bulk::read_source}, {}, sources).access = form;
  const bool reduces = instruction.is(Op::cp_reduce, Op::cp_reduce_tensor);
  form.space = to;
  form.action = reduces ? Action::updates_atomically : Action::writes;
  form.strength = reduces ? AccessForm::Strength::atomic : AccessForm::Strength::plain;
  const Value bytes = builder_.temporary(Width::word);
  builder_.add(Step::Kind::effect, {bulk::write_target}, {bytes}, sources).access = form;
  if (to == Space::global) return;

  Step& signal = add_barrier_step(async::Operation::complete_bytes, {sources[bulk::barrier_source]}, {},
                                  {bytes, sources[bulk::blocks_source]});
  if (!instruction.has(Modifier::multicast)) return;
  signal.kind = Step::Kind::effect;
  signal.handler = async::complete_in_blocks;
}

void InstructionLowering::lower_async_store() {
  const isa::Instruction& instruction = builder_.instruction();
  add_async_store(instruction.type(), builder_.read_all(instruction.operands[1]), instruction.operands[2]);
}

// A request to cancel a cluster may fail at any time. Here it always does, so every block of the grid is started.
void InstructionLowering::lower_launch_control() {
  const isa::Instruction& instruction = builder_.instruction();
  if (instruction.has(Modifier::async))
    return add_async_store(isa::Type::b32, Values(4, builder_.constant(0)), instruction.operands[1]);
  const Value answer = builder_.write(instruction.operands[0]);
  builder_.assign(answer, builder_.constant(0, builder_.width(answer)));
}

void InstructionLowering::add_async_store(isa::Type element, const Values& data, const isa::Operand& mbarrier) {
  const isa::Instruction& instruction = builder_.instruction();
  const Pointer to = builder_.pointer(instruction.operands[0], space());
  const Value barrier = builder_.wide_address(mbarrier, space());
  // It reaches nothing else, and the low half of a generic address is the shared one.
  Step& step = builder_.store(isa::Space::shared, to, element, data);
  step.sources.push_back(barrier);
  step.access.role = AccessForm::Role::async_store;
  if (instruction.is(Op::red_async)) {
    step.handler = atomic_handler(instruction);
    step.access.action = Action::updates_atomically;
    step.access.strength = AccessForm::Strength::atomic;
  }
  const Value bytes = builder_.constant(step.access.bytes());
  add_barrier_step(async::Operation::complete_bytes, {barrier}, {}, {bytes});
}

void InstructionLowering::lower_map_change() {
  const isa::Instruction& instruction = builder_.instruction();
  const MapField& field = map_field_of(instruction);
  const std::uint64_t axis = field.axes != 0 ? instruction.operands[1].value : 0;
  if (axis >= TensorMap::most_axes) builder_.refuse(fmt::format("a tensor map has no dimension {}", axis));
  if (field.axes != 0 && axis >= field.axes) return;  // The stride after the last dimension is never used.
  const isa::Operand& given = instruction.operands.back();
  const Value value =
      field.name == Modifier::elemtype ? builder_.constant(element_numbered(given.value)) : builder_.read(given);
  Pointer at = builder_.pointer(instruction.operands[0], space());
  at.offset += static_cast<std::int64_t>(field.offset + axis * isa::bytes_of(field.type));
  builder_.store(space(), at, field.type, {value}).is_main = true;
}

// Each lane moves one word.
void InstructionLowering::lower_map_copy() {
  const isa::Instruction& instruction = builder_.instruction();
  if (instruction.operands[2].value != sizeof(TensorMap)) builder_.refuse("a tensor map has 128 bytes");
  const auto own_word = [&](const isa::Operand& map, isa::Space space) {
    const Values sources{builder_.wide_address(map, space), builder_.special(isa::SpecialRegister::laneid)};
    return Pointer{builder_.compute(moves::word_of_lane(), Width::double_word, sources)};
  };
  const Pointer to = own_word(instruction.operands[0], isa::Space::global);
  const Pointer from = own_word(instruction.operands[1], isa::Space::shared);
  const Value word = builder_.temporary(Width::word);
  builder_.order_lanes();
  builder_.load(isa::Space::shared, from, isa::Type::b32, {word});
  builder_.store(isa::Space::global, to, isa::Type::b32, {word}).access.struct_piece = true;
  builder_.order_lanes();
}

}  // namespace warpsim::sim
