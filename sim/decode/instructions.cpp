#include "sim/decode/instructions.h"

#include <fmt/core.h>

#include <charconv>
#include <span>

#include "isa/instruction_table.h"
#include "isa/selector.h"
#include "sim/exec/memory/atomics.h"
#include "sim/exec/memory/load_store.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

using isa::Space;
using Kind = isa::Operand::Kind;

/// Another architecture helps only where the code was compiled for a later one.
std::string help_for_refused(const isa::Module& module, const isa::Instruction& instruction) {
  constexpr unsigned supported_architecture = 90;
  if (instruction.is(Op::istypep) || std::ranges::count(module.texture_names, instruction.unsupported) != 0)
    return "texture and surface references left CUDA with version 12; use texture and surface objects";
  if (instruction.is(Op::tex, Op::tld4, Op::txq, Op::suld, Op::sust, Op::sured, Op::suq))
    return fmt::format("`warpsim isa {}` lists the forms that are", instruction.mnemonic->name);
  const std::string_view target = module.target;
  const std::string_view digits = target.substr(std::min(target.find_first_of("0123456789"), target.size()));
  unsigned architecture = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), architecture);
  return fmt::format("`warpsim isa` lists the instructions that are{}",
                     architecture > supported_architecture ? "; compile for sm_90a to avoid later ones" : "");
}

void append_operands(StepBuilder& builder, Values& results, Values& sources) {
  for (const isa::Operand& operand : builder.instruction().operands) {
    const Values values = operand.written ? builder.write_all(operand) : builder.read_all(operand);
    Values& list = operand.written ? results : sources;
    list.insert(list.end(), values.begin(), values.end());
  }
}

}  // namespace

void InstructionLowering::refuse() const {
  const isa::Instruction& instruction = builder_.instruction();
  builder_.refuse(fmt::format("`{}` is not supported", instruction.unsupported),
                  help_for_refused(*builder_.program().module, instruction));
}

// Its handler reads a, b and c whole, and then the selectors.
void InstructionLowering::lower_video() {
  const isa::Instruction& instruction = builder_.instruction();
  const std::vector<isa::Operand>& operands = instruction.operands;
  Values sources{builder_.read(operands[1]), builder_.read(operands[2]),
                 operands.size() > 3 ? builder_.read(operands[3]) : builder_.constant(0)};
  for (const isa::Operand& operand : std::span(operands).first(3))
    sources.push_back(builder_.constant(std::bit_cast<std::uint64_t>(isa::selector_of(operand)), Width::double_word));
  builder_.add(Step::Kind::compute, compute::bind_video(instruction), {builder_.write(operands[0])}, std::move(sources))
      .is_main = true;
}

void InstructionLowering::lower_compute(compute::Family& family) {
  if (contraction_.lower(builder_)) return;
  const isa::Instruction& instruction = builder_.instruction();
  Values results, sources;
  append_operands(builder_, results, sources);
  if (instruction.is(Op::mov) && results.size() == 1 && sources.size() == 1)
    return builder_.assign(results[0], sources[0]);

  if ((instruction.reads_carry() || instruction.has(Modifier::cc)) && carry_ == no_value)
    carry_ = builder_.temporary(Width::word);
  if (instruction.reads_carry()) sources.push_back(carry_);
  if (instruction.has(Modifier::cc)) results.push_back(carry_);
  const Binding binding = family(instruction);
  if (binding.handler == nullptr) builder_.refuse(fmt::format("`{}` is not supported", instruction.mnemonic->spelling));
  Step& step = builder_.add(Step::Kind::compute, binding, std::move(results), std::move(sources));
  const isa::DataFlow data_flow = isa::data_flow_of(instruction);
  step.flow = data_flow.flow;
  step.data_sources = data_flow.moved_sources;
  step.is_main = true;
}

void InstructionLowering::lower_address_conversion() {
  const isa::Instruction& instruction = builder_.instruction();
  const Value result = builder_.write(instruction.operands[0]);
  Value source = builder_.read(instruction.operands[1]);
  if (instruction.is(Op::isspacep)) source = builder_.converted(source, Width::double_word);
  if (builder_.width(source) != Width::double_word) builder_.refuse("a generic address needs 64 bits");
  const Address base = address::generic_base(space());
  if (instruction.is(Op::isspacep) && space() == Space::shared && builder_.program().reaches_peers &&
      !instruction.has(Modifier::shared_cluster)) {
    const Value rank = builder_.special(isa::SpecialRegister::cluster_ctarank);
    builder_.add(Step::Kind::compute, moves::is_in_block(), {result}, {source, rank});
  } else if (instruction.is(Op::isspacep)) {
    builder_.add(Step::Kind::compute, moves::is_in_space(instruction.space()), {result}, {source});
  } else if (base == 0) {
    builder_.assign(result, source);
  } else {
    const Value shift = builder_.constant(instruction.has(Modifier::to) ? -base : base, Width::double_word);
    builder_.add(Step::Kind::compute, moves::add(Width::double_word), {result}, {source, shift}).flow = Flow::carry;
  }
}

