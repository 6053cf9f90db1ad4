#pragma once

#include <optional>
#include <span>
#include <string>

#include "frontend/data/buffer.h"
#include "frontend/support/files.h"

namespace warpsim::data {

// Each function throws isa::InputError.

/// NumPy's format, in any version, order and byte order. With `type`, the numbers are converted to that.
Buffer read_npy(sim::Device& device, const std::string& name, const std::string& path, std::optional<isa::Type> type);
void write_npy(const Buffer& buffer, std::span<const std::byte> bytes, support::OutputFile& file);

/// Little-endian elements and nothing else.
Buffer read_raw(sim::Device& device, const std::string& name, const std::string& path, isa::Type type);

}  // namespace warpsim::data
