#include "sim/decode/instructions.h"

#include <fmt/core.h>

#include <charconv>
#include <span>

#include "isa/selector.h"
#include "sim/decode/matrix.h"
#include "sim/exec/compute/bind.h"
#include "sim/exec/memory/atomics.h"
#include "sim/exec/memory/load_store.h"
#include "sim/exec/moves.h"
#include "sim/exec/sync/collectives.h"

namespace warpsim::sim {
namespace {

using isa::Category;
using isa::Space;
using Kind = isa::Operand::Kind;

bool is_any(const isa::Instruction& instruction, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, instruction.mnemonic->name) != names.end();
}

/// The flow, and with Flow::move the number of sources that are data.
std::pair<Flow, std::uint8_t> flow_of(const isa::Instruction& instruction) {
  if (instruction.is("mov")) return {Flow::move, 4};
  if (is_any(instruction, {"selp", "slct", "shf", "prmt", "bfi"})) return {Flow::move, 2};
  if (instruction.has("sat") || std::ranges::any_of(instruction.mnemonic->types, isa::is_float)) return {Flow::mix, 0};
  if (is_any(instruction, {"shl", "shr", "bfe", "brev", "szext", "cvt"})) return {Flow::move, 1};
  if (instruction.is("and")) return {Flow::both, 0};
  if (instruction.is("or")) return {Flow::either, 0};
  if (is_any(instruction, {"xor", "not", "lop3"})) return {Flow::bitwise, 0};
  if (is_any(instruction, {"add", "sub", "neg", "mul", "mad"}) && !instruction.has("hi") && !instruction.has("cc")) {
    return {Flow::carry, 0};
  }
  const bool tests_equality = instruction.is("setp") && (instruction.has("eq") || instruction.has("ne"));
  return {tests_equality && instruction.operands.size() == 3 ? Flow::equality : Flow::mix, 0};
}

/// Another architecture helps only where the code was compiled for a later one, and textures are in all of them.
std::string help_for_refused(const isa::Module& module, const isa::Instruction& instruction) {
  constexpr unsigned supported_architecture = 80;
  if (is_any(instruction, {"tex", "tld4", "txq", "istypep", "suld", "sust", "sured", "suq"}) ||
      std::ranges::count(module.texture_names, instruction.unsupported) != 0) {
    return "warpsim has no textures or surfaces; keep the data in global memory";
  }
  const std::string_view target = module.target;
  const std::string_view digits = target.substr(std::min(target.find_first_of("0123456789"), target.size()));
  unsigned architecture = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), architecture);
  return fmt::format("`warpsim isa` lists the instructions that are{}",
                     architecture > supported_architecture ? "; compile for sm_80 to avoid later ones" : "");
}

/// Its handler reads a, b and c whole, and then the selectors.
void lower_video(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  const std::vector<isa::Operand>& operands = instruction.operands;
  Values sources{builder.read(operands[1]), builder.read(operands[2]),
                 operands.size() > 3 ? builder.read(operands[3]) : builder.constant(0)};
  for (const isa::Operand& operand : std::span(operands).first(3))
    sources.push_back(builder.constant(std::bit_cast<std::uint64_t>(isa::selector_of(operand)), Width::double_word));
  builder.add(Step::Kind::compute, bind_compute(instruction), {builder.write(operands[0])}, std::move(sources))
      .is_main = true;
}

void append_operands(StepBuilder& builder, Values& results, Values& sources) {
  for (const isa::Operand& operand : builder.instruction().operands) {
    const Values values = operand.written ? builder.write_all(operand) : builder.read_all(operand);
    Values& list = operand.written ? results : sources;
    list.insert(list.end(), values.begin(), values.end());
  }
}

}  // namespace

void InstructionLowering::lower() {
  const isa::Instruction& instruction = builder_.instruction();
  switch (instruction.category()) {
    case Category::compute:
      return lower_compute();
    case Category::load:
      return lower_load();
    case Category::store:
      return lower_store();
    case Category::atomic:
      return lower_atomic();
    case Category::async:
      return lower_async();
    case Category::matrix:
      return lower_matrix(builder_);
    case Category::fence:
      return lower_fence();
    case Category::hint:
      builder_.program().segments.back().polls |= instruction.is("nanosleep");
      return;
    default:
      builder_.refuse(fmt::format("`{}` is not supported", instruction.unsupported),
                      help_for_refused(*builder_.program().module, instruction));
  }
}

