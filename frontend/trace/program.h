#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "isa/module.h"

namespace warpsim::trace {

/// An index into Program::code.
using Pc = std::uint32_t;

/// A value that an instruction writes: a register, or `[0]`, `[1]` and so on for the elements that a store writes.
struct Result {
  std::string name;
  isa::Type type = isa::Type::b32;
  std::string variable{};  ///< Of the source, if the register then holds one.

  bool is_stored() const { return name.starts_with('['); }
};

struct CodeLine {
  std::string text;
  std::string label;
  std::uint32_t ptx_line = 0;
  std::uint32_t file = 0, line = 0;  ///< `file` is into Program::files.
  bool is_branch = false;            ///< A guarded `bra`, which is what the statistics count.
  std::vector<Result> results;
};

struct SourceFile {
  std::string name;
  std::optional<std::string> text;  ///< None for a library's header, or a file that could not be read.
};

struct CodeBlock {
  Pc begin = 0, end = 0;
  std::vector<Pc> successors;
  std::optional<Pc> reconvergence;  ///< Of a block with several successors that are not early returns.
};

struct CodeFunction {
  std::string name;
  Pc begin = 0, end = 0;
};

/// How the source divides a variable's bytes: an array of this shape, whose elements may have members.
/// A function's local memory is one element, and its variables are the members.
struct Layout {
  struct Member {
    std::string name;
    std::uint64_t offset = 0, bytes = 0;
  };

  std::vector<std::uint64_t> shape;
  std::uint64_t element_bytes = 1;
  std::vector<Member> members{};

  /// `tile[2][5]`, `pairs[3].high`, or `count` for a local variable.
  std::string name_part(const std::string& name, std::uint64_t offset, std::uint64_t bytes) const;
};

/// A kernel and the functions that it may call, as plain data that needs no PTX parser. The kernel is first.
struct Program {
  std::vector<SourceFile> files;
  std::vector<CodeFunction> functions;
  std::vector<CodeLine> code;
  std::vector<CodeBlock> blocks;
  std::map<std::string, Layout> layouts;  ///< By Access::name.
};

/// A Program with the way back to the module that it describes.
struct ProgramIndex {
  ProgramIndex(const report::LaunchContext& context, std::uint32_t kernel);

  Pc pc_of(isa::CodePoint point) const { return first_pc[point.function] + point.instruction; }

  Program program;
  std::vector<Pc> first_pc;                               ///< By Module::functions.
  std::vector<std::vector<isa::Operand>> result_sources;  ///< By pc: the register or constant behind each Result.
};

/// The type in which to show a register operand's bits.
isa::Type shown_type(const isa::Operand& operand, const isa::Register& declared);

}  // namespace warpsim::trace
