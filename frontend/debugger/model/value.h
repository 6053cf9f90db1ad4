#pragma once

#include <memory>

#include "frontend/debugger/model/scene.h"

namespace warpsim::debugger {

/// One thread in one of its frames: where an expression has a value.
struct Viewpoint {
  const Scene& scene;
  const sim::BlockView& block;
  unsigned thread;
  std::optional<Frame> frame;  ///< None once it has exited.
};

/// The variable is there in the source, but its value is nowhere at this point.
class Unavailable : public CommandError {
 public:
  using CommandError::CommandError;
};

/// What an expression gives. The functions throw CommandError.
struct Value {
  using Type = isa::debug::Type;
  /// It is either the module's, or one that the expression has made up.
  using TypePointer = std::shared_ptr<const Type>;

  static Value of_bits(Type::Kind kind, unsigned bytes, std::uint64_t bits);
  static Value of_real(double number, unsigned bytes);
  static Value of_ptx(isa::Type type, std::uint64_t bits);
  static TypePointer declared(const Viewpoint& at, isa::debug::TypeId id);

  bool is_aggregate() const { return type->kind >= Type::Kind::array; }
  bool is_real() const { return type->kind == Type::Kind::real || type->kind == Type::Kind::bfloat; }

  /// Of a scalar; a signed one is extended to 64 bits.
  std::uint64_t read(const Viewpoint& at) const;
  double read_real(const Viewpoint& at) const;
  bool is_true(const Viewpoint& at) const { return is_real() ? read_real(at) != 0 : read(at) != 0; }

  /// Of an array, a pointer or a shader's vector.
  Value element(const Viewpoint& at, std::int64_t index) const;
  Value member(const Viewpoint& at, const isa::debug::Member& which) const;
  /// The members, or the first `most` elements, or what it points to; each with its name.
  std::vector<std::pair<std::string, Value>> parts(const Viewpoint& at, std::size_t most) const;
  /// As C writes it. `format` is empty, or one of `x d u f`.
  std::string text(const Viewpoint& at, std::string_view format = {}) const;

  TypePointer type;
  TypePointer target{};  ///< Of a made-up array or pointer, in place of Type::element.
  std::optional<sim::Address> address{};
  std::uint64_t bits = 0;  ///< If it has no address.
  std::optional<std::uint32_t> in_register{};
  std::uint32_t first_bit = 0, bit_count = 0;  ///< Of a bit field.
};

}  // namespace warpsim::debugger
