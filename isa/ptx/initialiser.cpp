#include "isa/ptx/initialiser.h"

#include <fmt/format.h>

#include <bit>
#include <span>

#include "isa/ptx/constant.h"
#include "isa/ptx/limits.h"

namespace warpsim::isa {
namespace {

class InitialiserReader {
 public:
  InitialiserReader(ParseContext& context, Lexer& lexer, Variable& variable, unsigned element_bytes)
      : context_(context), lexer_(lexer), variable_(variable), element_bytes_(element_bytes) {}

  /// Fills the array at `offset` whose lengths are `dimensions`. Returns the end of the last row given.
  std::uint64_t read_array(std::uint64_t offset, std::span<const std::uint64_t> dimensions) {
    std::uint64_t row_bytes = element_bytes_;
    for (const std::uint64_t length : dimensions.subspan(1)) row_bytes *= length;
    const std::uint64_t limit = offset + (dimensions[0] == 0 ? limits::variable_bytes : dimensions[0] * row_bytes);
    std::uint64_t next = offset;
    lexer_.expect("{");
    if (lexer_.accept("}")) return next;
    do {
      if (next >= limit) lexer_.fail(lexer_.peek(), fmt::format("too many values for `{}`", variable_.name));
      if (dimensions.size() > 1 && lexer_.at("{")) {
        read_array(next, dimensions.subspan(1));
        next += row_bytes;
      } else {
        read_element(next);
        next += element_bytes_;
      }
      if (next > limit) lexer_.fail(lexer_.peek(), fmt::format("too many values for `{}`", variable_.name));
    } while (lexer_.accept(","));
    lexer_.expect("}");
    return offset + (next - offset + row_bytes - 1) / row_bytes * row_bytes;
  }

  void read_element(std::uint64_t offset) {
    const Token start = lexer_.peek();
    grow_to(offset + element_bytes_);
    if (lexer_.at(Token::Kind::word) && !lexer_.at("WARP_SZ")) {
      if (is_float(variable_.type) || element_bytes_ < 4)
        lexer_.fail(start, "an address needs a 32- or 64-bit integer");
      read_address({.offset = offset, .bytes = bytes_of(variable_.type)});
      return;
    }
    Constant value = read_constant(lexer_);
    if (lexer_.accept("(")) value = read_masked(start, value.bits, offset);
    const auto bits = bits_as(value, variable_.type);
    if (!bits) lexer_.fail(start, fmt::format("this value is no `.{}`", name_of(variable_.type)));
    for (unsigned byte = 0; byte < bytes_of(variable_.type); ++byte) {
      variable_.initialiser[offset + byte] = static_cast<std::byte>(*bits >> (8 * byte));
    }
  }

 private:
  /// `0xff00(x)` is one byte of x.
  Constant read_masked(const Token& start, std::uint64_t mask, std::uint64_t offset) {
    const unsigned shift = std::countr_zero(mask);
    if (mask == 0 || shift % 8 != 0 || mask >> shift != 0xff) lexer_.fail(start, "a mask must select one whole byte");
    Constant byte;
    if (lexer_.at(Token::Kind::word)) {
      read_address({.offset = offset, .first_byte = shift / 8, .bytes = 1});
    } else {
      byte.bits = (read_integer(lexer_) & mask) >> shift;
    }
    lexer_.expect(")");
    return byte;
  }

  void read_address(Relocation relocation) {
    Token name = lexer_.take();
    relocation.generic = name.text == "generic" && lexer_.accept("(");
    if (relocation.generic) {
      name = lexer_.expect_name();
      lexer_.expect(")");
    }
    const Symbol* symbol = context_.scopes.find(name.text);
    if (symbol == nullptr || (symbol->kind != Symbol::Kind::variable && symbol->kind != Symbol::Kind::function)) {
      lexer_.fail(name, fmt::format("`{}` is no variable or function", name.text), context_.scopes.help_for(name.text));
    }
    const bool is_variable = symbol->kind == Symbol::Kind::variable;
    relocation.target = {.kind = is_variable ? Operand::Kind::variable : Operand::Kind::function,
                         .type = Type::u64,
                         .index = symbol->index,
                         .value = is_variable ? read_offset(lexer_) : 0};
    variable_.relocations.push_back(std::move(relocation));
  }

  void grow_to(std::uint64_t bytes) {
    context_.initialised_bytes += bytes - variable_.initialiser.size();
    if (context_.initialised_bytes > limits::initialised_bytes) {
      lexer_.fail(lexer_.peek(),
                  fmt::format("initialisers hold at most {} MiB in all", limits::initialised_bytes >> 20));
    }
    variable_.initialiser.resize(bytes);
  }

  ParseContext& context_;
  Lexer& lexer_;
  Variable& variable_;
  unsigned element_bytes_;
};

}  // namespace

void read_initialiser(ParseContext& context, Lexer& lexer, const Declaration& declaration, Variable& variable) {
  if (declaration.space != Space::global && declaration.space != Space::constant) {
    lexer.fail(declaration.name, "only `.global` and `.const` variables can have an initialiser");
  }
  std::vector<std::uint64_t> dimensions = declaration.dimensions;
  if (declaration.vector_length > 1) dimensions.push_back(declaration.vector_length);
  InitialiserReader reader(context, lexer, variable, declaration.is_b128 ? 16 : bytes_of(variable.type));
  if (dimensions.empty()) {
    reader.read_element(0);
  } else {
    variable.size = std::max(variable.size, reader.read_array(0, dimensions));
  }
}

}  // namespace warpsim::isa
