#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/debugger/model/scene.h"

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

/// A whole buffer or variable, as one thread sees it.
std::optional<Elements> find_memory(const Scene& scene, const sim::BlockView& block, unsigned thread,
                                    std::string_view name);

class UnknownName : public CommandError {
 public:
  UnknownName(const Scene& scene, std::string_view name);
};

constexpr unsigned values_per_row = 8;
/// A heading, and a value for each lane.
std::string lanes_in_rows(std::string_view name, std::string_view type, bool has_idle_lanes,
                          const std::vector<std::string>& values, unsigned per_row);

/// Whether the text is a register or elements of memory as the PTX knows them, and no expression of the source.
bool names_plain_data(const Scene& scene, std::string_view text, std::string_view format);
/// A register across the focused warp's lanes, or elements of memory.
std::string print_plain_data(const Scene& scene, std::string_view text, std::string_view format);
/// Every register of the focused lane.
std::string list_registers(const Scene& scene);
/// The buffers and variables that `print` knows.
std::vector<std::string> memory_names(const Scene& scene);

}  // namespace warpsim::debugger
