#include "sim/memory/definedness.h"

#include <algorithm>

namespace warpsim::sim {

std::byte* Definedness::create_shadow() {
  const std::scoped_lock lock(mutex_);
  if (!has_shadow_) {
    shadow_ = Pages(size_, use_);
    has_shadow_ = true;
  }
  return shadow_.data();
}

std::byte* Definedness::bits_to_undefine() {
  std::byte* shadow = bits();
  defined_prefix_.store(0, std::memory_order_relaxed);
  if (complete()) {
    const std::scoped_lock lock(mutex_);
    if (complete()) std::fill_n(shadow, size_, all_bits);
    complete_ = false;
  }
  return shadow;
}

void Definedness::define(std::uint64_t offset, std::uint64_t count) {
  if (count == size_) define_all();
  if (complete()) return;
  std::fill_n(bits() + offset, count, all_bits);
  update_complete();
}

void Definedness::undefine_all() {
  if (has_shadow_) shadow_.clear(size_);
  defined_prefix_.store(0, std::memory_order_relaxed);
  complete_.store(size_ == 0, std::memory_order_release);
}

void Definedness::release() {
  define_all();
  has_shadow_ = false;
  shadow_ = {};
}

void Definedness::update_complete() {
  if (complete() || !has_shadow_) return;
  std::uint64_t prefix = defined_prefix_.load(std::memory_order_relaxed);
  const auto* words = shadow_.data<const std::uint64_t>();
  for (prefix &= ~std::uint64_t{31}; prefix + 32 <= size_; prefix += 32) {
    const std::uint64_t* four = words + prefix / 8;
    if (~(four[0] & four[1] & four[2] & four[3]) != 0) break;
  }
  while (prefix < size_ && shadow_.data()[prefix] == all_bits) ++prefix;
  defined_prefix_.store(prefix, std::memory_order_relaxed);
  if (prefix == size_) define_all();
}

}  // namespace warpsim::sim
