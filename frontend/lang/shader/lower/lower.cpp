#include "frontend/lang/shader/lower/lower.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

// Capabilities that only admit a type or an instruction are judged where that is used, which has a line.
constexpr std::array refused_capabilities{
    spv::CapabilityAddresses,
    spv::CapabilityKernel,
    spv::CapabilityLinkage,
    spv::CapabilityPhysicalStorageBufferAddresses,
    spv::CapabilityCooperativeMatrixNV,
    spv::CapabilityRayQueryKHR,
    spv::CapabilityWorkgroupMemoryExplicitLayoutKHR,
    spv::CapabilityInt64ImageEXT,
    spv::CapabilityDenormFlushToZero,
    spv::CapabilityRoundingModeRTZ,
};

void check_capabilities(const Context& context) {
  for (const std::uint32_t capability : context.program.capabilities) {
    if (std::ranges::count(refused_capabilities, capability) != 0) {
      context.refuse(fmt::format("the capability {}", spirv_name("Capability", capability)));
    }
  }
}

void lower_extended(Context& context, const Inst& inst) {
  const std::string& set = context.program.strings.at(inst[0]);
  if (set == "NonSemantic.DebugPrintf") return lower_printf(context, inst);
  if (set != "GLSL.std.450") context.refuse(fmt::format("the instruction set {}", set));
  if (!lower_glsl_scalar(context, inst) && !lower_glsl_vector(context, inst)) {
    context.refuse(fmt::format("the function {} of {}", spirv_name("GLSLstd450", inst[1]), set));
  }
}

// With robust access, an atomic operation outside its resource does nothing and gives zero.
bool lower_atomic_or_barrier(Context& context, const Inst& inst) {
  const bool is_atomic = context.options.robust && spirv_name("Op", inst.op).starts_with("Atomic");
  if (!is_atomic) return lower_synchronisation(context, inst);
  const auto perform = [&] {
    if (!lower_synchronisation(context, inst)) context.refuse("the instruction Op" + spirv_name("Op", inst.op));
    return context.value(inst.result);
  };
  context.define(inst, context.only_inside(is_inside_resource(context, context.pointer(inst[0])), perform));
  return true;
}

constexpr unsigned careful_attempts = 4;

void add_all_variables(const Program& program, std::set<Id>& variables) {
  const auto add = [&](const std::vector<Inst>& list) {
    for (const Inst& inst : list) {
      if (inst.op == spv::OpVariable) variables.insert(inst.result);
    }
  };
  add(program.globals);
  for (const auto& [id, function] : program.functions) {
    if (!function.blocks.empty()) add(function.blocks[0].body);
  }
}

report::PlaceNamer place_namer(Context& context) {
  // The pointers refer to the types, which a move of the map leaves in place.
  const auto types = std::make_shared<std::map<Id, Type>>(std::move(context.types));
  return [types, memories = std::move(context.memories)](const sim::MemoryPlace& place) -> std::optional<std::string> {
    const auto found = memories.find({place.space, place.name});
    if (found == memories.end() || place.offset < 0) return std::nullopt;
    const std::string name = found->second.placed.name_part(found->second.name, place.offset, place.access_bytes);
    return name.empty() ? std::nullopt : std::optional(name);
  };
}

}  // namespace

void lower_instruction(Context& context, const Inst& inst) {
  if (context.shader.direct3d && lower_direct3d(context, inst, *context.shader.direct3d)) return;
  if (context.shader.is_hlsl_source && !context.shader.direct3d) refuse_slang_mistranslation(context, inst);
  if (inst.op == spv::OpExtInst) return lower_extended(context, inst);
  const bool known = lower_memory(context, inst) || lower_arithmetic(context, inst) || lower_composite(context, inst) ||
                     lower_conversion(context, inst) || lower_atomic_or_barrier(context, inst) ||
                     lower_image(context, inst) || lower_sampling(context, inst) || lower_subgroup(context, inst);
  if (!known) context.refuse("the instruction Op" + spirv_name("Op", inst.op));
}

Lowered lower(const Compiled& shader, const LowerOptions& options) {
  // Which variables need memory shows only once constants are folded and loops unrolled.
  std::set<Id> indexed_variables;
  for (unsigned attempt = 1;; ++attempt) {
    const std::size_t known = indexed_variables.size();
    Context context(shader, options, indexed_variables);
    try {
      check_capabilities(context);
      lower_globals(context);
      lower_entry_point(context);
    } catch (const std::out_of_range&) {
      if (shader.direct3d) context.refuse_translation("what glslang makes of this line");
      context.fail("malformed SPIR-V: an operand is missing or of the wrong kind");
    }
    if (indexed_variables.size() != known) {
      // One variable's move can force another's, and so on without end.
      if (attempt == careful_attempts) add_all_variables(*shader.program, indexed_variables);
      continue;
    }
    link_views(context);
    const std::vector<Statement> code = context.code.finish();
    context.result.ptx =
        context.text.print(code, context.code.registers(), context.result.workgroup_size, shader.files);
    context.result.debug_info = describe_variables(context);
    context.result.name_place = place_namer(context);
    return std::move(context.result);
  }
}

}  // namespace warpsim::shader