void InstructionLowering::lower_compute() {
  if (contraction_.lower(builder_)) return;
  const isa::Instruction& instruction = builder_.instruction();
  if (is_any(instruction, {"cvta", "isspacep"})) return lower_address_conversion();
  if (isa::video_fields(*instruction.mnemonic) != 0) return lower_video(builder_);
  Values results, sources;
  append_operands(builder_, results, sources);
  if (instruction.is("mov") && results.size() == 1 && sources.size() == 1)
    return builder_.assign(results[0], sources[0]);

  const bool reads_carry = is_any(instruction, {"addc", "subc", "madc"});
  if ((reads_carry || instruction.has("cc")) && carry_ == no_value) carry_ = builder_.temporary(Width::word);
  if (reads_carry) sources.push_back(carry_);
  if (instruction.has("cc")) results.push_back(carry_);
  const Binding binding = bind_compute(instruction);
  if (binding.handler == nullptr) builder_.refuse(fmt::format("`{}` is not supported", instruction.mnemonic->spelling));
  Step& step = builder_.add(Step::Kind::compute, binding, std::move(results), std::move(sources));
  std::tie(step.flow, step.data_sources) = flow_of(instruction);
  step.is_main = true;
}

void InstructionLowering::lower_address_conversion() {
  const isa::Instruction& instruction = builder_.instruction();
  const Value result = builder_.write(instruction.operands[0]);
  Value source = builder_.read(instruction.operands[1]);
  if (instruction.is("isspacep")) source = builder_.converted(source, Width::double_word);
  if (builder_.width(source) != Width::double_word) builder_.refuse("a generic address needs 64 bits");
  const Address base = address::generic_base(space());
  if (instruction.is("isspacep")) {
    builder_.add(Step::Kind::compute, moves::is_in_space(instruction.space()), {result}, {source});
  } else if (base == 0) {
    builder_.assign(result, source);
  } else {
    const Value shift = builder_.constant(instruction.has("to") ? -base : base, Width::double_word);
    builder_.add(Step::Kind::compute, moves::add(Width::double_word), {result}, {source, shift}).flow = Flow::carry;
  }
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
  Values results;
  if (instruction.is("atom")) results.push_back(builder_.write(*operand++));
  const Pointer at = builder_.pointer(*operand++, space());
  Values data{builder_.read(*operand++)};
  if (instruction.has("cas")) data.push_back(builder_.read(*operand));
  const AccessForm form{.space = space(),
                        .action = Action::updates_atomically,
                        .element_bytes = static_cast<std::uint8_t>(isa::bytes_of(instruction.type()))};
  set_ordering(builder_.access(atomic_handler(instruction), form, at, std::move(results), data));
}

Step barrier_step(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  Step step = builder.blank_step();
  append_operands(builder, step.results, step.sources);
  const std::size_t with_count = instruction.has("red") ? 3 : 2;
  if (step.sources.size() < with_count) step.sources.insert(step.sources.begin() + 1, builder.constant(0));
  BarrierForm form{.waits = !instruction.has("arrive"), .aligned = instruction.is("bar") || instruction.has("aligned")};
  if (instruction.has("popc")) form.reduction = BarrierForm::Reduction::count;
  if (instruction.has("and")) form.reduction = BarrierForm::Reduction::all;
  if (instruction.has("or")) form.reduction = BarrierForm::Reduction::any;
  step.mode = std::bit_cast<std::uint32_t>(form);
  return step;
}

Step collective_step(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  Step step = builder.blank_step();
  append_operands(builder, step.results, step.sources);
  if (is_any(instruction, {"shfl", "match"}) && step.results.size() == 1)
    step.results.push_back(builder.temporary(Width::bit));
  const Binding binding = bind_collective(instruction);
  step.handler = binding.handler;
  step.mode = binding.mode;
  step.kind = Step::Kind::exchange;
  step.flow = instruction.is("shfl") ? Flow::shuffle : Flow::lanes;
  return step;
}

}  // namespace warpsim::sim
