// Taking vectors, matrices, arrays and structs apart and putting them together, and matrix products.
#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

Value strided(const Value& value, std::size_t first, std::size_t count, std::size_t stride = 1) {
  Value part;
  for (std::size_t index = 0; index < count; ++index) part.push_back(value.at(first + index * stride));
  return part;
}

Value concatenation(Context& context, std::span<const Id> parts) {
  Value value;
  std::uint64_t size = 0;
  for (const Id part : parts) size += context.value(part).size();
  context.count_value(size);
  for (const Id part : parts) value.insert(value.end(), context.value(part).begin(), context.value(part).end());
  return value;
}

std::size_t first_leaf(const Context& context, Id composite, std::span<const std::uint32_t> indices) {
  const Type* type = &context.type_of(composite);
  std::size_t leaf = 0;
  for (const std::uint32_t index : indices) {
    if (!type->is_composite()) context.fail("malformed SPIR-V: a scalar is indexed");
    leaf += type->first_leaf(index);
    type = &type->child(index);
  }
  return leaf;
}

Value insert(const Context& context, const Inst& inst) {
  Value value = context.value(inst[1]);
  std::size_t leaf = first_leaf(context, inst[1], inst.from(2));
  for (const Scalar& each : context.value(inst[0])) value.at(leaf++) = each;
  return value;
}

Value shuffle(Context& context, const Inst& inst) {
  const Value both = concatenation(context, std::array{inst[0], inst[1]});
  Value value;
  for (const std::uint32_t index : inst.from(2)) value.push_back(both.at(index == UINT32_MAX ? 0 : index));
  return value;
}

Value index_dynamically(Context& context, const Inst& inst) {
  Builder& code = context.code;
  const bool inserts = inst.op == spv::OpVectorInsertDynamic;
  Value vector = context.value(inst[0]);
  const Scalar index = context.scalar(inst[inserts ? 2 : 1]);
  context.check_index(context.type_of(inst[0]).spelling(context.program.is_hlsl), index, word(vector.size()));
  Scalar chosen = vector.at(0);
  for (std::size_t at = 0; at < vector.size(); ++at) {
    const Scalar is_chosen = code.compare(Compare::eq, index, constant(index.rep, at));
    chosen = code.select(is_chosen, vector[at], chosen);
    if (inserts) vector[at] = code.select(is_chosen, context.scalar(inst[1]), vector[at]);
  }
  return inserts ? vector : Value{chosen};
}

Value transpose(const Value& matrix, std::size_t columns) {
  const std::size_t rows = matrix.size() / columns;
  Value value;
  for (std::size_t index = 0; index < matrix.size(); ++index)
    value.push_back(matrix[index % columns * rows + index / columns]);
  return value;
}

// Both operands are taken as column-major matrices, with `inner` columns on the left and `inner` rows on the right.
Value product(Context& context, const Inst& inst, std::size_t inner) {
  const Value &left = context.value(inst[0]), &right = context.value(inst[1]);
  const std::size_t rows = left.size() / inner;
  Value value;
  for (std::size_t column = 0; column < right.size() / inner; ++column) {
    for (std::size_t row = 0; row < rows; ++row) {
      const Scalar sum = context.code.dot(strided(left, row, inner, rows), strided(right, column * inner, inner));
      value.push_back(context.narrow(sum, context.type(inst.type).scalar()));
    }
  }
  return value;
}

Value select(Context& context, const Inst& inst) {
  const Value& condition = context.value(inst[0]);
  Value value = context.value(inst[1]);
  for (std::size_t leaf = 0; leaf < value.size(); ++leaf) {
    value[leaf] = context.code.select(condition.at(condition.size() == 1 ? 0 : leaf), value[leaf],
                                      context.value(inst[2]).at(leaf));
  }
  return value;
}

Value any_or_all(Context& context, const Inst& inst) {
  Scalar result = truth(inst.op == spv::OpAll);
  for (const Scalar& each : context.value(inst[0])) {
    result = context.code.integer(inst.op == spv::OpAll ? IntOp::bit_and : IntOp::bit_or, result, each);
  }
  return {result};
}

std::optional<Value> composite_value(Context& context, const Inst& inst) {
  const auto columns = [&] { return std::max<std::size_t>(context.type_of(inst[0]).count, 1); };
  // clang-format off
  switch (inst.op) {
    case spv::OpUndef: return context.filled(context.type(inst.type), word(0));
    case spv::OpCopyObject: case spv::OpCopyLogical: case spv::OpCompositeConstruct:
      return concatenation(context, inst.operands);
    case spv::OpCompositeExtract:
      return strided(context.value(inst[0]), first_leaf(context, inst[0], inst.from(1)),
                     context.type(inst.type).leaves);
    case spv::OpCompositeInsert: return insert(context, inst);
    case spv::OpVectorShuffle: return shuffle(context, inst);
    case spv::OpVectorExtractDynamic: case spv::OpVectorInsertDynamic: return index_dynamically(context, inst);
    case spv::OpSelect: return select(context, inst);
    case spv::OpAny: case spv::OpAll: return any_or_all(context, inst);
    case spv::OpTranspose: return transpose(context.value(inst[0]), columns());
    case spv::OpDot: case spv::OpVectorTimesMatrix: case spv::OpMatrixTimesVector: case spv::OpMatrixTimesMatrix:
      return product(context, inst, columns());
    case spv::OpOuterProduct: return product(context, inst, 1);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

bool lower_composite(Context& context, const Inst& inst) {
  if (inst.op == spv::OpCopyObject && context.pointers.contains(inst[0])) {
    context.define(inst.result, context.pointer(inst[0]));
    return true;
  }
  std::optional<Value> value = composite_value(context, inst);
  if (!value) return false;
  context.define(inst, std::move(*value));
  return true;
}

}  // namespace warpsim::shader
