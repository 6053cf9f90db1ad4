#pragma once

#include <set>
#include <unordered_map>

#include "frontend/lang/shader/lower/lower.h"
#include "frontend/lang/shader/ptx/builder.h"
#include "frontend/lang/shader/ptx/kernel_text.h"
#include "frontend/lang/shader/spirv/limits.h"
#include "frontend/lang/shader/spirv/types.h"

namespace warpsim::shader {

/// SPIR-V's pointers never exist at run time: each is resolved to a place while lowering.
struct Pointer {
  Id variable = 0;
  std::string name;  ///< As the shader would write it.
  Placed placed;
  std::optional<isa::Space> space;  ///< None for a variable that lives in Context::slots.

  std::size_t slot = 0;
  Id constant = 0;   ///< If set, `slot` counts in the scalars of this constant, not in Context::slots.
  Scalar component;  ///< If set, the pointer is to this component of the vector at `slot`.
  std::uint64_t component_count = 0;

  std::string symbol;  ///< The PTX variable, unless the memory is a resource's.
  std::optional<std::size_t> resource, field;
  Scalar displacement;             ///< If set, it is added to `placed.offset`.
  std::uint64_t alignment = 16;    ///< Of the displacement.
  bool is_coherent = false;        ///< A load sees what other workgroups have written.
  Scalar is_inside = truth(true);  ///< With robust access, false where an index has left the resource.

  const Type& type() const { return *placed.type; }
};

/// For Context::count_copies: a step of a search takes about as long as copying so many scalars.
constexpr std::uint64_t search_cost = 8;

/// What the parts of the lowering share.
struct Context {
  static constexpr std::size_t lanes_slot = 0;   ///< The lanes that entered this branch or loop lap together.
  static constexpr std::size_t escape_slot = 1;  ///< Which construct a `break`, `continue` or `return` is bound for.

  Context(const Compiled& shader, const LowerOptions& options, std::set<Id>& indexed_variables);

  const Type& type(Id id) const { return types.at(id); }
  const Type& type_of(Id value) const;
  const Value& value(Id id) const;
  Scalar scalar(Id id) const { return value(id).at(0); }
  const Pointer& pointer(Id id) const;
  /// What a pointer without a space indexes.
  const Value& slots_of(const Pointer& pointer) const {
    return pointer.constant != 0 ? value(pointer.constant) : slots;
  }
  /// The value of an operand that must be a constant.
  std::uint64_t literal(Id id) const;

  void define(const Inst& inst, Value value);
  void define(Id id, Pointer pointer);
  /// As `define`, for a result that may not yet fit a type of 8 or 16 bits.
  void define_narrowed(const Inst& inst, Value value);
  /// Defines each component of the result from that component of the operands, from `first` on.
  void define_each(const Inst& inst, std::size_t first, const std::function<Scalar(const Value&)>& compute);
  /// A register in which the values of a slot on several paths meet, named after its variable.
  Scalar register_for(std::size_t slot, Rep rep);
  /// A value of this type, all of whose scalars are `like`.
  Value filled(const Type& type, Scalar like);

  /// Between a scalar and the bits that store it, which are in an i32 or i64.
  Scalar to_bits(Scalar value, const Type& type);
  Scalar from_bits(Scalar bits, const Type& type);
  Scalar narrow(Scalar value, const Type& type);
  Scalar call_math(std::string_view name, const Value& arguments, Rep result);
  /// Reports an index outside `0 <= index < length` when it happens.
  void check_index(const std::string& name, Scalar index, Scalar length);
  /// The same for an index into a resource. Robust access goes on after it, and the result says whether it is inside.
  Scalar check_resource_index(const std::string& name, Scalar index, Scalar length);
  /// Runs `access` in the lanes for which `is_inside` holds. The others get zeros.
  Value only_inside(Scalar is_inside, const std::function<Value()>& access);
  /// A load from memory that is never written, so that the initialisation checker follows the unset value.
  Statement read_unset(Scalar to, Id variable);
  /// Loads a kernel parameter. For Part::contents, see `parameter_name`.
  Scalar parameter(std::size_t resource, Parameter::Part part);
  const std::string& parameter_name(std::size_t resource, Parameter::Part part);

  /// Counts work that grows with the data, so that no module can make lowering slow. Refuses what is past a limit.
  void count_copies(std::uint64_t scalars);
  /// The same, for one value.
  void count_value(std::uint64_t scalars);

  [[noreturn]] void fail(const std::string& message, std::string help = {}) const;
  [[noreturn]] void refuse(const std::string& what, std::string help = {}) const;
  /// For what glslang makes of HLSL. The help names the other compilers.
  [[noreturn]] void refuse_translation(const std::string& what, std::string_view help = {}) const;

  const Compiled& shader;
  const Program& program;
  const LowerOptions& options;
  /// Variables found to be indexed at run time. They live in local memory from the next attempt on.
  std::set<Id>& indexed_variables;

