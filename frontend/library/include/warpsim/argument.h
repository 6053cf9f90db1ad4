#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

#include "warpsim/buffer.h"

namespace warpsim {

/// One argument of a kernel. A number is converted to the parameter's type, and a struct is passed as its bytes.
class Argument {
 public:
  using Value =
      std::variant<std::int64_t, std::uint64_t, double, std::shared_ptr<const detail::Memory>, std::vector<std::byte>>;

  template <class T>
  Argument(const Buffer<T>& buffer) : value_(buffer.memory_) {}
  Argument(std::nullptr_t) : value_(std::uint64_t{0}) {}

  template <class T>
  Argument(const T& value) {
    static_assert(Storable<T>, "a kernel cannot reach host memory: pass a Buffer, from Gpu::upload or Gpu::allocate");
    if constexpr (std::is_floating_point_v<T>) {
      value_ = static_cast<double>(value);
    } else if constexpr (std::is_signed_v<T>) {
      value_ = static_cast<std::int64_t>(value);
    } else if constexpr (std::is_integral_v<T>) {
      value_ = static_cast<std::uint64_t>(value);
    } else {
      const auto bytes = std::as_bytes(std::span(&value, 1));
      value_ = std::vector<std::byte>(bytes.begin(), bytes.end());
    }
  }

  const Value& value() const { return value_; }

 private:
  Value value_;
};

}  // namespace warpsim
