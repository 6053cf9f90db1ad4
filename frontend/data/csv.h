#pragma once

#include <span>
#include <string>

#include "frontend/data/buffer.h"
#include "frontend/support/files.h"

namespace warpsim::data {

/// A table of numbers as people and spreadsheets save one, row by row. Throws isa::InputError, with the line.
Buffer read_csv(sim::Device& device, const std::string& name, const std::string& path, isa::Type type);

/// A vector is a column. Otherwise the last dimension is a row.
void write_csv(const Buffer& buffer, std::span<const std::byte> bytes, support::OutputFile& file);

}  // namespace warpsim::data
