#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace warpsim::shader {

using Id = std::uint32_t;

/// The specification's name for a value of an enumeration such as `Op`, `Capability` or `GLSLstd450`.
std::string spirv_name(std::string_view enumeration, std::uint32_t value);

/// A module may have been saved on a machine of the other byte order.
std::string in_native_byte_order(std::string bytes);

/// A line of source. `file` is the id of its OpString; 0 means unknown.
struct Line {
  Id file = 0;
  std::uint32_t number = 0;
  std::uint32_t call = 0;  ///< Once lowered: the inlined call that it is in, from KernelText::add_call.
  bool operator==(const Line&) const = default;
};

struct Inst {
  spv::Op op = spv::OpNop;
  Id type = 0, result = 0;
  std::vector<std::uint32_t> operands;  ///< Those after the type and the result.
  Line line;
  const Inst* next = nullptr;  ///< In the body of its block.

  std::uint32_t operator[](std::size_t index) const { return operands.at(index); }
  std::span<const std::uint32_t> from(std::size_t index) const;
  /// A literal of one or two words that ends the instruction.
  std::uint64_t number(std::size_t index) const {
    return (*this)[index] | (index + 1 < operands.size() ? std::uint64_t{operands[index + 1]} << 32 : 0);
  }
  std::string text(std::size_t index) const;
};

/// The instructions of a module, each with the line of the OpLine before it. Throws isa::InputError.
std::vector<Inst> decode_module(std::string_view bytes, const std::string& file);

struct Block {
  Id label = 0;
  std::vector<Inst> phis, body;
  std::optional<Inst> merge;
  Inst terminator;
};

struct Function {
  Inst header;
  std::vector<Inst> parameters;
  std::vector<Block> blocks;
};

struct EntryPoint {
  std::uint32_t stage = spv::ExecutionModelGLCompute;
  Id function = 0;
  std::string name;
};

/// A SPIR-V module, indexed for look-up. It need not be valid, so enumerators are kept as plain words.
/// A look-up of something absent throws std::out_of_range.
class Program {
 public:
  /// Throws isa::InputError if the bytes are not a sequence of SPIR-V instructions, or are past a limit.
  Program(std::string_view bytes, const std::string& file) : Program(decode_module(bytes, file), file) {}
  Program(std::vector<Inst> code, const std::string& file);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  static constexpr std::uint32_t whole = UINT32_MAX;
  /// The first operand of a decoration (0 if it has none) on `id` or on one of its members.
  std::optional<std::uint32_t> decoration(Id id, spv::Decoration which, std::uint32_t member = whole) const;
  std::string name(Id id, std::uint32_t member = whole) const;
  const Inst* definition(Id id) const;
  /// At least as many as the instructions that use `id`: a literal of the same value counts too.
  unsigned mentions(Id id) const { return mentions_.contains(id) ? mentions_.at(id) : 0; }
  const Block& block(Id label) const { return *blocks_.at(label); }
  std::vector<Id> successors(const Block& block) const;
  /// The values and targets of an OpSwitch, without the default.
  std::vector<std::pair<std::uint64_t, Id>> cases(const Inst& inst) const;

  bool is_hlsl = false;
  std::vector<std::uint32_t> capabilities;
  std::vector<EntryPoint> entry_points;
  std::vector<Inst> execution_modes;
  std::map<Id, std::string> strings;  ///< OpString and OpExtInstImport.
  std::vector<Inst> globals;          ///< Types, constants and variables, in order.
  std::map<Id, Function> functions;

 private:
  void read(std::vector<Inst> code, const std::string& file);
  bool read_annotation(const Inst& inst);
  void read_code(Inst inst, Function& function);
  void read_name(Id id, std::uint32_t member, std::string text);
  void index_definitions();

  bool is_from_slang_ = false;
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
  std::map<std::pair<Id, std::uint32_t>, std::string> names_;
  std::unordered_map<Id, const Inst*> definitions_;
  std::unordered_map<Id, const Block*> blocks_;
  std::unordered_map<Id, unsigned> mentions_;
};

/// How many branches and loops are open at once, in the function that has most.
std::size_t deepest_nesting(const Program& program);
/// The limits that show without lowering. The module need not be valid. Throws isa::InputError.
void check_limits(const Program& program, const std::string& file);

}  // namespace warpsim::shader
