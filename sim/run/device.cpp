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

void Device::suspend(Address base) { memory_->suspend(*Range(*memory_, base, 0).allocation); }

void Device::resume(Address base) {
  Allocation* const allocation = memory_->find(base);
  if (allocation == nullptr || !allocation->is_suspended)
    throw AddressError(fmt::format("{:#x} is not in a suspended allocation", base));
  memory_->resume(*allocation);
}

std::optional<AllocationInfo> Device::find(Address address) const {
  const Allocation* allocation = memory_->find(address);
  if (allocation == nullptr) return std::nullopt;
  return AllocationInfo{allocation->region.base, allocation->region.size, allocation->label, allocation->freed,
                        allocation->owner == Allocation::Owner::device_heap};
}

void Device::set_heap_limit(std::uint64_t bytes) { memory_->set_heap_limit(bytes); }

void Device::clear_heap() { memory_->clear_heap(); }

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
  memory_->note_undefined();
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

std::span<const std::byte> Device::defined_bits(Address from, std::uint64_t size) const {
  const Range range(*memory_, from, size);
  Definedness& known = range.allocation->definedness;
  if (known.complete()) return {};
  return {known.bits() + range.offset, size};
}

void Device::undefine(Address to, std::uint64_t size) {
  const Range range(*memory_, to, size);
  if (range.allocation->owner == Allocation::Owner::mapped) return;
  memory_->note_undefined();
  std::fill_n(range.allocation->definedness.bits_to_undefine() + range.offset, size, std::byte{0});
}

LoadedModule& Device::load(std::shared_ptr<const isa::Module> module) {
  return *modules_.emplace_back(std::make_unique<LoadedModule>(std::move(module), *memory_));
}

void Device::unload(LoadedModule& module) {
  for (std::uint32_t variable = 0; variable < module.module().variables.size(); ++variable) {
    Allocation* const allocation = module.allocation_of(variable);
    if (allocation != nullptr && allocation->owner == Allocation::Owner::module) memory_->free(*allocation);
  }
  memory_->release_freed();
  std::erase_if(modules_, [&](const auto& loaded) { return loaded.get() == &module; });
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
  Allocation& own = *module.allocation_of(variable);
  Allocation* shared = memory_->find(reinterpret_cast<Address>(host_bytes));
  if (shared == nullptr || shared->freed || shared->region.bytes != host_bytes) {
    std::memcpy(host_bytes, own.region.bytes, own.region.size);
    shared = &memory_->map_host(host_bytes, own.region.size, own.label);
  }
  module.bind_variable(variable, *shared);
  if (own.owner == Allocation::Owner::module) memory_->free(own);
}

std::shared_ptr<const MemorySnapshot> Device::snapshot() const { return memory_->snapshot(); }

void Device::restore(const MemorySnapshot& snapshot) { memory_->restore(snapshot); }

LaunchResult Device::launch(const Launch& launch, const Options& options) {
  return launch_kernel(hardware_, *memory_, launch, options);
}

}  // namespace warpsim::sim
