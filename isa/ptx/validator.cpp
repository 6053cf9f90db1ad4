#include "isa/ptx/validator.h"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "isa/ptx/constant.h"
#include "isa/selector.h"

namespace warpsim::isa {
namespace {

using Kind = Operand::Kind;
using Shape = OperandRule::Shape;

bool is_compatible(Type declared, Type used, bool may_be_wider) {
  if (declared == used) return true;
  if (declared == Type::pred || used == Type::pred) return false;
  const bool same_size = bits_of(declared) == bits_of(used);
  if (!same_size && !(may_be_wider && bits_of(declared) > bits_of(used))) return false;
  if (is_untyped(declared) || is_untyped(used)) return true;
  // These formats are held in whatever register has their size.
  if (used == Type::f16x2 || used == Type::bf16 || used == Type::bf16x2 || used == Type::tf32) return same_size;
  if (is_fp8(used) || used == Type::f32x2) return true;
  return (!is_float(declared) || declared == Type::f16x2) && !is_float(used);
}

Type untyped(Type type) {
  for (const Type bits : {Type::b32, Type::b64, Type::b16, Type::b8}) {
    if (bits_of(bits) == bits_of(type)) return bits;
  }
  return type;
}

bool is_sized_like(const Operand& operand, Type type) {
  return operand.kind == Kind::immediate || bits_of(operand.type) == bits_of(type);
}

bool is_special_predicate(const Operand& operand) {
  return operand.kind == Kind::special &&
         static_cast<SpecialRegister>(operand.index) == SpecialRegister::is_explicit_cluster;
}

/// A mask is as wide as its register.
Type mask_type(const Operand& operand) {
  return operand.kind == Kind::reg && bits_of(operand.type) == 64 ? Type::b64 : Type::b32;
}

/// A vector register is passed as its elements.
std::vector<Declaration> scalars_of(const std::vector<Declaration>& parameters) {
  std::vector<Declaration> scalars;
  for (const Declaration& parameter : parameters) {
    if (parameter.space) {
      scalars.push_back(parameter);
    } else {
      scalars.insert(scalars.end(), parameter.scalars(), {.name = parameter.name, .type = parameter.type});
    }
  }
  return scalars;
}

}  // namespace

void Validator::check(Operand& operand, const OperandRule& rule) const {
  switch (rule.shape) {
    case Shape::constant:
      if (operand.kind != Kind::immediate) fail_needs("a constant");
      [[fallthrough]];
    case Shape::scalar:
      return check_scalar(operand, rule.type, rule);
    case Shape::mask:
      if (mnemonic_.name == "isspacep" && operand.kind != Kind::reg) return check_scalar(operand, Type::b64, rule);
      return check_scalar(operand, mask_type(operand), rule);
    case Shape::count:
      return check_scalar(operand, operand.type == Type::pred ? Type::pred : rule.type, rule);
    case Shape::vector:
      if (!rule.may_have_predicate || operand.kind != Kind::pair) return check_vector(operand, rule);
      check_vector(operand.parts[0], rule);
      operand.written = true;
      return check_scalar(operand.parts[1], Type::pred, rule);
    case Shape::factor:
      if (operand.kind == Kind::vector) return check_vector(operand, {.type = Type::b32, .length = 4});
      return check_scalar(operand, Type::b64, rule);
    case Shape::axes:
      return check_axes(operand, rule, /*starts_with_layer=*/false);
    case Shape::texel:
      return check_texel(operand, rule);
    case Shape::parts:
      return check_parts(operand, rule);
    case Shape::pair:
      return check_pair(operand, rule);
    case Shape::address:
      return check_address(operand);
    case Shape::label:
    case Shape::labels:
      return;  // Read as labels, so they can be nothing else.
  }
}

void Validator::check_scalar(Operand& operand, Type type, const OperandRule& rule) const {
  if (rule.written && ((operand.kind != Kind::reg && operand.kind != Kind::sink) || operand.negated)) {
    fail_needs("a register to write");
  }
  if (operand.kind == Kind::reg) {
    if (!is_compatible(operand.type, type, rule.may_be_wider)) fail_mismatch(operand, type);
    if (operand.value != 0 && (rule.written || is_float(type) || type == Type::pred))
      fail_needs("a plain register", "a constant can be added only to an integer that is read");
  } else if (operand.kind == Kind::immediate && type > Type::f64) {
    operand.value &= ~std::uint64_t{0} >> (64 - bits_of(type));  // These formats are written as their bits.
  } else if (operand.kind == Kind::immediate) {
    if (is_float(type) && !is_float(operand.type) && operand.value != 0) {
      fail_needs(fmt::format("a `.{}`", name_of(type)), "write a float as `1.0`, or its bits as `0f3F800000`");
    }
    const auto bits = bits_as({operand.type, operand.value}, type);
    if (!bits) fail_needs(fmt::format("a `.{}`", name_of(type)), "this kind of constant cannot have that type");
    operand.value = *bits;
  } else if (operand.kind >= Kind::address || (operand.kind == Kind::sink && !rule.written)) {
    fail_needs("a register or a constant");
  } else if (operand.kind != Kind::sink && (is_float(type) || (type == Type::pred && !is_special_predicate(operand)))) {
    fail_needs(fmt::format("a `.{}`", name_of(type)), "special registers and addresses are integers");
  }
  operand.type = type;
  operand.written = rule.written;
}

void Validator::fail_mismatch(const Operand& operand, Type type) const {
  const bool convertible = type != Type::pred && operand.type != Type::pred;
  lexer_.fail(
      start_,
      fmt::format("type mismatch: `{}` is a `.{}` register, but `{}` needs `.{}` here",
                  function_.registers[operand.index].name, name_of(operand.type), mnemonic_.spelling, name_of(type)),
      fmt::format("use a `.{}` register{}", name_of(type), convertible ? "; `cvt` converts between types" : ""));
}

void Validator::check_vector(Operand& operand, OperandRule rule) const {
  if (rule.length == 2 && std::ranges::count(mnemonic_.modifiers, "b128") != 0) {
    if (operand.kind == Kind::immediate) operand = {.kind = Kind::vector, .parts = {operand, {.type = Type::s64}}};
    if (operand.parts.size() == 4 && mnemonic_.name == "mov") {
      rule.type = Type::b32;
      rule.length = 4;
    }
  }
  if (operand.kind != Kind::vector && rule.length == 1) {
    if (mnemonic_.category != Category::matrix) return check_scalar(operand, rule.type, rule);
    operand = {.kind = Kind::vector, .parts = {operand}};
  }
  if (operand.kind != Kind::vector || operand.parts.size() != rule.length) {
    fail_needs(rule.length == 1 ? "a single value" : fmt::format("a vector of {} elements", rule.length));
  }
  for (Operand& part : operand.parts) {
    // ptxas looks only at the size of a vector's elements.
    const bool is_number = part.kind == Kind::immediate && (rule.type == Type::f32 || rule.type == Type::f64);
    check_scalar(part, is_number || !is_sized_like(part, rule.type) ? rule.type : untyped(rule.type), rule);
    part.type = rule.type;
  }
  operand.type = rule.type;
  operand.written = rule.written;
}

void Validator::check_parts(Operand& operand, const OperandRule& rule) const {
  if (operand.kind != Kind::vector) return check_scalar(operand, rule.type, rule);
  for (const Type piece : {Type::b8, Type::b16, Type::b32, Type::b64}) {
    if (bits_of(piece) * operand.parts.size() != bits_of(rule.type) || operand.parts.size() > 4) continue;
    for (Operand& part : operand.parts) check_scalar(part, piece, rule);
    operand.type = rule.type;
    operand.written = rule.written;
    return;
  }
  fail_needs("2 or 4 pieces of at least a byte");
}

void Validator::check_pair(Operand& operand, const OperandRule& rule) const {
  if (mnemonic_.name == "lop3" && operand.kind != Kind::pair) fail_needs("two destinations, `d|p`,");
  Operand& first = operand.kind == Kind::pair ? operand.parts[0] : operand;
  check_scalar(first, mnemonic_.name == "match" ? mask_type(first) : rule.type, rule);
  if (operand.kind != Kind::pair) return;
  check_scalar(operand.parts[1], Type::pred, rule);
  operand.type = first.type;
  operand.written = true;
}

void Validator::check_address(Operand& operand) const {
  if (operand.kind == Kind::variable) {  // `name[index]`
    const std::uint64_t offset = std::exchange(operand.value, 0);
    operand = {.kind = Kind::address, .type = Type::u64, .value = offset, .parts = {operand}};
  }
  if (operand.kind != Kind::address) fail_needs("an address", "write it in brackets, as in `[%rd1+4]`");
  const Operand& base = operand.parts[0];
  if (base.kind == Kind::reg) {
    if (is_float(base.type) || bits_of(base.type) < 16) fail_needs("an address in an integer register");
  } else if (base.kind == Kind::variable) {
    const Variable& variable = module_.variables[base.index];
    const bool is_copy_source = std::ranges::any_of(mnemonic_.modifiers, [&](const std::string& word) {
      return word.substr(0, word.find(':')) == name_of(variable.space);
    });
    if (mnemonic_.space == Space::generic || mnemonic_.space == variable.space || is_copy_source) return;
    fail_needs(fmt::format("a `.{}` address", name_of(mnemonic_.space)),
               fmt::format("`{}` is in `.{}`", variable.name, name_of(variable.space)));
  } else if (base.kind != Kind::immediate) {
    fail_needs("a register, a variable or a number as address");
  }
}

void Validator::check_axes(Operand& operand, const OperandRule& rule, bool starts_with_layer) const {
  if (operand.kind != Kind::vector) operand = {.kind = Kind::vector, .parts = {operand}};
  if (mnemonic_.category != Category::texture) {
    if (operand.parts.size() != rule.length) fail_needs(fmt::format("a vector of {} elements", rule.length));
  } else if (operand.parts.size() < rule.length || operand.parts.size() > 4) {
    fail_needs(fmt::format("a vector of {} to 4 elements", rule.length));
  }
  for (Operand& part : operand.parts) {
    const Type type = starts_with_layer && &part == operand.parts.data() ? Type::u32 : rule.type;
    check_scalar(part, part.kind == Kind::reg && is_sized_like(part, type) ? untyped(type) : type, rule);
    part.type = type;
  }
  operand.type = rule.type;
}

void Validator::check_texel(Operand& operand, const OperandRule& rule) const {
  const std::size_t most_parts = mnemonic_.op == Op::tex || mnemonic_.op == Op::tld4 ? 3 : 2;
  if (operand.parts.size() < 2 || operand.parts.size() > most_parts)
    fail_needs("an object and coordinates", "write them as in `[%rd1, {%r1, %r2}]`");
  for (Operand& handle : std::span(operand.parts).first(operand.parts.size() - 1))
    check_scalar(handle, Type::u64, rule);
  check_axes(operand.parts.back(), rule, mnemonic_.geometry.is_layered);
}

void Validator::check_video(const std::vector<Operand>& operands, std::size_t position) const {
  const Operand& operand = operands[position];
  if (operand.kind != Kind::reg) return;
  const bool multiplies = mnemonic_.name == "vmad";
  if (operand.negated && !multiplies) fail_needs("a register without a sign");
  const Selector selector = selector_of(operand);
  if (selector.count == 0) return;
  if (position == 3 || (position == 0 && multiplies)) fail_needs("a whole register");

  // The selector of a packed instruction's source picks from both a and b, and that of its destination is a mask.
  const unsigned fields = video_fields(mnemonic_);
  const unsigned choices = 32 / selector.bits * (fields > 1 && position != 0 ? 2 : 1);
  const bool has_right_count = position == 0 ? selector.count <= fields : selector.count == fields;
  if (!has_right_count || (fields > 1 && selector.bits * fields != 32) || std::ranges::max(selector.fields) >= choices)
    fail_needs(fmt::format("a selector such as `{}`", fields == 1 ? ".b0" : fields == 2 ? ".h10" : ".b3210"));
  if (position == 0 && operands.size() < 4) fail_needs("a fourth operand to merge with, or a whole register");
}

void Validator::check_list(Operand& list, const std::vector<Declaration>& declared, bool written) const {
  const std::vector<Declaration> parameters = scalars_of(declared);
  std::vector<Operand> scalars;
  for (Operand& part : list.parts) {
    if (part.kind != Kind::vector) scalars.push_back(part);
    if (part.kind == Kind::vector) std::ranges::move(part.parts, std::back_inserter(scalars));
  }
  list.parts = std::move(scalars);
  const bool open_ended = !parameters.empty() && parameters.back().size() == 0;
  if (list.parts.size() != parameters.size() && !(open_ended && list.parts.size() + 1 == parameters.size())) {
    lexer_.fail(start_,
                fmt::format("the function has {} {}{}, but the call has {}", parameters.size(),
                            written ? "result" : "parameter", parameters.size() == 1 ? "" : "s", list.parts.size()));
  }
  list.written = written;
  for (std::size_t index = 0; index < list.parts.size(); ++index) {
    Operand& part = list.parts[index];
    const Declaration& parameter = parameters[index];
    std::uint64_t size = 0;
    if (part.kind == Kind::variable) {
      const Variable& variable = module_.variables[part.index];
      if (variable.space != Space::param || part.value != 0 || !part.parts.empty())
        fail_needs("`.param` variables, registers or constants");
      size = variable.size;
      part.type = variable.type;
      part.written = written;
    } else {
      const bool whole_array = part.kind == Kind::reg && !parameter.dimensions.empty();
      check_scalar(part, whole_array ? part.type : parameter.type, {.written = written});
      size = bytes_of(part.type);
    }
    if (size == parameter.size() || parameter.size() == 0 || part.kind == Kind::sink) continue;
    lexer_.fail(start_, fmt::format("{} {} of the call has {} bytes, but the function declares {}",
                                    written ? "result" : "argument", index + 1, size, parameter.size()));
  }
}

void Validator::fail_needs(std::string_view what, const std::string& help) const {
  lexer_.fail(start_, fmt::format("`{}` needs {} here", mnemonic_.spelling, what), help);
}

}  // namespace warpsim::isa
