// Undoes glslang's departures from Direct3D, with the help of the marks that hlsl/repairs.cpp left in the source.
#include "frontend/lang/shader/hlsl/markers.h"
#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

// Converted to a number, and spread over a vector, as the other factor needs.
bool is_marker(const Program& program, Id id, std::string_view marker) {
  const Inst* inst = program.definition(id);
  while (inst != nullptr && (inst->op == spv::OpSelect || inst->op == spv::OpCompositeConstruct)) {
    inst = program.definition((*inst)[0]);
  }
  return inst != nullptr && inst->op == spv::OpLoad && program.name((*inst)[0]) == marker;
}

bool is_marked(const Program& program, const Inst& inst, std::string_view marker) {
  const bool multiplies = inst.op == spv::OpIMul || inst.op == spv::OpFMul || inst.op == spv::OpVectorTimesScalar ||
                          inst.op == spv::OpMatrixTimesScalar;
  return multiplies && is_marker(program, inst[1], marker);
}

bool is_marked(const Program& program, const Inst& inst) {
  return is_marked(program, inst, markers::opaque) || is_marked(program, inst, markers::operand) ||
         is_marked(program, inst, markers::product);
}

bool lower_as(Context& context, Inst inst, spv::Op op) {
  inst.op = op;
  return lower_arithmetic(context, inst);
}

// Of each component. HLSL has matrices of integers.
bool lower_product(Context& context, const Inst& inst) {
  return lower_as(context, inst, context.type(inst.type).scalar().kind == Type::Kind::real ? spv::OpFMul : spv::OpIMul);
}

// The mark of `mul` follows at once: a load, its conversion and the multiplication.
bool lower_matrix_star(Context& context, const Inst& inst, const Direct3d& direct3d) {
  const Inst* later = inst.next;
  for (int step = 0; step < 2 && later != nullptr; ++step) later = later->next;
  if (later != nullptr && is_marked(context.program, *later, markers::product) && (*later)[0] == inst.result)
    return false;
  if (!direct3d.marks_every_product) context.refuse_translation("a product of matrices beside a constant `mul`");
  if (&context.type_of(inst[0]) != &context.type_of(inst[1])) context.refuse("`*` of matrices of different shapes");
  return lower_product(context, inst);
}

// glslang fills a matrix from a cast's scalar without converting it.
bool lower_unconverted_column(Context& context, const Inst& inst) {
  const Type &column = context.type(inst.type), &from = context.type_of(inst[0]).scalar(), &to = column.scalar();
  if (column.kind != Type::Kind::vector || &from == &to) return false;
  Value value;
  for (const Id part : inst.operands)
    value.push_back(context.narrow(convert_number(context.code, context.scalar(part), from, to), to));
  context.define(inst, std::move(value));
  return true;
}

// glslang takes the components of a matrix swizzle for floats, whatever they are.
bool lower_misnamed_conversion(Context& context, const Inst& inst) {
  const Type &from = context.type_of(inst[0]).scalar(), &to = context.type(inst.type).scalar();
  if (from.kind == Type::Kind::real) return false;
  context.define_each(inst, 0, [&](const Value& x) { return convert_number(context.code, x[0], from, to); });
  return true;
}

// If this is the operation of `*=` or its kin, the right side before glslang converted it.
const Inst* right_side(const Program& program, const Inst& operation) {
  const Inst* inst = program.definition(operation[1]);
  while (inst != nullptr && (inst->op == spv::OpConvertFToS || inst->op == spv::OpConvertFToU ||
                             inst->op == spv::OpBitcast || inst->op == spv::OpCompositeConstruct ||
                             inst->op == spv::OpCompositeExtract || inst->op == spv::OpVectorShuffle)) {
    inst = program.definition((*inst)[0]);
  }
  return inst != nullptr && is_marked(program, *inst, markers::operand) ? inst : nullptr;
}

Scalar in_floats(Context& context, spv::Op op, Scalar a, Scalar b) {
  // clang-format off
  switch (op) {
    case spv::OpIAdd: return context.code.fadd(a, b);
    case spv::OpISub: return context.code.fsub(a, b);
    case spv::OpIMul: return context.code.fmul(a, b);
    case spv::OpSDiv: case spv::OpUDiv: return context.code.fdiv(a, b);
    default: return context.call_math("fmod", {a, b}, a.rep);
  }
  // clang-format on
}

