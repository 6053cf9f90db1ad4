#include "isa/ptx/parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "isa/ptx/constant.h"
#include "isa/ptx/function_reader.h"
#include "isa/ptx/initialiser.h"
#include "isa/ptx/limits.h"
#include "isa/suggest.h"

namespace warpsim::isa {
namespace {

bool same_sizes(const std::vector<Declaration>& a, const std::vector<Declaration>& b) {
  return std::ranges::equal(a, b, {}, &Declaration::size, &Declaration::size);
}

/// Reads all of the module's own declarations before any initialiser or body, so their order does not matter.
class ModuleReader {
 public:
  explicit ModuleReader(Module& module) : module_(module), context_{module}, lexer_(module) {}

  void read() {
    while (!lexer_.at(Token::Kind::end)) read_statement();
    for (const auto& [alias, target] : aliases_) function_named(alias) = function_named(target);
    for (Initialiser& pending : initialisers_) {
      read_initialiser(context_, pending.lexer, pending.declaration, module_.variables[pending.variable]);
      if (!pending.lexer.at(",")) pending.lexer.expect(";");
    }
    for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
      read_function(context_, bodies_[index], index);
      context_.locations.finish(module_.functions[index]);
    }
  }

 private:
  struct Initialiser {
    Lexer lexer;
    Declaration declaration;
    std::uint32_t variable = 0;
  };

  void read_statement() {
    if (lexer_.accept(".version")) {
      module_.version = lexer_.expect(Token::Kind::number, "a version").text;
    } else if (lexer_.accept(".target")) {
      module_.target = lexer_.expect_name().text;
      while (lexer_.accept(",")) module_.target += fmt::format(", {}", lexer_.expect_name().text);
    } else if (lexer_.accept(".address_size")) {
      read_address_size();
    } else if (lexer_.accept(".file")) {
      context_.locations.read_file(lexer_);
    } else if (lexer_.accept(".loc")) {
      context_.locations.read_location(lexer_);
    } else if (lexer_.accept(".pragma")) {
      read_pragma(lexer_);
    } else if (lexer_.accept(".section")) {
      context_.locations.read_section(lexer_);
    } else if (lexer_.accept(".alias")) {
      const Token alias = lexer_.expect_name();
      lexer_.expect(",");
      aliases_.emplace_back(alias, lexer_.expect_name());
      lexer_.expect(";");
    } else if (!lexer_.accept(";")) {
      read_definition();
    }
  }

  void read_address_size() {
    const Token token = lexer_.peek();
    if (read_count(lexer_, "an address size") == 64) return;
    lexer_.fail(token, fmt::format("`.address_size {}` is not supported", token.text), "compile for 64-bit addresses");
  }

  void read_definition() {
    const bool is_extern = lexer_.accept(".extern");
    if (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common")) lexer_.take();
    if (lexer_.at(".entry") || lexer_.at(".func")) return read_function_header();
    if (at_declaration(lexer_)) return read_variables(is_extern);
    if (!lexer_.at(Token::Kind::directive)) lexer_.fail_expected("a PTX directive such as `.entry`");
    const Token token = lexer_.peek();
    lexer_.fail(token, fmt::format("unknown directive `{}`", token.text),
                did_you_mean(nearest(token.text, {".version", ".target", ".address_size", ".file", ".pragma",
                                                  ".section", ".alias", ".extern", ".visible", ".weak", ".common",
                                                  ".entry", ".func", ".global", ".const", ".shared"})));
  }

  void read_function_header() {
    Function function{.is_kernel = lexer_.take().text == ".entry"};
    if (lexer_.accept(".attribute")) skip_attribute(lexer_);
    Signature signature;
    if (!function.is_kernel) signature.results = read_parameters(lexer_);
    const Token name = lexer_.expect_name();
    signature.parameters = read_parameters(lexer_);
    read_function_directives(lexer_, function);
    function.name = name.text;
    function.line = name.line;
    function.is_defined = lexer_.at("{");
    add_function(name, std::move(function), std::move(signature));
    if (lexer_.at("{")) {
      const std::size_t statements = lexer_.skip_block();
      if ((statements_ += statements) > limits::statements) {
        lexer_.fail(name, fmt::format("the functions of a file have at most {} statements in all", limits::statements));
      }
      module_.functions[function_named(name).index].body.reserve(statements + 1);
    } else if (!lexer_.accept(";")) {
      lexer_.fail_expected("`{` or `;`");
    }
  }

  void add_function(const Token& name, Function function, Signature signature) {
    const Symbol* known = context_.scopes.find(name.text);
    if (known == nullptr || known->kind != Symbol::Kind::function) {
      context_.scopes.declare(lexer_, name, {Symbol::Kind::function, static_cast<std::uint32_t>(bodies_.size())});
      module_.functions.push_back(std::move(function));
      context_.signatures.push_back(std::move(signature));
      bodies_.push_back(lexer_);
      return;
    }
    Function& earlier = module_.functions[known->index];
    Signature& declared = context_.signatures[known->index];
    if (earlier.is_defined && function.is_defined) {
      lexer_.fail(name, fmt::format("`{}` is already defined on line {}", name.text, earlier.line));
    }
    if (earlier.is_kernel != function.is_kernel || !same_sizes(declared.results, signature.results) ||
        !same_sizes(declared.parameters, signature.parameters)) {
      lexer_.fail(name, fmt::format("`{}` differs from its declaration on line {}", name.text, earlier.line));
    }
    if (!function.is_defined) return;
    earlier = std::move(function);
    declared = std::move(signature);
    bodies_[known->index] = lexer_;
  }

  Symbol& function_named(const Token& name) {
    Symbol* symbol = context_.scopes.find(name.text);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::function) return *symbol;
    lexer_.fail(name, fmt::format("`{}` is no function", name.text), context_.scopes.help_for(name.text));
  }