  Builder code;
  KernelText text;
  Lowered result;
  std::map<Id, Type> types;
  std::unordered_map<Id, Value> values;
  std::unordered_map<Id, Pointer> pointers;
  std::map<Id, std::string> unsupported;                           ///< Globals that are refused once they are used.
  const std::map<Id, Id> constant_copies;                          ///< See `find_constant_copies`.
  std::map<Id, std::string> local_symbols;                         ///< By variable.
  std::map<std::pair<isa::Space, std::string>, Pointer> memories;  ///< By the name that a finding gives.
  std::set<std::size_t> coherent_images;                           ///< By resource.
  std::map<std::size_t, const Type*> images;                       ///< By resource.
  std::map<const Inst*, Scalar> corrected_stores;                  ///< What these store in place of their operand.
  /// What the variables in registers hold on the path that is being lowered.
  Value slots;
  std::map<std::size_t, std::string> slot_names;

 private:
  void report_index(std::string_view reporter, const std::string& name, Scalar index, Scalar length);

  std::map<std::pair<std::size_t, Parameter::Part>, std::string> parameter_names_;
  std::uint64_t copies_ = 0;
};

Rep rep_of(const Type& type);

// Each family lowers an instruction, or returns false if it is not one of its own.
bool lower_direct3d(Context& context, const Inst& inst, const Direct3d& direct3d);
bool lower_arithmetic(Context& context, const Inst& inst);
bool lower_conversion(Context& context, const Inst& inst);
bool lower_composite(Context& context, const Inst& inst);
bool lower_memory(Context& context, const Inst& inst);
bool lower_synchronisation(Context& context, const Inst& inst);
bool lower_image(Context& context, const Inst& inst);
bool lower_sampling(Context& context, const Inst& inst);
bool lower_subgroup(Context& context, const Inst& inst);
bool lower_glsl_scalar(Context& context, const Inst& inst);
bool lower_glsl_vector(Context& context, const Inst& inst);
void lower_printf(Context& context, const Inst& inst);
/// Any instruction but control flow.
void lower_instruction(Context& context, const Inst& inst);

void lower_globals(Context& context);
/// glslang indexes a constant array by first copying all of it to a variable. These are such variables' constants.
std::map<Id, Id> find_constant_copies(const Program& program);
void declare_variable(Context& context, const Inst& inst);
/// The variables that are in memory, with their types.
isa::debug::Info describe_variables(const Context& context);
void declare_resource(Context& context, const Inst& inst);
/// None if the built-in is not supported.
std::optional<Value> built_in_value(Context& context, spv::BuiltIn which, const Type& type);
void lower_entry_point(Context& context);

/// Refuses an instruction that shows that glslang, or Slang, has mistranslated the HLSL.
void refuse_mistranslation(Context& context, const Inst& inst);
void refuse_slang_mistranslation(const Context& context, const Inst& inst);
/// A copy of the type of an HLSL constant buffer, laid out by Direct3D's rules.
const Type& with_constant_buffer_layout(Context& context, const Type& block, const Direct3d& direct3d);
/// Whether a variable, or a member of a struct, is `coherent` or `volatile`.
bool is_declared_coherent(const Context& context, Id id, std::uint32_t member = Program::whole);
/// Of used resources that share a binding, makes the later ones views of the first.
void link_views(Context& context);

/// The definition of a value, past any multiplication by one of the markers of HLSL's repairs.
const Inst* without_marks(const Program& program, Id id);

/// As a cast in C does, between two different scalar types.
Scalar convert_number(Builder& code, Scalar value, const Type& from, const Type& to);
/// The same string of bits, lowest first, in integers of another width.
Value regroup_bits(Builder& code, const Value& parts, unsigned from_bits, unsigned to_bits);
Value bit_cast(Context& context, Id operand, const Type& type);

// Memory, for the families that reach it.
Value load(Context& context, const Pointer& pointer, bool only_if_used = false);
void store(Context& context, const Pointer& pointer, const Value& value);
/// `[?+16]`, and the register for the `?` if there is one.
std::pair<std::string, Value> address_of(Context& context, const Pointer& pointer, std::uint64_t offset);
std::string_view space_suffix(const Pointer& pointer);
/// `ld`, or `ld.volatile` for a coherent resource.
std::string_view load_opcode(const Pointer& pointer);
/// Whether an access through the pointer takes place. With robust access, a buffer may be smaller than its block.
Scalar is_inside_resource(Context& context, const Pointer& pointer);

/// Reads a texel of a texture's mip level, which must have it.
Value fetch_from_level(Context& context, std::size_t texture, const Value& coordinates, Scalar level);

// Subgroups, for control flow and built-ins.
Rep lane_mask_rep(const Context& context);
/// The lanes of the current branch or loop lap for which `condition` holds.
Scalar ballot(Context& context, Scalar condition);
Scalar lane_index(Context& context);
/// The lanes of the current branch or loop lap, as the operand of a `*.sync` instruction.
Scalar member_mask(Context& context);
/// A mask as a `uvec4` or a `uint64_t`.
Value mask_value(Context& context, Scalar mask, const Type& type);

/// The slots of the variables that a loop may assign to.
std::set<std::size_t> slots_changed_in_loop(Context& context, Id header, Id merge);

}  // namespace warpsim::shader
