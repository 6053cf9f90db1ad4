// SPIR-V's names and types, for the debugger.
#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

class Describer {
 public:
  explicit Describer(const Context& context) : context_(context) {
    for (const auto& [id, function] : context.program.functions) {
      std::string name = context.program.name(id);
      name = name.substr(0, name.find('(')).substr(name.starts_with('@') ? 1 : 0);
      auto scope = std::ranges::find(info_.scopes.begin() + 1, info_.scopes.end(), name, &isa::debug::Scope::function);
      if (scope == info_.scopes.end()) scope = info_.scopes.insert(scope, {.function = name});
      if (function.blocks.empty()) continue;
      for (const Inst& inst : function.blocks[0].body) {
        if (inst.op == spv::OpVariable) scopes_[inst.result] = scope - info_.scopes.begin();
      }
    }
  }

  isa::debug::Info describe() && {
    for (const auto& [key, pointer] : context_.memories) {
      const Type& type = pointer.type();
      const bool is_block = key.first == isa::Space::global && type.kind == Type::Kind::structure;
      if (!pointer.name.empty() && !(is_block && type.count == 1 && with_member("", type.members[0]).empty())) {
        add(pointer.variable, pointer.name, pointer.placed, key.second);
        continue;
      }
      // The members of a block with no name are variables themselves.
      for (std::uint64_t index = 0; is_block && index < type.count; ++index)
        add(pointer.variable, with_member(pointer.name, type.members[index]), pointer.placed.child(index), key.second);
    }
    return std::move(info_);
  }

 private:
  using Kind = isa::debug::Type::Kind;

  void add(Id variable, const std::string& name, const Placed& placed, const std::string& symbol) {
    const isa::debug::Home home{isa::debug::Home::Kind::memory, symbol, static_cast<std::int64_t>(placed.offset)};
    const isa::debug::TypeId type = type_of(placed);
    info_.scopes[scopes_[variable]].variables.push_back({name, type, false, {home}});
  }

  isa::debug::TypeId type_of(const Placed& placed) {
    const Type& type = *placed.type;
    const auto key =
        std::tuple(placed.type, placed.packed, placed.matrix_stride, placed.row_major, placed.component_stride);
    if (const auto known = types_.find(key); known != types_.end()) return known->second;
    isa::debug::Type made{.name = type.spelling(context_.program.is_hlsl), .bytes = placed.size()};
    if (type.kind == Type::Kind::structure || (type.kind == Type::Kind::vector && type.count <= 4)) {
      made.kind = Kind::record;
      for (std::uint64_t index = 0; index < type.count; ++index) {
        const Placed child = placed.child(index);
        made.members.push_back(
            {type.kind == Type::Kind::vector ? std::string(1, "xyzw"[index]) : type.members[index].name, type_of(child),
             child.offset - placed.offset});
      }
    } else if (type.is_composite()) {
      made.kind = Kind::array;
      made.element = type_of(placed.child(0));
      made.count = type.count;
      made.stride = placed.stride();
    } else if (type.kind == Type::Kind::integer) {
      made.kind = type.is_signed ? Kind::signed_integer : Kind::unsigned_integer;
    } else if (type.kind == Type::Kind::real || type.kind == Type::Kind::boolean) {
      made.kind = type.kind == Type::Kind::real ? Kind::real : Kind::boolean;
    }
    info_.types.push_back(std::move(made));
    return types_[key] = info_.types.size() - 1;
  }

  const Context& context_;
  isa::debug::Info info_;
  std::map<Id, std::size_t> scopes_;  // By variable.
  std::map<std::tuple<const Type*, bool, std::uint32_t, bool, std::uint32_t>, isa::debug::TypeId> types_;
};

}  // namespace

isa::debug::Info describe_variables(const Context& context) { return Describer(context).describe(); }

}  // namespace warpsim::shader
