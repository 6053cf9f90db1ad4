#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/device.h"

namespace warpsim {

/// A type whose bytes mean the same on the device. A pointer's do not: store Buffer::address() instead.
template <class T>
concept Storable = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>;

namespace detail {

/// The bytes behind a buffer of any type.
struct Memory {
  std::shared_ptr<sim::Device> device;
  std::string name;
  sim::Address address = 0;
  std::size_t count = 0, element_bytes = 1;

  void write(std::span<const std::byte> bytes, std::size_t first) const;
  void fill(std::span<const std::byte> element) const;
  std::span<const std::byte> read() const;
};

}  // namespace detail

/// An array in device memory. It is freed with its last copy.
template <Storable T>
class Buffer {
 public:
  /// In elements.
  std::size_t size() const { return memory_->count; }
  /// The device's pointer to the first element.
  sim::Address address() const { return memory_->address; }

  /// Copies `values` to the elements from `first` on. Throws Error if they do not fit.
  void write(std::span<const T> values, std::size_t first = 0) const { memory_->write(std::as_bytes(values), first); }
  void fill(const T& value) const { memory_->fill(std::as_bytes(std::span(&value, 1))); }

  std::vector<T> read() const {
    const std::span<const std::byte> bytes = memory_->read();
    const T* const first = reinterpret_cast<const T*>(bytes.data());
    return std::vector<T>(first, first + size());
  }

 private:
  friend class Argument;
  friend class Gpu;
  friend class Module;
  explicit Buffer(std::shared_ptr<const detail::Memory> memory) : memory_(std::move(memory)) {}

  std::shared_ptr<const detail::Memory> memory_;
};

}  // namespace warpsim
