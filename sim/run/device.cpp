#include "sim/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "sim/ir/loaded_module.h"
#include "sim/run/launcher.h"

namespace warpsim::sim {
namespace {

/// Bytes of one live allocation.
struct Range {
  Range(const GlobalMemory& memory, Address at, std::uint64_t count) : allocation(memory.find(at)), size(count) {
    if (allocation == nullptr || allocation->freed || !allocation->region.holds(at - allocation->region.base, count)) {
      throw AddressError(fmt::format("no live allocation holds the {} bytes at {:#x}", count, at));
    }
    offset = at - allocation->region.base;
  }

  std::span<std::byte> bytes() const { return {allocation->region.bytes + offset, size}; }

  Allocation* allocation;
  std::uint64_t offset = 0, size;
};

}  // namespace

Device::Device() : Device(Hardware()) {}
Device::Device(Hardware model) : hardware_(std::move(model)), memory_(std::make_unique<GlobalMemory>()) {}
Device::~Device() = default;

Address Device::allocate(std::uint64_t size, std::string label, unsigned element_bytes) {
  return memory_->allocate(size, std::move(label), element_bytes, Allocation::Owner::host).region.base;
}

Address Device::map_host(void* bytes, std::uint64_t size, std::string label) {
  return memory_->map_host(bytes, size, std::move(label)).region.base;
}

void Device::free(Address base) {
  const Range range(*memory_, base, 0);
  const Allocation::Owner owner = range.allocation->owner;
  if (range.offset != 0 || (owner != Allocation::Owner::host && owner != Allocation::Owner::mapped)) {
    throw AddressError(fmt::format("{:#x} is not the start of an allocation that the host made", base));
  }
  memory_->free(*range.allocation);
  memory_->release_freed();
}

std::optional<AllocationInfo> Device::find(Address address) const {
  const Allocation* allocation = memory_->find(address);
  if (allocation == nullptr) return std::nullopt;
  return AllocationInfo{allocation->region.base, allocation->region.size, allocation->label, allocation->freed};
}

void Device::set_heap_limit(std::uint64_t bytes) { memory_->set_heap_limit(bytes); }

void Device::write(Address to, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, writable(to, bytes.size()).begin());
}

void Device::fill(Address to, std::byte value, std::uint64_t size) { std::ranges::fill(writable(to, size), value); }

void Device::copy(Address to, Address from, std::uint64_t size) {
  const Range source(*memory_, from, size), target(*memory_, to, size);
  std::memmove(target.bytes().data(), source.bytes().data(), size);
  Definedness &known = source.allocation->definedness, &made = target.allocation->definedness;
  if (known.complete() || target.allocation->owner == Allocation::Owner::mapped)
    return made.define(target.offset, size);
  std::memmove(made.bits_to_undefine() + target.offset, known.bits() + source.offset, size);
}

std::span<std::byte> Device::writable(Address to, std::uint64_t size) {
  const Range range(*memory_, to, size);
  range.allocation->definedness.define(range.offset, size);
  return range.bytes();
}

std::span<const std::byte> Device::read(Address from, std::uint64_t size) const {
  return Range(*memory_, from, size).bytes();
}

LoadedModule& Device::load(std::shared_ptr<const isa::Module> module) {
  return *modules_.emplace_back(std::make_unique<LoadedModule>(std::move(module), *memory_));
}

Address Device::address_of(const LoadedModule& module, std::uint32_t variable) const {
  if (const Allocation* allocation = module.allocation_of(variable)) return allocation->region.base;
  const isa::Variable& declared = module.module().variables[variable];
  throw isa::InputError(
      fmt::format("`{}` is not a global or constant variable that this module defines", declared.name), {},
      module.module().position(declared.line));
}

void Device::bind_variable(LoadedModule& module, std::uint32_t variable, void* host_bytes) {
  address_of(module, variable);
  const Allocation& own = *module.allocation_of(variable);
  module.bind_variable(variable, memory_->map_host(host_bytes, own.region.size, own.label));
}

std::shared_ptr<const MemorySnapshot> Device::snapshot() const { return memory_->snapshot(); }

void Device::restore(const MemorySnapshot& snapshot) { memory_->restore(snapshot); }

LaunchResult Device::launch(const Launch& launch, const Options& options) {
  return launch_kernel(hardware_, *memory_, launch, options);
}

}  // namespace warpsim::sim
