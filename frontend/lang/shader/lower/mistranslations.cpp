// Refuses HLSL that its compiler translates wrongly, where the SPIR-V shows it. See also hlsl/refusals.cpp.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

using Kind = Type::Kind;

bool is_comparison(const Inst& inst) { return inst.op >= spv::OpIEqual && inst.op <= spv::OpFUnordGreaterThanEqual; }

// glslang makes one `bool` of `==` or `!=` of matrices, from a comparison of each column. Unlike such comparisons in
// the source, they load nothing between the two columns.
bool is_matrix_equality(const Program& program, const Inst& join) {
  if (join.op != spv::OpLogicalAnd && join.op != spv::OpLogicalOr) return false;
  const Inst* inst = program.definition(join[1]);
  if (inst == nullptr || (inst->op != spv::OpAll && inst->op != spv::OpAny)) return false;
  inst = program.definition((*inst)[0]);
  if (inst == nullptr || !is_comparison(*inst)) return false;
  const Inst *left = program.definition((*inst)[0]), *right = program.definition((*inst)[1]);
  return left != nullptr && left->op == spv::OpCompositeExtract && left->next == right;
}

// The operands of a function that Direct3D has for 64-bit types too, and glslang for 32-bit ones only.
std::span<const Id> operands_at_full_width(const Inst& inst) {
  if (inst.op == spv::OpBitCount || inst.op == spv::OpBitReverse || inst.op == spv::OpDot) return inst.from(0);
  if (inst.op >= spv::OpGroupNonUniformAllEqual && inst.op <= spv::OpGroupNonUniformBroadcastFirst)
    return inst.from(1).first(1);
  if (inst.op >= spv::OpGroupNonUniformIAdd && inst.op <= spv::OpGroupNonUniformBitwiseXor) return inst.from(2);
  if (inst.op != spv::OpExtInst) return {};
  const bool has_width = (inst[1] >= GLSLstd450FMin && inst[1] <= GLSLstd450SClamp) || inst[1] == GLSLstd450SAbs ||
                         inst[1] == GLSLstd450Fma || (inst[1] >= GLSLstd450FindILsb && inst[1] <= GLSLstd450FindUMsb);
  return has_width ? inst.from(2) : std::span<const Id>{};
}

bool is_narrowed(const Context& context, Id id) {
  const Inst* inst = without_marks(context.program, id);
  while (inst != nullptr && (inst->op == spv::OpCompositeConstruct || inst->op == spv::OpBitcast)) {
    inst = without_marks(context.program, (*inst)[0]);
  }
  if (inst == nullptr || inst->op < spv::OpConvertFToU || inst->op > spv::OpFConvert) return false;
  return context.type_of((*inst)[0]).scalar().bits > context.type(inst->type).scalar().bits &&
         context.type_of((*inst)[0]).scalar().bits == 64;
}

// The instructions after `from`, up to and with `to`, if they are in one block.
std::vector<const Inst*> code_between(const Inst* from, const Inst* to) {
  constexpr std::size_t longest = 256;
  std::vector<const Inst*> code;
  for (; from != nullptr && from != to && code.size() < longest; from = from->next) code.push_back(from->next);
  return from == to && from != nullptr ? code : std::vector<const Inst*>{};
}

// Apart from the values that each computes on the way, and the variables that carry its arguments.
bool is_same_code(const Program& program, std::span<const Inst* const> a, std::span<const Inst* const> b) {
  std::map<Id, Id> twins;
  const auto is_same = [&](Id x, Id y) {
    return x == y || (twins.contains(x) && twins.at(x) == y) ||
           (program.name(x) == "param" && program.name(y) == "param");
  };
  return std::ranges::equal(a, b, [&](const Inst* x, const Inst* y) {
    twins[x->result] = y->result;
    return x->op == y->op && std::ranges::equal(x->operands, y->operands, is_same);
  });
}

