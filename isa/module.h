#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/error.h"
#include "isa/instruction.h"

namespace warpsim::isa {

/// One `.loc`.
struct Location {
  std::uint32_t file = 0;  ///< Into Module::files.
  std::uint32_t line = 0;  ///< 0 where the compiler knew none.
  std::uint32_t column = 0;
  std::uint32_t inlined_at = 0;  ///< Into Module::locations; 0 if not inlined.
  std::uint32_t function = 0;    ///< Into Module::inlined_names, if it is inlined.
};

/// An address that an initialiser holds, known only once the module is loaded.
struct Relocation {
  std::uint64_t offset = 0;  ///< In the variable.
  Operand target;            ///< A variable with its addend, or a function.
  bool generic = false;      ///< `generic(name)`
  unsigned first_byte = 0;   ///< The part of the address that is stored; `0xff00(name)` is one byte from byte 1.
  unsigned bytes = 8;
};

/// Anything declared in a state space other than `.reg`: parameters and call arguments too.
struct Variable {
  std::string name;
  Space space = Space::global;
  Type type = Type::b8;
  std::uint64_t size = 0;  ///< Bytes; 0 for `.extern .shared name[]`.
  std::uint32_t alignment = 1;
  bool is_array = false;
  bool is_extern = false;
  std::optional<std::uint32_t> owner;  ///< The function that declares it.
  std::vector<std::byte> initialiser;  ///< May be shorter than `size`; the rest is zero.
  std::vector<Relocation> relocations;
  std::uint32_t line = 0;
};

struct Register {
  std::string name;  ///< Unique in its function.
  Type type = Type::b32;
};

struct Label {
  std::string name;               ///< Unique in its function.
  std::uint32_t instruction = 0;  ///< Into Function::body.
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;
  /// Each is a variable in Space::param or, in a `.func`, a register.
  std::vector<Operand> parameters, results;
  std::vector<Register> registers;  ///< Those that are used.
  /// Control never runs off the end and no label stands there: the parser adds the `ret` that is left out.
  std::vector<Instruction> body;
  std::vector<Label> labels;
  std::optional<std::array<std::uint32_t, 3>> required_block, largest_block;  ///< `.reqntid`, `.maxntid`
  std::uint32_t line = 0;
  std::optional<std::array<std::uint32_t, 3>> required_cluster{};  ///< `.reqnctapercluster`
  std::optional<std::uint32_t> largest_cluster{};                  ///< `.maxclusterrank`
  bool needs_cluster = false;                                      ///< `.explicitcluster`
};

/// One instruction of a module.
struct CodePoint {
  std::uint32_t function = 0;
  std::uint32_t instruction = 0;
  auto operator<=>(const CodePoint&) const = default;
};

struct Module {
  std::string name;  ///< Of the PTX file, for messages.
  std::string text;  ///< The PTX that Instruction::line counts in.
  std::string version = "7.8";
  std::string target = "sm_80";    ///< With its options: `sm_80, debug`.
  std::vector<std::string> files;  ///< From `.file`.
  std::vector<Location> locations = std::vector<Location>(1);
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<std::string>
      texture_names;  ///< Of `.texref`, `.surfref` and `.samplerref` variables; each use is refused.
  std::vector<std::string> inlined_names = std::vector<std::string>(1);  ///< The first is empty: the name is unknown.

  const Instruction& at(CodePoint point) const { return functions[point.function].body[point.instruction]; }
  /// A place in `text`, with its line, for an InputError.
  Position position(std::uint32_t line, std::uint32_t column = 0) const;
};

}  // namespace warpsim::isa
