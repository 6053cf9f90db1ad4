#include "frontend/trace/source_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "frontend/report/kernels.h"
#include "isa/symbols/names.h"

namespace warpsim::trace {
namespace {

using DebugKind = isa::debug::Type::Kind;
using isa::Op;

enum class Sign : std::uint8_t { unknown, is_signed, is_unsigned };

/// Compilers move `int` as u32 and add `unsigned` as s32. So without DWARF a register's sign is traced from the
/// kernel's parameters, whose types its symbol tells, and from the instructions whose result depends on the sign.
class SignTracer {
 public:
  SignTracer(const isa::Module& module, std::uint32_t index)
      : function_(module.functions[index]),
        parameters_(report::parameters_of(module, index)),
        values_(function_.registers.size()),
        pointees_(function_.registers.size()) {
    // Whoever writes PTX by hand means its types.
    if (!function_.name.starts_with("_Z")) return;
    // A loop may carry a sign backwards.
    for (int pass = 0; pass < 3; ++pass) {
      for (const isa::Instruction& instruction : function_.body) follow(instruction);
    }
  }

  Sign sign_of(const isa::Operand& operand) const {
    return operand.kind == isa::Operand::Kind::reg ? values_[operand.index] : Sign::unknown;
  }

 private:
  static Sign sign_named(std::string_view type) {
    if (type.starts_with("unsigned")) return Sign::is_unsigned;
    const auto starts = [&](std::string_view word) { return type.starts_with(word); };
    return std::ranges::any_of(std::array{"int", "long", "short", "signed"}, starts) ? Sign::is_signed : Sign::unknown;
  }

  static void teach(std::vector<Sign>& signs, const isa::Operand& operand, Sign sign) {
    isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
      if (leaf.kind == isa::Operand::Kind::reg && signs[leaf.index] == Sign::unknown) signs[leaf.index] = sign;
    });
  }

  Sign pointee_of(const isa::Operand& address) const {
    const isa::Operand& base = address.parts.empty() ? address : address.parts[0];
    return base.kind == isa::Operand::Kind::reg ? pointees_[base.index] : Sign::unknown;
  }

  void follow(const isa::Instruction& instruction) {
    const std::vector<isa::Operand>& operands = instruction.operands;
    if (instruction.is(Op::ld) && instruction.space() == isa::Space::param) {
      const isa::Operand& base = operands[1].parts[0];
      const std::size_t index =
          std::ranges::find(function_.parameters, base.index, &isa::Operand::index) - function_.parameters.begin();
      if (base.kind != isa::Operand::Kind::variable || index >= parameters_.size()) return;
      const std::string& type = parameters_[index].source_type;
      teach(type.ends_with('*') ? pointees_ : values_, operands[0], sign_named(type));
    } else if (instruction.is(Op::ld, Op::atom)) {
      teach(values_, operands[0], pointee_of(operands[1]));
    } else if (instruction.is(Op::st)) {
      teach(values_, operands[1], pointee_of(operands[0]));
    } else if (instruction.is(Op::div, Op::rem, Op::shr, Op::min, Op::max)) {
      teach(values_, operands[0], isa::is_signed(instruction.type()) ? Sign::is_signed : Sign::is_unsigned);
    } else if (instruction.is(Op::add, Op::sub, Op::mul, Op::mad, Op::neg, Op::mov, Op::selp, Op::shl, Op::cvta,
                              Op::shfl)) {
      for (const isa::Operand& source : std::span(operands).subspan(1)) {
        teach(values_, operands[0], sign_of(source));
        teach(pointees_, operands[0], pointee_of(source));
      }
    }
  }

  const isa::Function& function_;
  std::vector<report::Parameter> parameters_;
  std::vector<Sign> values_, pointees_;  // By register.
};

isa::Type with_sign(isa::Type type, Sign sign) {
  using enum isa::Type;
  if (sign == Sign::unknown || (type != u32 && type != s32 && type != b32 && type != u16 && type != s16)) return type;
  return *isa::type_named(fmt::format("{}{}", sign == Sign::is_signed ? 's' : 'u', isa::bits_of(type)));
}

