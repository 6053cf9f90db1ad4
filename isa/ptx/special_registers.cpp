#include "isa/ptx/special_registers.h"

#include <algorithm>
#include <array>

#include "isa/instruction.h"

namespace warpsim::isa {
namespace {

// clang-format off
constexpr auto names = std::to_array<std::string_view>({
    "%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z",
    "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
    "%laneid", "%warpid", "%nwarpid", "WARP_SZ", "%smid", "%nsmid", "%gridid",
    "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
    "%dynamic_smem_size", "%total_smem_size", "%envreg0", "%envreg1", "%envreg2",
    "%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi",
});
// clang-format on
static_assert(names.size() == static_cast<std::size_t>(SpecialRegister::globaltimer_hi) + 1);

}  // namespace

std::span<const std::string_view> special_register_names() { return names; }

bool is_refused_special_register(std::string_view name) {
  constexpr std::array families{"%cluster",        "%nclusterid",    "%is_explicit_cluster",
                                "%aggr_smem_size", "%reserved_smem", "%current_graph",
                                "%envreg"};
  const bool is_counter = name.size() > 3 && name.starts_with("%pm") && name[3] >= '0' && name[3] <= '7';
  const auto starts_name = [&](std::string_view family) { return name.starts_with(family); };
  return (is_counter || std::ranges::any_of(families, starts_name)) && std::ranges::find(names, name) == names.end();
}

}  // namespace warpsim::isa
