#include "isa/ptx/special_registers.h"

#include <fmt/core.h>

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
    "%clusterid.x", "%clusterid.y", "%clusterid.z", "%nclusterid.x", "%nclusterid.y", "%nclusterid.z",
    "%cluster_ctaid.x", "%cluster_ctaid.y", "%cluster_ctaid.z",
    "%cluster_nctaid.x", "%cluster_nctaid.y", "%cluster_nctaid.z",
    "%cluster_ctarank", "%cluster_nctarank", "%is_explicit_cluster",
});
// clang-format on
static_assert(names.size() == static_cast<std::size_t>(SpecialRegister::is_explicit_cluster) + 1);

}  // namespace

std::span<const std::string_view> special_register_names() { return names; }

bool is_zero_register(std::string_view name) {
  for (unsigned number = 3; number < 32; ++number) {
    if (name.starts_with("%envreg") && name == fmt::format("%envreg{}", number)) return true;
  }
  const bool is_counter = name.size() > 3 && name.starts_with("%pm") && name[3] >= '0' && name[3] <= '7';
  return (is_counter && (name.size() == 4 || name.substr(4) == "_64")) || name == "%current_graph_exec";
}

bool is_refused_special_register(std::string_view name) { return name == "%aggr_smem_size"; }

std::optional<std::uint32_t> reserved_shared_offset(std::string_view register_name) {
  constexpr std::string_view family = "%reserved_smem_offset_";
  constexpr std::uint32_t bytes_in_use = 288;  // As an H100 has it.
  if (!register_name.starts_with(family)) return std::nullopt;
  const std::string_view which = register_name.substr(family.size());
  if (which == "begin" || which == "0" || which == "1") return 0;
  if (which == "end") return bytes_in_use;
  return which == "cap" ? std::optional(reserved_shared_bytes) : std::nullopt;
}

}  // namespace warpsim::isa
