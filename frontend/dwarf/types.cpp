#include "frontend/dwarf/types.h"

#include <fmt/core.h>

namespace warpsim::dwarf {
namespace {

using Kind = isa::debug::Type::Kind;

constexpr std::uint64_t largest_type = std::uint64_t{1} << 40;

Kind kind_of_number(const Entry& entry) {
  switch (entry.number(DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean:
      return Kind::boolean;
    case DW_ATE_float:
      return Kind::real;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return Kind::signed_integer;
    default:
      return Kind::unsigned_integer;
  }
}

/// DWARF 2 gives it as an expression.
std::uint64_t offset_of_member(const Entry& member) {
  std::optional<Dwarf_Attribute> location = member.attribute(DW_AT_data_member_location);
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  return location && dwarf_getlocation(&*location, &operations, &count) == 0 && count == 1 ? operations[0].number : 0;
}

/// For a message, before the type itself has been read.
std::string spelling_of(const std::optional<Entry>& entry, unsigned depth = 0) {
  if (!entry || depth > deepest_nesting) return "void";
  if (entry->tag() == DW_TAG_pointer_type) return spelling_of(entry->type(), depth + 1) + '*';
  return entry->name().empty() ? spelling_of(entry->type(), depth + 1) : entry->name();
}

}  // namespace

isa::debug::TypeId TypeReader::type_of(const Entry& user) {
  const TypeId id = read(user.type(), 0);
  while (!pointers_.empty()) {
    const auto [pointer, entry] = pointers_.back();
    pointers_.pop_back();
    const TypeId target = read(entry.type(), 0);
    types_[pointer].element = target;
  }
  return id;
}

isa::debug::TypeId TypeReader::add(Type type) {
  if (type.bytes > largest_type) throw Damaged("a type is too large");
  types_.push_back(std::move(type));
  return types_.size() - 1;
}

isa::debug::TypeId TypeReader::read(const std::optional<Entry>& entry, unsigned depth) {
  if (!entry) return 0;
  if (depth > deepest_nesting) throw Damaged("a type contains itself");
  if (const auto known = known_.find(entry->offset()); known != known_.end()) return known->second;
  const TypeId id = read_new(*entry, depth + 1);
  return known_[entry->offset()] = id;
}

isa::debug::TypeId TypeReader::read_new(const Entry& entry, unsigned depth) {
  const std::uint64_t bytes = entry.number(DW_AT_byte_size).value_or(0);
  const bool is_scalar_size = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
  switch (entry.tag()) {
    case DW_TAG_base_type:
      return add({is_scalar_size ? kind_of_number(entry) : Kind::unknown, entry.name(), bytes});
    case DW_TAG_enumeration_type: {
      Type type{is_scalar_size ? Kind::signed_integer : Kind::unknown, entry.name(), bytes};
      for (const Entry& each : entry.children())
        type.enumerators.emplace_back(each.name(), each.number(DW_AT_const_value).value_or(0));
      return add(std::move(type));
    }
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: {
      const bool is_pointer = entry.tag() == DW_TAG_pointer_type;
      const TypeId id = add({is_pointer ? Kind::pointer : Kind::reference,
                             spelling_of(entry.type()) + (is_pointer ? '*' : '&'), sizeof(std::uint64_t)});
      pointers_.emplace_back(id, entry);
      return id;
    }
    case DW_TAG_array_type:
      return read_array(entry, depth);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      return add(read_record(entry, depth));
    case DW_TAG_typedef:
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type: {
      const TypeId id = read(entry.type(), depth);
      if (id != 0 && types_[id].name.empty()) types_[id].name = entry.name();
      return id;
    }
    default:
      return 0;
  }
}

isa::debug::TypeId TypeReader::read_array(const Entry& entry, unsigned depth) {
  TypeId id = read(entry.type(), depth);
  const std::vector<Entry> dimensions = entry.children();
  if (dimensions.size() > deepest_nesting) throw Damaged("an array has too many dimensions");
  for (auto dimension = dimensions.rbegin(); dimension != dimensions.rend(); ++dimension) {
    const std::optional<std::uint64_t> last = dimension->number(DW_AT_upper_bound);
    std::uint64_t count = dimension->number(DW_AT_count).value_or(last ? *last + 1 : 0);
    const std::uint64_t stride = types_[id].bytes;
    if (count > largest_type / std::max<std::uint64_t>(stride, 1)) count = 0;
    std::string name = types_[id].name;
    name.insert(std::min(name.find('['), name.size()), count == 0 ? "[]" : fmt::format("[{}]", count));
    id = add({Kind::array, std::move(name), count * stride, id, count, stride});
  }
  return id;
}

isa::debug::Type TypeReader::read_record(const Entry& entry, unsigned depth) {
  Type type{Kind::record, entry.name(), entry.number(DW_AT_byte_size).value_or(0)};
  // CUDA's 16-bit floats are structs around their bits.
  if (type.bytes == 2 && (type.name == "__half" || type.name == "__nv_bfloat16"))
    return {type.name == "__half" ? Kind::real : Kind::bfloat, type.name, type.bytes};
  for (const Entry& child : entry.children()) {
    const bool is_base = child.tag() == DW_TAG_inheritance;
    if ((child.tag() != DW_TAG_member && !is_base) || child.attribute(DW_AT_declaration)) continue;
    isa::debug::Member member{child.name(), read(child.type(), depth), offset_of_member(child)};
    // nvcc makes a base class a member.
    if (is_base || member.name.starts_with("__b_")) member.name.clear();
    if (const std::optional<std::uint64_t> bits = child.number(DW_AT_bit_size); bits && *bits - 1 < 64) {
      // DWARF 2 counts from the highest bit of the storage.
      const std::uint64_t first = child.number(DW_AT_data_bit_offset)
                                      .value_or(8 * child.number(DW_AT_byte_size).value_or(types_[member.type].bytes) -
                                                child.number(DW_AT_bit_offset).value_or(0) - *bits);
      member.offset += first / 8;
      member.first_bit = first % 8;
      member.bits = *bits;
    }
    if (member.offset <= type.bytes) type.members.push_back(std::move(member));
  }
  return type;
}

}  // namespace warpsim::dwarf
