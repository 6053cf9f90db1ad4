#include "sim/decode/textures.h"

#include "sim/exec/memory/atomics.h"
#include "sim/exec/moves.h"
#include "sim/exec/texture/handlers.h"

namespace warpsim::sim {
namespace {

/// Reads an element of `vector` for each of the instruction's axes, from `first` on, and pads them to three.
void append_axes(StepBuilder& builder, Values& sources, const isa::Operand& vector, unsigned first = 0) {
  const unsigned axes = builder.instruction().mnemonic->geometry.axes;
  for (unsigned axis = 0; axis < 3; ++axis)
    sources.push_back(axis < axes ? builder.read(vector.parts[first + axis]) : builder.constant(0));
}

/// The sources that fetches and surface accesses have in common, in the order of texture::Source.
Values sources_of_texel(StepBuilder& builder, const isa::Operand& texel) {
  const isa::Operand& coordinates = texel.parts.back();
  const bool is_layered = builder.instruction().mnemonic->geometry.is_layered;
  const Value object = builder.read(texel.parts[0]);
  Values sources{object, texel.parts.size() > 2 ? builder.read(texel.parts[1]) : object,
                 is_layered ? builder.read(coordinates.parts[0]) : builder.constant(0)};
  append_axes(builder, sources, coordinates, is_layered ? 1 : 0);
  return sources;
}

Step& add_surface_step(StepBuilder& builder, const isa::Operand& data, Value address) {
  const isa::Instruction& instruction = builder.instruction();
  const isa::Type type = instruction.type();
  if (instruction.is(Op::sust)) return builder.store(isa::Space::global, {address}, type, builder.read_all(data));
  if (instruction.is(Op::sured)) {
    const AccessForm form{.space = isa::Space::global,
                          .action = Action::updates_atomically,
                          .element_bytes = static_cast<std::uint8_t>(isa::bytes_of(type)),
                          .strength = AccessForm::Strength::atomic,
                          .adds_words = adds_words(instruction)};
    return builder.access(atomic_handler(instruction), form, {address}, {}, {builder.read(data)});
  }
  const Values results = builder.write_all(data);
  for (const Value result : results) builder.assign(result, builder.constant(0, builder.width(result)));
  return builder.load(isa::Space::global, {address}, type, results);
}

}  // namespace

void lower_texture_fetch(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  const std::vector<isa::Operand>& operands = instruction.operands;
  const std::size_t details = instruction.has(Modifier::grad) ? 2 : instruction.has(Modifier::level) ? 1 : 0;
  Values sources = sources_of_texel(builder, operands[1]);
  if (operands.size() > 2 + details) {
    append_axes(builder, sources, operands.back());
  } else {
    sources.insert(sources.end(), 3, builder.constant(0));
  }
  if (instruction.has(Modifier::level)) sources.push_back(builder.read(operands[2]));
  if (instruction.has(Modifier::grad)) {
    append_axes(builder, sources, operands[2]);
    append_axes(builder, sources, operands[3]);
  }

  const bool asks_residency = operands[0].kind == isa::Operand::Kind::pair;
  Step& step = builder.add(Step::Kind::memory, {texture::fetch_handler()},
                           builder.write_all(asks_residency ? operands[0].parts[0] : operands[0]), std::move(sources));
  step.access = {.space = isa::Space::global, .action = Action::reads, .is_read_only = true, .is_texel = true};
  step.is_main = true;
  // No array is sparse, so every texel is resident.
  if (asks_residency) builder.assign(builder.write(operands[0].parts[1]), builder.constant(1, Width::bit));
}

// One step turns the coordinates into an address, and an ordinary access follows in the lanes that have one.
void lower_surface_access(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  const bool loads = instruction.is(Op::suld);
  const isa::Operand &texel = instruction.operands[loads ? 1 : 0], &data = instruction.operands[loads ? 0 : 1];
  const auto bytes =
      static_cast<std::uint32_t>(isa::bytes_of(instruction.type()) * std::max<std::size_t>(data.parts.size(), 1));
  if (bytes > texture::widest_surface_access) builder.refuse("a surface access moves at most 16 bytes");

  const Value address = builder.temporary(Width::double_word);
  Value is_inside = builder.temporary(Width::bit);
  builder.add(Step::Kind::exchange, {texture::locate_in_surface, bytes}, {address, is_inside},
              sources_of_texel(builder, texel));
  if (instruction.guard) {
    is_inside = builder.compute(moves::both_predicates(), Width::bit, {is_inside, builder.read(*instruction.guard)},
                                Flow::both);
  }
  Step& step = add_surface_step(builder, data, address);
  step.guard = is_inside;
  step.guard_flip = 0;
  step.is_main = true;
}

void lower_texture_query(StepBuilder& builder) {
  const std::vector<isa::Operand>& operands = builder.instruction().operands;
  const Value object = builder.converted(builder.pointer(operands[1], isa::Space::global).base, Width::double_word);
  const Value level = operands.size() > 2 ? builder.read(operands[2]) : builder.constant(0);
  builder.add(Step::Kind::exchange, {texture::query}, {builder.write(operands[0])}, {object, level}).is_main = true;
}

}  // namespace warpsim::sim
