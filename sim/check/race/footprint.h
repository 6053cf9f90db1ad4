#pragma once

#include <map>
#include <unordered_map>

#include "sim/block/launch_context.h"

namespace warpsim::sim {

/// What a launch may do to each allocation, and to each shared variable between two barriers, found by following
/// addresses back to parameters and variables. Memory that is only read, or only updated atomically, needs no record.
///
/// It counts on an address staying in the allocation that it was made from, unless something large enough to leave it
/// is added. That is no proof, so whoever relies on it must test each access against it.
class Footprint {
 public:
  /// A set of the kinds of access below.
  using Uses = std::uint8_t;
  static constexpr Uses reads = 1, writes = 2, atomics = 4, anything = 7;

  /// Empty for an access that races with nothing.
  static Uses use_of(const AccessForm& form, isa::Space space) {
    if (form.idiom.seeds_swap) return 0;
    if (form.strength == AccessForm::Strength::atomic &&
        (form.scope >= isa::Scope::device || space == isa::Space::shared))
      return atomics;
    return form.writes() ? writes : reads;
  }
  static bool cannot_race(Uses uses) { return uses == reads || uses == atomics; }

  explicit Footprint(const LaunchContext& context);

  Uses of(const Allocation& allocation) const;
  /// Those that the kernel's stores are known to point into.
  std::vector<Allocation*> written_allocations() const;
  /// By shared variable: from the start of the kernel, or from a barrier without a thread count, to the next such.
  const std::vector<Uses>& after(const Step* barrier) const { return intervals_.at(barrier); }

  /// Whether threads of different warps can be ordered by anything but the whole block's barrier, or race by volatile.
  bool has_fine_ordering() const { return has_fine_ordering_; }

 private:
  /// Bit n: the value may be made from source n. The last bit stands for an address of unknown origin.
  using Origins = std::uint64_t;
  struct Source {
    Allocation* allocation = nullptr;
    std::optional<std::uint32_t> shared_variable;
  };

  Origins origins_of_input(const ValueInfo& value, const LaunchContext& context);
  Origins add_source(const Source& source);
  void trace_origins(const LaunchContext& context);
  Origins origins_of_access(const Step& step) const;
  std::optional<Address> constant_of(Value value) const;
  Origins origins_of_bulk_copy(const Step& step, const LaunchContext& context);
  void add_global_uses(const Step& step, Origins origins);
  std::vector<Uses> shared_uses_from(Pc start) const;

  const Program& program_;
  std::vector<Source> sources_;
  std::vector<Origins> origins_;  // By value.
  std::unordered_map<const Allocation*, Uses> global_uses_;
  Uses uses_anywhere_ = 0, uses_of_host_memory_ = 0;
  std::map<const Step*, std::vector<Uses>> intervals_;
  bool has_fine_ordering_ = false, shared_is_unknown_ = false;
};

}  // namespace warpsim::sim
