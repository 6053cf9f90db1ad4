#pragma once

#include <optional>

#include "sim/check/init/taint.h"

// How definedness passes through bulk copies and the products of a warpgroup.
namespace warpsim::sim {

/// Where in a piece the first unit of 16 bytes lies of which nothing has been written.
std::optional<std::uint64_t> first_unwritten_unit(Definedness& memory, std::uint64_t offset, std::uint32_t bytes);
bool is_wholly_defined(Definedness& memory, std::uint64_t offset, std::uint32_t bytes);

/// For the target of a copy. With no `source`, all that it gets is defined.
void copy_definedness(const BulkAccess& access, Definedness* source, Definedness& target);

/// Passes the taints of a product's registers on to its results, ahead of its accesses.
void propagate_product(const Block& block, RegisterTaints& taints, const Step& step, const ThreadSet& threads);
/// Spoils the sums that a piece of one of its factors is part of.
void taint_sums(RegisterTaints& taints, const BulkAccess& access, const Piece& piece, std::uint32_t origin);

}  // namespace warpsim::sim
