#include "isa/ptx/declaration.h"

#include <fmt/format.h>

#include <bit>

#include "isa/ptx/constant.h"
#include "isa/ptx/limits.h"
#include "isa/suggest.h"

namespace warpsim::isa {
namespace {

std::uint32_t read_alignment(Lexer& lexer) {
  const Token token = lexer.peek();
  const std::uint32_t alignment = read_count(lexer, "an alignment");
  if (!std::has_single_bit(alignment) || alignment > limits::alignment) {
    lexer.fail(token, fmt::format("an alignment must be a power of two up to {}", limits::alignment));
  }
  return alignment;
}

/// `.ptr .global .align 8` describes what a parameter points to, not the parameter.
void skip_pointee(Lexer& lexer) {
  if (at_declaration(lexer)) lexer.take();
  if (lexer.accept(".align")) read_alignment(lexer);
}

void read_type(Lexer& lexer, Declaration& declaration) {
  const Token token = lexer.take();
  if (token.text == ".texref" || token.text == ".surfref" || token.text == ".samplerref") {
    declaration.is_texture = true;
    declaration.type = Type::b64;
  } else if (token.text == ".b128") {
    declaration.is_b128 = true;
    declaration.type = Type::b64;
  } else if (const auto type = type_named(token.text.substr(1)); type && (*type == Type::pred || bits_of(*type) >= 8)) {
    if (*type == Type::pred && declaration.space) lexer.fail(token, "only a register can be a predicate");
    declaration.type = *type;
  } else {
    lexer.fail(
        token, fmt::format("unknown type `{}`", token.text),
        did_you_mean(nearest(token.text, {".b32", ".b64", ".b16", ".b8", ".u32", ".u64", ".u16", ".u8", ".s32", ".s64",
                                          ".s16", ".s8", ".f32", ".f64", ".f16", ".f16x2", ".pred", ".align"})));
  }
}

void read_dimensions(Lexer& lexer, Declaration& declaration) {
  std::uint64_t bytes = declaration.size();
  while (lexer.accept("[")) {
    const bool first = declaration.dimensions.empty();
    const std::uint64_t length = first && lexer.at("]") ? 0 : read_integer(lexer);
    lexer.expect("]");
    if (length == 0 && !first) lexer.fail(declaration.name, "only the first dimension of an array may be empty");
    if (length > limits::variable_bytes / bytes || declaration.dimensions.size() == limits::nesting) {
      lexer.fail(declaration.name, fmt::format("a variable has at most {} GiB and {} dimensions",
                                               limits::variable_bytes >> 30, limits::nesting));
    }
    bytes *= std::max<std::uint64_t>(length, 1);
    declaration.dimensions.push_back(length);
  }
}

std::array<std::uint32_t, 3> read_block_size(Lexer& lexer) {
  std::array<std::uint32_t, 3> size{1, 1, 1};
  for (std::size_t axis = 0; axis < size.size() && (axis == 0 || lexer.accept(",")); ++axis) {
    size[axis] = read_count(lexer, "a size");
  }
  return size;
}

}  // namespace

std::uint64_t Declaration::size() const {
  std::uint64_t bytes = std::uint64_t{bytes_of(type)} * scalars();
  for (const std::uint64_t length : dimensions) bytes *= length;
  return bytes;
}

Variable Declaration::variable(std::optional<std::uint32_t> owner) const {
  const std::uint32_t element = bytes_of(type) * scalars();
  return {.name = std::string(name.text),
          .space = space.value_or(Space::local),
          .type = type,
          .size = size(),
          .alignment = alignment != 0 ? alignment : element,
          .is_array = !dimensions.empty() || element != bytes_of(type),
          .is_extern = is_extern,
          .owner = owner,
          .line = name.line};
}

bool at_declaration(const Lexer& lexer) {
  return lexer.at(Token::Kind::directive) &&
         (lexer.at(".reg") || lexer.at(".tex") || space_named(lexer.peek().text.substr(1)));
}

Declaration read_specifiers(Lexer& lexer) {
  if (!at_declaration(lexer)) lexer.fail_expected("`.reg` or a state space such as `.param`");
  const std::string_view space = lexer.take().text.substr(1);
  Declaration declaration{.space = space_named(space), .is_texture = space == "tex"};
  bool typed = false;
  while (lexer.at(Token::Kind::directive)) {
    if (lexer.accept(".align")) {
      declaration.alignment = read_alignment(lexer);
    } else if (lexer.at(".v2") || lexer.at(".v4") || lexer.at(".v8")) {
      declaration.vector_length = lexer.take().text.back() - '0';
    } else if (lexer.accept(".ptr")) {
      skip_pointee(lexer);
    } else if (lexer.accept(".attribute")) {
      skip_attribute(lexer);
    } else if (typed) {
      lexer.fail_expected("a name");
    } else {
      read_type(lexer, declaration);
      typed = true;
    }
  }
  if (!typed) lexer.fail_expected("a type such as `.b32`");
  return declaration;
}

Declaration read_declarator(Lexer& lexer, Declaration specifiers) {
  specifiers.name = lexer.expect_name();
  if (lexer.accept("<")) {
    specifiers.numbered = read_count(lexer, "a count");
    lexer.expect(">");
  } else if (specifiers.space) {
    read_dimensions(lexer, specifiers);
  }
  return specifiers;
}

std::vector<Declaration> read_parameters(Lexer& lexer) {
  std::vector<Declaration> list;
  if (!lexer.accept("(") || lexer.accept(")")) return list;
  do {
    const Declaration& added = list.emplace_back(read_declarator(lexer, read_specifiers(lexer)));
    if (added.space.value_or(Space::param) != Space::param || added.numbered)
      lexer.fail(added.name, "a parameter must be one `.param` variable or register");
  } while (lexer.accept(","));
  lexer.expect(")");
  return list;
}

void read_function_directives(Lexer& lexer, Function& function) {
  for (;;) {
    if (lexer.accept(".reqntid")) {
      function.required_block = read_block_size(lexer);
    } else if (lexer.accept(".maxntid")) {
      function.largest_block = read_block_size(lexer);
    } else if (lexer.accept(".reqnctapercluster")) {
      function.required_cluster = read_block_size(lexer);
    } else if (lexer.accept(".maxclusterrank")) {
      function.largest_cluster = read_block_size(lexer)[0];
    } else if (lexer.accept(".explicitcluster")) {
      function.needs_cluster = true;
    } else if (lexer.accept(".pragma")) {
      read_pragma(lexer);
    } else if (lexer.accept(".minnctapersm") || lexer.accept(".maxnctapersm") || lexer.accept(".maxnreg") ||
               lexer.accept(".abi_preserve") || lexer.accept(".abi_preserve_control") ||
               lexer.accept(".local_maxnreg")) {
      read_block_size(lexer);
    } else if (!lexer.accept(".noreturn")) {
      return;
    }
  }
}

std::vector<std::string> read_pragma(Lexer& lexer) {
  std::vector<std::string> strings;
  do strings.push_back(lexer.expect_string());
  while (lexer.accept(","));
  lexer.expect(";");
  return strings;
}

void skip_attribute(Lexer& lexer) {
  lexer.expect("(");
  for (std::size_t depth = 1; depth != 0; lexer.take()) {
    if (lexer.at(Token::Kind::end)) lexer.fail_expected("`)`");
    if (lexer.at("(")) ++depth;
    if (lexer.at(")")) --depth;
  }
}

}  // namespace warpsim::isa
