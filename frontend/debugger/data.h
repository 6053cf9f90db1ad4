#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/debugger/scene.h"

/// Registers and memory by name. Everything here throws CommandError.
namespace warpsim::debugger {

/// Some elements of a buffer or variable.
struct Elements {
  std::string name;
  isa::Type type = isa::Type::u32;
  sim::Address base = 0;  ///< Generic, of element 0.
  std::uint64_t begin = 0, end = 0;

  sim::Address address(std::uint64_t element) const { return base + element * isa::bytes_of(type); }
};

/// `text` is `tile`, `tile[3]` or `tile[3:8]`. `format` is empty, one of `x d u f`, or a type such as `f64`.
Elements find_elements(const Scene& scene, std::string_view text, std::string_view format);
std::uint64_t read_element(const sim::BlockView& block, unsigned thread, const Elements& elements, std::uint64_t index);

/// A register across the focused warp's lanes, or elements of memory.
std::string print(const Scene& scene, std::string_view text, std::string_view format);
/// Every register of the focused lane.
std::string list_registers(const Scene& scene);
/// The buffers and variables that `print` knows.
std::vector<std::string> memory_names(const Scene& scene);

}  // namespace warpsim::debugger