  void read_variables(bool is_extern) {
    const Token start = lexer_.peek();
    Declaration specifiers = read_specifiers(lexer_);
    specifiers.is_extern = is_extern;
    if (!specifiers.is_texture && (!specifiers.space || specifiers.space == Space::param)) {
      lexer_.fail(start, fmt::format("`{}` must be declared inside a function", start.text));
    }
    do {
      const Declaration declaration = read_declarator(lexer_, specifiers);
      if (declaration.is_texture) {
        context_.scopes.declare(lexer_, declaration.name, {Symbol::Kind::texture});
        module_.texture_names.emplace_back(declaration.name.text);
        if (lexer_.accept("=")) skip_initialiser();
        continue;
      }
      std::uint32_t index = 0;
      for (const Declaration& single : context_.expand(lexer_, declaration)) index = add_variable(single);
      if (declaration.numbered || !lexer_.accept("=")) continue;
      if (is_extern) lexer_.fail(declaration.name, "an `.extern` variable cannot have an initialiser");
      initialisers_.push_back({lexer_, declaration, index});
      skip_initialiser();
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::uint32_t add_variable(const Declaration& declaration) {
    const Symbol* known = context_.scopes.find(declaration.name.text);
    if (known != nullptr && known->kind == Symbol::Kind::variable) {
      Variable& earlier = module_.variables[known->index];
      if (earlier.space == declaration.space && (earlier.is_extern || declaration.is_extern)) {
        if (!declaration.is_extern) earlier = declaration.variable(std::nullopt);
        return known->index;
      }
    }
    const auto index = static_cast<std::uint32_t>(module_.variables.size());
    context_.scopes.declare(lexer_, declaration.name, {Symbol::Kind::variable, index});
    module_.variables.push_back(declaration.variable(std::nullopt));
    return index;
  }

  void skip_initialiser() {
    if (lexer_.at("{")) {
      lexer_.skip_block();
    } else {
      while (!lexer_.at(",") && !lexer_.at(";") && !lexer_.at(Token::Kind::end)) lexer_.take();
    }
  }

  Module& module_;
  ParseContext context_;
  Lexer lexer_;
  std::vector<Lexer> bodies_;  // By function.
  std::vector<Initialiser> initialisers_;
  std::vector<std::pair<Token, Token>> aliases_;
  std::size_t statements_ = 0;
};

}  // namespace

std::vector<Declaration> ParseContext::expand(const Lexer& lexer, const Declaration& declaration) {
  if (!declaration.numbered) return {declaration};
  numbered_variables += *declaration.numbered;
  if (numbered_variables > limits::numbered_variables) {
    lexer.fail(declaration.name,
               fmt::format("`name<N>` declares at most {} variables in a file", limits::numbered_variables));
  }
  if (declaration.name.text.size() > limits::numbered_name) {
    lexer.fail(declaration.name, fmt::format("the name of `name<N>` has at most {} characters", limits::numbered_name));
  }
  std::vector<Declaration> all(*declaration.numbered, declaration);
  for (std::size_t number = 0; number < all.size(); ++number) {
    all[number].name.text = made_names.emplace_back(fmt::format("{}{}", declaration.name.text, number));
  }
  return all;
}

Module parse_ptx(std::string text, std::string file_name) {
  if (text.size() > limits::file_bytes) {
    throw InputError(fmt::format("a PTX file has at most {} MiB", limits::file_bytes >> 20), {},
                     {std::move(file_name)});
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  text.erase(text.find_last_not_of('\0') + 1);  // NVRTC and fat binaries count the terminator in the size.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  Module module{.name = std::move(file_name), .text = std::move(text)};
  ModuleReader(module).read();
  return module;
}

}  // namespace warpsim::isa
