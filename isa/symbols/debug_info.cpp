#include "isa/symbols/debug_info.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace warpsim::isa::debug {

const Home* Variable::home_at(CodePoint point) const {
  const auto home =
      std::ranges::find_if(homes, [&](const Home& each) { return !each.range || each.range->contains(point); });
  return home == homes.end() ? nullptr : &*home;
}

std::uint32_t Info::scope_at(CodePoint point) const {
  for (std::uint32_t scope = scopes.size(); scope-- > 1;) {
    if (std::ranges::any_of(scopes[scope].ranges, [&](const Range& range) { return range.contains(point); }))
      return scope;
  }
  return 0;
}

const Variable* Info::parameter(std::uint32_t function, std::size_t index) const {
  std::uint32_t scope = scope_at({function, 0});
  while (scope != 0 && (scopes[scope].function.empty() || scopes[scope].call)) scope = scopes[scope].parent;
  for (const Variable& variable : scopes[scope].variables) {
    if (variable.is_parameter && index-- == 0) return &variable;
  }
  return nullptr;
}

std::string Info::name_element(const std::string& name, TypeId element, std::uint64_t stride, std::int64_t offset,
                               std::uint64_t bytes) const {
  const auto width = static_cast<std::int64_t>(std::max<std::uint64_t>(stride, 1));
  const std::int64_t index = (offset < 0 ? offset - width + 1 : offset) / width;
  return name_part(fmt::format("{}[{}]", name, index), element, offset - index * width, bytes);
}

std::string Info::name_part(std::string name, TypeId id, std::int64_t offset, std::uint64_t bytes) const {
  const Type& type = types[id];
  if (type.kind == Type::Kind::array) return name_element(name, type.element, type.stride, offset, bytes);
  for (const Member& member : type.members) {
    const std::int64_t inside = offset - static_cast<std::int64_t>(member.offset);
    if (inside < 0 || inside + bytes > types[member.type].bytes || member.bits != 0) continue;
    return name_part(member.name.empty() ? std::move(name) : name + '.' + member.name, member.type, inside, bytes);
  }
  return name;
}

std::optional<std::string> Info::name_place(const std::string& symbol, std::int64_t offset, std::uint64_t bytes) const {
  const bool is_shared_by_locals = symbol.starts_with("__local_depot");
  for (const Scope& scope : scopes) {
    for (const Variable& variable : scope.variables) {
      const Type& type = types[variable.type];
      for (const Home& home : variable.homes) {
        if (home.kind != Home::Kind::memory || home.name != symbol) continue;
        const std::int64_t inside = offset - home.offset;
        const bool is_inside = inside >= 0 && static_cast<std::uint64_t>(inside) < type.bytes;
        // Kernels may each give dynamic shared memory a type of their own.
        if (is_inside || (!is_shared_by_locals && type.kind == Type::Kind::array && type.count != 0))
          return name_part(variable.name, variable.type, inside, bytes);
      }
    }
  }
  return std::nullopt;
}

Source once(std::function<Info()> read) {
  return [read = std::move(read), kept = std::make_shared<std::optional<Info>>()]() -> const Info& {
    return *kept ? **kept : kept->emplace(read());
  };
}

const Info& nothing() {
  static const Info none;
  return none;
}

bool has_dwarf(const Module& module) { return module.text.find(".debug_info") != std::string::npos; }

}  // namespace warpsim::isa::debug