// To fill a matrix from a scalar, glslang repeats the scalar's code for each component.
bool repeats_an_effect(const Context& context, const Inst& inst) {
  if (inst.op != spv::OpCompositeConstruct || context.type(inst.type).kind != Kind::matrix) return false;
  std::vector<const Inst*> parts;
  for (const Id id : inst.operands) {
    const Inst* column = context.program.definition(id);
    if (column == nullptr || column->op != spv::OpCompositeConstruct) return false;
    for (const Id part : column->operands) parts.push_back(context.program.definition(part));
  }
  if (parts.size() < 3) return false;
  const std::vector<const Inst*> second = code_between(parts[0], parts[1]);
  const auto has_effect = [](const Inst* each) { return each->op == spv::OpStore || each->op == spv::OpFunctionCall; };
  if (std::ranges::none_of(second, has_effect)) return false;
  for (std::size_t index = 2; index < parts.size(); ++index) {
    if (!is_same_code(context.program, second, code_between(parts[index - 1], parts[index]))) return false;
  }
  return true;
}

// glslang's output is not validated, since it breaks rules in harmless ways too. These are not harmless.
bool has_wrong_types(const Context& context, const Inst& inst) {
  const auto differ = [](const Type& a, const Type& b) {
    return rep_of(a) != rep_of(b) || a.scalar().bits != b.scalar().bits;
  };
  if (inst.op == spv::OpStore && context.pointers.contains(inst[0]) && context.values.contains(inst[1])) {
    const Type &place = context.pointer(inst[0]).type(), &value = context.type_of(inst[1]);
    const bool is_dimension =
        context.program.definition(inst[1])->op == spv::OpArrayLength || context.corrected_stores.contains(&inst);
    return !is_dimension && (place.leaves != value.leaves || differ(place, value));
  }
  if (inst.op < spv::OpIAdd || inst.op > spv::OpFMod) return false;
  const Type& result = context.type(inst.type);
  return differ(result, context.type_of(inst[0])) || differ(result, context.type_of(inst[1]));
}

}  // namespace

void refuse_mistranslation(Context& context, const Inst& inst) {
  // glslang stores no value at all.
  if (inst.op == spv::OpStore && inst[1] == 0) {
    context.refuse_translation("this operator on a matrix of integers", "apply it to each row");
  }
  const bool orders = is_comparison(inst) && context.type_of(inst[0]).leaves > context.type(inst.type).leaves;
  if (orders || is_matrix_equality(context.program, inst)) {
    context.refuse_translation("comparing matrices", "compare their rows, such as `a[0] == b[0]`");
  }
  if (inst.op == spv::OpGroupNonUniformAllEqual && context.type_of(inst[1]).leaves > 1) {
    context.refuse_translation("`WaveActiveAllEqual` of a vector or matrix", "apply it to each component");
  }
  if (std::ranges::any_of(operands_at_full_width(inst), [&](Id id) { return is_narrowed(context, id); })) {
    context.refuse_translation("this intrinsic of a 64-bit value",
                               "glslang would cut it to 32 bits first; if that is meant, assign it to such a variable");
  }
  if (repeats_an_effect(context, inst)) {
    context.refuse_translation("filling a matrix from one call or assignment", "put the scalar in a variable first");
  }
  if (has_wrong_types(context, inst)) context.refuse_translation("what glslang makes of this line");
}

void refuse_slang_mistranslation(const Context& context, const Inst& inst) {
  // It would give one answer for all the components.
  if (inst.op == spv::OpGroupNonUniformAllEqual && context.type_of(inst[1]).leaves > 1)
    context.refuse("with Slang, `WaveActiveAllEqual` of a vector or matrix",
                   "apply it to each component, or run a `.spv` file from DXC");
  // It would count the copies of the sign too.
  const Inst* operand = inst.op == spv::OpBitCount ? context.program.definition(inst[0]) : nullptr;
  if (operand != nullptr && operand->op == spv::OpSConvert && context.type_of((*operand)[0]).scalar().bits == 16) {
    context.refuse("with Slang, `countbits` of an `int16_t`", "cast it to `uint16_t`, or run a `.spv` file from DXC");
  }
}

}  // namespace warpsim::shader