void InstructionLowering::lower_rank_access() {
  Values results, sources;
  append_operands(builder_, results, sources);
  const Width width = builder_.width(sources[0]);
  builder_.add(Step::Kind::compute,
               builder_.instruction().is(Op::mapa) ? moves::with_rank(width) : moves::rank_of(width),
               std::move(results), std::move(sources));
}

// Parameters that have an address lie in constant memory if they are a kernel's, and else in local memory.
Space InstructionLowering::space() const {
  const Space written = builder_.instruction().space();
  if (written != Space::param) return written;
  return builder_.code().function == builder_.program().kernel ? Space::constant : Space::local;
}

void InstructionLowering::lower_load() {
  const isa::Instruction& instruction = builder_.instruction();
  const isa::Operand& address = instruction.operands[1];
  Values results = builder_.write_all(instruction.operands[0]);
  const Pointer from = builder_.pointer(address, space());
  const ValueInfo base = builder_.program().values[from.base];
  const unsigned bytes = isa::bytes_of(instruction.type());
  const std::uint64_t offset = base.number + from.offset - address::parameters;
  const bool is_parameter = instruction.space() == Space::param && space() == Space::constant && base.variable &&
                            offset < builder_.program().parameter_bytes && offset % bytes == 0 &&
                            offset + bytes * results.size() <= builder_.program().parameter_bytes;
  if (!is_parameter) {
    Step& step = builder_.load(space(), from, instruction.type(), std::move(results));
    set_ordering(step);
    step.handler = load_handler(step.access);
    return;
  }
  for (std::size_t index = 0; index < results.size(); ++index) {
    builder_.assign(results[index], builder_.parameter(offset + index * bytes, instruction.type()));
  }
}

void InstructionLowering::lower_store() {
  const isa::Instruction& instruction = builder_.instruction();
  const Pointer to = builder_.pointer(instruction.operands[0], space());
  set_ordering(builder_.store(space(), to, instruction.type(), builder_.read_all(instruction.operands[1])));
}

void InstructionLowering::lower_atomic() {
  const isa::Instruction& instruction = builder_.instruction();
  auto operand = instruction.operands.begin();
  const Values results = instruction.is(Op::atom) ? builder_.write_all(*operand++) : Values{};
  Pointer at = builder_.pointer(*operand++, space());
  Values data = builder_.read_all(*operand++);
  const AccessForm form{.space = space(),
                        .action = Action::updates_atomically,
                        .element_bytes = static_cast<std::uint8_t>(isa::bytes_of(instruction.type())),
                        .adds_words = adds_words(instruction)};
  if (data.size() == 1) {
    if (instruction.has(Modifier::cas)) data.push_back(builder_.read(*operand));
    return set_ordering(builder_.access(atomic_handler(instruction), form, at, results, data));
  }

  // Only each element of a vector is atomic. The results come last, since they may be the registers of later data.
  Step& whole = builder_.access(check_vector, form, at, {}, {});
  whole.kind = Step::Kind::effect;
  whole.access.elements = data.size();
  Values old;
  for (const Value datum : data) {
    if (!results.empty()) old.push_back(builder_.temporary(Width::word));
    set_ordering(
        builder_.access(atomic_handler(instruction), form, at, old.empty() ? old : Values{old.back()}, {datum}));
    at.offset += form.element_bytes;
  }
  for (std::size_t index = 0; index < old.size(); ++index) builder_.assign(results[index], old[index]);
}

Step barrier_step(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  Step step = builder.blank_step();
  append_operands(builder, step.results, step.sources);
  const std::size_t with_count = instruction.has(Modifier::red) ? 3 : 2;
  if (step.sources.size() < with_count) step.sources.insert(step.sources.begin() + 1, builder.constant(0));
  BarrierForm form{.waits = !instruction.has(Modifier::arrive),
                   .aligned = instruction.is(Op::bar) || instruction.has(Modifier::aligned)};
  if (instruction.has(Modifier::popc)) form.reduction = BarrierForm::Reduction::count;
  if (instruction.has(Modifier::and_)) form.reduction = BarrierForm::Reduction::all;
  if (instruction.has(Modifier::or_)) form.reduction = BarrierForm::Reduction::any;
  step.mode = std::bit_cast<std::uint32_t>(form);
  return step;
}

// The count is there for those who ask any barrier for one. Only the whole block's has none.
Step wait_step(StepBuilder& builder, BarrierForm::Level level) {
  Step step = builder.blank_step();
  step.sources = {builder.constant(0), builder.constant(hardware::threads_per_warpgroup)};
  const bool aligned = builder.instruction().has(Modifier::aligned);
  step.mode = std::bit_cast<std::uint32_t>(BarrierForm{.aligned = aligned, .level = level});
  return step;
}

Step collective_step(StepBuilder& builder, Handler handler) {
  const isa::Instruction& instruction = builder.instruction();
  Step step = builder.blank_step();
  append_operands(builder, step.results, step.sources);
  if (instruction.is(Op::shfl, Op::match, Op::elect) && step.results.size() == 1)
    step.results.push_back(builder.temporary(Width::bit));
  step.handler = handler;
  step.kind = Step::Kind::exchange;
  step.flow = isa::data_flow_of(instruction).flow;
  return step;
}

}  // namespace warpsim::sim