/// What a register holds once an instruction has written it.
const isa::debug::Variable* variable_in(const isa::debug::Info& info, isa::CodePoint point, const std::string& reg) {
  const isa::CodePoint after{point.function, point.instruction + 1};
  for (const isa::CodePoint at : {after, point}) {
    for (std::uint32_t scope = info.scope_at(at); scope != 0; scope = info.scopes[scope].parent) {
      for (const isa::debug::Variable& variable : info.scopes[scope].variables) {
        const isa::debug::Home* const home = variable.home_at(after);
        if (home != nullptr && home->kind == isa::debug::Home::Kind::reg && home->name == reg) return &variable;
      }
    }
  }
  return nullptr;
}

void add_members(Layout& layout, const isa::debug::Info& info, const std::string& name, isa::debug::TypeId id,
                 std::uint64_t offset) {
  constexpr std::size_t most_members = 256;
  const isa::debug::Type& type = info.types[id];
  for (std::uint64_t index = 0; index < type.count && layout.members.size() < most_members; ++index)
    add_members(layout, info, fmt::format("{}[{}]", name, index), type.element, offset + index * type.stride);
  for (const isa::debug::Member& member : type.members) {
    if (layout.members.size() < most_members)
      add_members(layout, info, member.name.empty() ? name : name + '.' + member.name, member.type,
                  offset + member.offset);
  }
  // It comes after its parts, so that the smallest that holds an access is found first.
  if (!name.empty()) layout.members.push_back({name, offset, type.bytes});
}

void add_layouts(Program& program, const isa::debug::Info& info, const isa::debug::Scope& scope) {
  for (const isa::debug::Variable& variable : scope.variables) {
    const isa::debug::Home* const home = variable.homes.size() == 1 ? variable.homes.data() : nullptr;
    if (home == nullptr || home->kind != isa::debug::Home::Kind::memory) continue;
    if (home->name.starts_with("__local_depot")) {
      Layout& locals = program.layouts.try_emplace(home->name, Layout{{}, std::uint64_t{1} << 31}).first->second;
      add_members(locals, info, variable.name, variable.type, home->offset);
      continue;
    }
    Layout layout;
    isa::debug::TypeId element = variable.type;
    for (; info.types[element].kind == DebugKind::array &&
           info.types[element].stride == info.types[info.types[element].element].bytes;
         element = info.types[element].element)
      layout.shape.push_back(info.types[element].count);
    layout.element_bytes = info.types[element].bytes;
    if (layout.element_bytes == 0 || home->offset != 0 || info.types[element].kind == DebugKind::array) continue;
    add_members(layout, info, "", element, 0);
    program.layouts.try_emplace(isa::variable_name(home->name), std::move(layout));
  }
}

}  // namespace

void add_source_terms(ProgramIndex& index, const report::LaunchContext& context, std::uint32_t function) {
  const isa::debug::Info& info = context.debug_info();
  const isa::Function& code = context.module.functions[function];
  const SignTracer tracer(context.module, function);
  for (isa::CodePoint point{function, 0}; point.instruction < code.body.size(); ++point.instruction) {
    std::vector<Result>& results = index.program.code[index.pc_of(point)].results;
    for (std::size_t number = 0; number < results.size(); ++number) {
      Result& result = results[number];
      Sign sign = tracer.sign_of(index.result_sources[index.pc_of(point)][number]);
      if (const isa::debug::Variable* const variable = variable_in(info, point, result.name)) {
        result.variable = variable->name;
        sign = info.types[variable->type].kind == DebugKind::signed_integer ? Sign::is_signed : Sign::is_unsigned;
      }
      result.type = with_sign(result.type, sign);
    }
  }
  for (const isa::debug::Scope& scope : info.scopes) {
    if (scope.ranges.empty() || scope.ranges[0].function == function) add_layouts(index.program, info, scope);
  }
}

}  // namespace warpsim::trace
