#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "isa/source_line.h"

/// The source's own variables and types, from DWARF or from SPIR-V.
namespace warpsim::isa::debug {

/// Into Info::types. The first stands for `void`, and for all that is not understood.
using TypeId = std::uint32_t;

struct Member {
  std::string name;  ///< Empty for a base class, and for an anonymous struct or union.
  TypeId type = 0;
  std::uint64_t offset = 0;
  std::uint32_t first_bit = 0, bits = 0;  ///< Of a bit field.
};

struct Type {
  // clang-format off
  enum class Kind : std::uint8_t {
    unknown, boolean, signed_integer, unsigned_integer, real, bfloat, pointer, reference, array, record,
  };
  // clang-format on

  Kind kind = Kind::unknown;
  std::string name{};
  std::uint64_t bytes = 0;
  TypeId element = 0;  ///< Of an array, or what is pointed to. It never leads back here but by a pointer.
  std::uint64_t count = 0, stride = 0;  ///< Of an array. The count is 0 if it is not declared.
  std::vector<Member> members{};
  std::vector<std::pair<std::string, std::int64_t>> enumerators{};
};

/// Some instructions of one function.
struct Range {
  std::uint32_t function = 0, begin = 0, end = 0;

  bool contains(CodePoint point) const {
    return point.function == function && point.instruction >= begin && point.instruction < end;
  }
};

/// Where a variable is kept.
struct Home {
  enum class Kind : std::uint8_t {
    reg,       ///< In the register `name`.
    pointed,   ///< At `offset` from the address in that register.
    memory,    ///< At `offset` in the PTX variable, or the shader's buffer, `name`.
    constant,  ///< `offset` is its value.
  };

  Kind kind = Kind::reg;
  std::string name{};
  std::int64_t offset = 0;
  std::optional<Range> range{};  ///< None: throughout its scope.
};

struct Variable {
  std::string name;
  TypeId type = 0;
  bool is_parameter = false;
  std::vector<Home> homes{};  ///< Where none applies, it has been optimised away.

  const Home* home_at(CodePoint point) const;
};

/// The module, a function, an inlined call, or a block.
struct Scope {
  std::uint32_t parent = 0;
  std::string function{};  ///< Empty for the module and for a block.
  /// A shader's functions have none: the PTX's own lines tell where they are.
  std::vector<Range> ranges{};
  std::optional<SourceLine> call{};  ///< Of an inlined one.
  std::vector<Variable> variables{};
};

struct Info {
  std::vector<Type> types{1};
  std::vector<Scope> scopes{1};  ///< The first is the module's. Each stands after its parent.

  bool is_empty() const { return scopes.size() == 1 && scopes[0].variables.empty(); }
  /// The innermost scope whose ranges hold the instruction, or 0.
  std::uint32_t scope_at(CodePoint point) const;
  /// The parameter of a function of the module, or null.
  const Variable* parameter(std::uint32_t function, std::size_t index) const;

  /// `name`, and the indices and members that lead to these bytes of it: `tile[2][5]`, `pairs[3].high`.
  std::string name_part(std::string name, TypeId type, std::int64_t offset, std::uint64_t bytes) const;
  /// The same, for bytes that are counted from an array's first element.
  std::string name_element(const std::string& name, TypeId element, std::uint64_t stride, std::int64_t offset,
                           std::uint64_t bytes) const;
  /// The same, for bytes of a PTX variable. That may hold all of a function's locals.
  std::optional<std::string> name_place(const std::string& symbol, std::int64_t offset, std::uint64_t bytes) const;
};

/// Gives the same Info each time. Reading it is slow, so that waits until it is first wanted.
using Source = std::function<const Info&()>;
Source once(std::function<Info()> read);
/// Of code that has none.
const Info& nothing();

/// Whether the PTX holds any DWARF.
bool has_dwarf(const Module& module);

}  // namespace warpsim::isa::debug
