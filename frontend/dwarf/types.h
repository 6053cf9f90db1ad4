#pragma once

#include <unordered_map>

#include "frontend/dwarf/entry.h"
#include "isa/symbols/debug_info.h"

namespace warpsim::dwarf {

/// Reads the types of one unit, as they are asked for. Qualifiers are dropped, and a typedef leaves only its name.
class TypeReader {
 public:
  explicit TypeReader(std::vector<isa::debug::Type>& types) : types_(types) {}

  /// Throws Damaged.
  isa::debug::TypeId type_of(const Entry& user);

 private:
  using Type = isa::debug::Type;
  using TypeId = isa::debug::TypeId;

  TypeId read(const std::optional<Entry>& entry, unsigned depth);
  TypeId read_new(const Entry& entry, unsigned depth);
  TypeId read_array(const Entry& entry, unsigned depth);
  Type read_record(const Entry& entry, unsigned depth);
  TypeId add(Type type);

  std::vector<Type>& types_;
  std::unordered_map<Dwarf_Off, TypeId> known_;
  /// What pointers point to is read last, since a struct may point to itself.
  std::vector<std::pair<TypeId, Entry>> pointers_;
};

}  // namespace warpsim::dwarf
