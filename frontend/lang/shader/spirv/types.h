#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontend/lang/shader/spirv/program.h"
#include "isa/type.h"

namespace warpsim::shader {

struct Type {
  // clang-format off
  enum class Kind : std::uint8_t {
    nothing, boolean, integer, real, image, sampler, pointer, vector, matrix, array, runtime_array, structure,
  };
  // clang-format on
  struct Member {
    const Type* type = nullptr;
    std::string name;
    std::uint64_t offset = 0, packed_offset = 0, first_leaf = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;
  };

  Kind kind = Kind::nothing;
  const Inst* inst = nullptr;
  std::string name;
  unsigned bits = 32;
  bool is_signed = false;
  bool has_sampler = false;       ///< Of an image, as GLSL's `sampler2D` has.
  const Type* element = nullptr;  ///< Also a matrix's column, an image's component and what a pointer points to.
  std::uint64_t count = 0;        ///< Of elements or members.
  std::vector<Member> members;
  std::uint32_t array_stride = 0;
  std::uint64_t leaves = 0;       ///< A value is the list of its scalars, in order. An image or sampler counts as one.
  std::uint64_t parts = 1;        ///< How many types a walk to each of those scalars visits.
  std::uint64_t all_members = 0;  ///< With those of the structs inside it. An array counts one element.
  std::uint64_t packed_size = 0;
  std::uint32_t packed_alignment = 1;

  bool is_composite() const { return kind >= Kind::vector; }
  const Type& child(std::uint64_t index) const { return kind == Kind::structure ? *members.at(index).type : *element; }
  std::uint64_t first_leaf(std::uint64_t index) const {
    return kind == Kind::structure ? members.at(index).first_leaf : index * element->leaves;
  }
  /// The type of the first scalar.
  const Type& scalar() const { return is_composite() && (element != nullptr || count > 0) ? child(0).scalar() : *this; }
  /// How a scalar is stored. A bool takes 32 bits.
  isa::Type stored_as() const;
  /// As GLSL or HLSL writes it.
  std::string spelling(bool hlsl) const;
};

/// `name.member`. A block may have no name, and an HLSL buffer's one member has none that the user knows.
std::string with_member(std::string name, const Type::Member& member);

/// Works out leaves and the packed layout, once the kind and the children are set.
void measure(Type& type);

/// A type at a place in memory. It is laid out by its decorations or else `packed`: each scalar at the next multiple
/// of its size, as in a Direct3D structured buffer.
struct Placed {
  const Type* type = nullptr;
  bool packed = false;
  std::uint64_t offset = 0;
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
  std::uint32_t component_stride = 0;  ///< Of a column of a row-major matrix.

  Placed child(std::uint64_t index) const;
  /// From one element of a vector, matrix or array to the next.
  std::uint64_t stride() const;
  /// Up to the end of the last scalar. A runtime array counts as empty.
  std::uint64_t size() const;
  std::vector<Placed> leaves() const;
  /// `name`, followed by the indices and members that lead to the smallest part that holds these bytes.
  std::string name_part(std::string name, std::uint64_t first, std::uint64_t bytes) const;
};

}  // namespace warpsim::shader