// `count *= 0.5` works in floats, and `index /= 2u` without a sign.
bool lower_integer_operation(Context& context, const Inst& inst) {
  const Inst* right = right_side(context.program, inst);
  const Type &left_type = context.type(inst.type).scalar(),
             &right_type = context.type(right ? right->type : inst.type).scalar();
  if (right != nullptr && right_type.kind == Type::Kind::real) {
    Builder& code = context.code;
    context.define_each({inst.op, inst.type, inst.result, {inst[0], right->result}}, 0, [&](const Value& x) {
      const Scalar left = left_type.is_signed ? code.sign_extend(x[0], left_type.bits) : x[0];
      const Scalar exact = in_floats(context, inst.op, code.to_real(left, x[1].rep, left_type.is_signed), x[1]);
      return code.to_integer(exact, left.rep, left_type.is_signed);
    });
    return true;
  }
  const bool is_unsigned = right != nullptr && !right_type.is_signed;
  if (inst.op == spv::OpSMod) return lower_as(context, inst, is_unsigned ? spv::OpUMod : spv::OpSRem);
  return inst.op == spv::OpSDiv && is_unsigned && lower_as(context, inst, spv::OpUDiv);
}

bool lower_scaled_matrix(Context& context, Inst inst) {
  inst.op = spv::OpIMul;
  const bool is_real = context.type(inst.type).scalar().kind == Type::Kind::real;
  return (!is_real && lower_integer_operation(context, inst)) || lower_product(context, inst);
}

// GetDimensions gives the length and then the stride, a constant that glslang took from its padded layout.
void correct_stride(Context& context, const Inst& length, const Placed& array) {
  for (const Inst* inst = &length; inst != nullptr && inst->line == length.line; inst = inst->next) {
    const Inst* stored = inst->op == spv::OpStore ? context.program.definition((*inst)[1]) : nullptr;
    if (stored == nullptr || stored->op != spv::OpConstant) continue;
    const Scalar given = context.scalar(stored->result);
    const auto like_given = [&](std::uint64_t bytes) {
      return is_real(given.rep) ? real(given.rep, bytes) : word(bytes);
    };
    if (given != like_given(array.type->array_stride)) continue;
    context.corrected_stores[inst] = like_given(array.stride());
    return;
  }
}

bool lower_dimensions(Context& context, const Inst& inst, const Direct3d& direct3d) {
  lower_memory(context, inst);
  const Pointer& block = context.pointer(inst[0]);
  if (direct3d.byte_address_buffers.contains(block.name.substr(block.name.rfind('.') + 1))) {
    context.define(inst, {context.code.integer(IntOp::mul, context.scalar(inst.result), sizeof(std::uint32_t))});
  } else if (block.placed.packed) {
    correct_stride(context, inst, block.placed.child(inst[1]));
  }
  return true;
}

// glslang does not convert the length for a float variable.
bool lower_dimension_store(Context& context, const Inst& inst) {
  const auto corrected = context.corrected_stores.extract(&inst);
  const Inst* stored = context.program.definition(inst[1]);
  if (!corrected && (stored == nullptr || stored->op != spv::OpArrayLength)) return false;
  const Pointer& pointer = context.pointer(inst[0]);
  const Scalar value = corrected ? corrected.mapped() : context.scalar(inst[1]);
  const Rep rep = rep_of(pointer.type());
  store(context, pointer, {is_real(rep) && !is_real(value.rep) ? context.code.to_real(value, rep, false) : value});
  return true;
}

}  // namespace

const Inst* without_marks(const Program& program, Id id) {
  const Inst* inst = program.definition(id);
  while (inst != nullptr && is_marked(program, *inst)) inst = program.definition((*inst)[0]);
  return inst;
}

bool lower_direct3d(Context& context, const Inst& inst, const Direct3d& direct3d) {
  if (is_marked(context.program, inst)) {
    context.define(inst, context.value(inst[0]));
    return true;
  }
  refuse_mistranslation(context, inst);
  // clang-format off
  switch (inst.op) {
    case spv::OpIAdd: case spv::OpISub: case spv::OpIMul: case spv::OpSDiv: case spv::OpUDiv: case spv::OpSMod:
    case spv::OpUMod: return lower_integer_operation(context, inst);
    case spv::OpMatrixTimesScalar: return lower_scaled_matrix(context, inst);
    case spv::OpFMod: return lower_as(context, inst, spv::OpFRem);
    case spv::OpMatrixTimesMatrix: return lower_matrix_star(context, inst, direct3d);
    case spv::OpCompositeConstruct: return lower_unconverted_column(context, inst);
    case spv::OpConvertFToS: case spv::OpConvertFToU: return lower_misnamed_conversion(context, inst);
    case spv::OpArrayLength: return lower_dimensions(context, inst, direct3d);
    case spv::OpStore: return lower_dimension_store(context, inst);
    default: return false;
  }
  // clang-format on
}

}  // namespace warpsim::shader
