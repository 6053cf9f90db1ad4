#pragma once

#include <map>

#include "frontend/host/memory/memory.h"
#include "frontend/support/process.h"

namespace warpsim::host {

/// Memory that has no address until it is mapped. It is a file in memory, so that all its mappings share its bytes.
struct PhysicalMemory {
  static constexpr const char* noun = "allocation handle";
  static constexpr Error bad_handle = Error::invalid_value;

  static PhysicalMemory create(std::size_t bytes, int device);
  /// From the descriptor of another process's.
  static PhysicalMemory import(int descriptor);

  support::Descriptor file;
  std::size_t bytes = 0;
  int device = 0;
  bool is_shareable = false;
};

/// The driver's virtual memory, on that of the host. Neighbouring mappings that the same devices may reach are one
/// block, so that kernels and copies can cross from one to the next.
class VirtualMemory {
 public:
  static constexpr std::size_t granularity = std::size_t{2} << 20;

  explicit VirtualMemory(Memory& memory) : memory_(memory) {}

  /// At `wish` if that range is free.
  sim::Address reserve(std::size_t bytes, std::size_t alignment, sim::Address wish);
  void give_back(sim::Address start, std::size_t bytes);
  void map(sim::Address start, std::size_t bytes, std::shared_ptr<PhysicalMemory> physical);
  void unmap(sim::Address start, std::size_t bytes);
  /// `flags` are 0 for no access, 1 to read and 3 to write too.
  void set_access(sim::Address start, std::size_t bytes, int device, unsigned flags);

  struct Mapping {
    std::size_t bytes;
    std::shared_ptr<PhysicalMemory> physical;
    DeviceSet readers{}, writers{};
  };
  const Mapping& mapping_at(sim::Address address) const;

 private:
  using Mappings = std::map<sim::Address, Mapping>;

  bool is_reserved(sim::Address start, std::size_t bytes) const;
  bool overlaps_mapping(sim::Address start, std::size_t bytes) const;
  /// The mappings that make up exactly this range.
  std::pair<Mappings::iterator, Mappings::iterator> whole_mappings(sim::Address start, std::size_t bytes);
  void update_blocks();

  Memory& memory_;
  std::map<sim::Address, std::size_t> reservations_;
  Mappings mappings_;
  std::vector<sim::Address> blocks_;
};

}  // namespace warpsim::host
