// Follows values that were never written through registers and memory, and reports where one matters. Every bit of
// memory has a shadow bit, as in Valgrind's Memcheck. Registers get theirs only once a block has fetched an undefined
// value: until then all of them are defined, and no step needs watching.

#include <cstring>
#include <unordered_map>

#include "isa/ptx/special_registers.h"
#include "sim/block/checker.h"
#include "sim/check/init/bulk.h"
#include "sim/check/init/taint.h"

namespace warpsim::sim {
namespace {

using isa::Space;

std::uint64_t undefined_bits(const std::byte* shadow, unsigned bytes) {
  std::uint64_t defined = ~std::uint64_t{0};
  std::memcpy(&defined, shadow, bytes);
  return ~defined;
}

/// Calls `visit(offset, T{})` for pieces that cover what the access touches, with an integer or vector type of their
/// size.
template <class T, class Visit>
void for_each_piece(const Access& access, Visit&& visit) {
  using Sixteen = std::uint64_t __attribute__((vector_size(16), aligned(1)));
  const auto bytes = static_cast<int>(access.form().bytes());
  for (const unsigned chunk : access.threads.chunks()) {
    const std::int32_t* offsets = access.offsets + chunk * chunk_lanes;
    ChunkMask lanes = access.threads.masks[chunk];
    if (lanes == whole_chunk && access.shape == Shape::consecutive) {
      for (int at = 0; at < static_cast<int>(half_chunk) * bytes; at += sizeof(Sixteen)) {
        visit(offsets[0] + at, Sixteen{});
        visit(offsets[half_chunk] + at, Sixteen{});
      }
      continue;
    }
    if (lanes == whole_chunk && access.shape == Shape::same) lanes = 1 | 1 << half_chunk;
    for (int at = 0; at < bytes; at += sizeof(T))
      for_each_lane(lanes, [&](std::size_t lane) { visit(offsets[lane] + at, T{}); });
  }
}

template <class Visit>
void for_each_piece(const Access& access, Visit&& visit) {
  if (access.form().bytes() >= 4) return for_each_piece<std::uint32_t>(access, visit);
  for_each_piece<std::uint8_t>(access, visit);
}

bool is_all_defined(const Access& access, const std::byte* shadow) {
  std::uint64_t undefined = 0;
  for_each_piece(access, [&, start = shadow + access.origin](std::int32_t offset, auto piece) {
    std::memcpy(&piece, start + offset, sizeof piece);
    if constexpr (sizeof piece == 16) {
      undefined |= ~(piece[0] & piece[1]);
    } else {
      undefined |= static_cast<decltype(piece)>(~piece);
    }
  });
  return undefined == 0;
}

/// The definedness of a cluster's shared memory.
class SharedDefinedness {
 public:
  explicit SharedDefinedness(const Block& block) : variables_(block.memory.shared().size()) {
    for (unsigned rank = 0; rank < block.cluster.size(); ++rank) {
      for (const Region& region : block.memory.shared()) all_.push_back(std::make_unique<Definedness>(region.size));
    }
  }

  Definedness& of(unsigned rank, const Region& region) const { return *all_[rank * variables_ + region.index]; }

 private:
  std::size_t variables_;
  std::vector<std::unique_ptr<Definedness>> all_;
};

class InitMonitor final : public Monitor {
 public:
  InitMonitor(const Block& block, Findings& findings, const SharedDefinedness& shared)
      : block_(block), findings_(findings), taints_(block), shared_(shared) {}

  void on_block_start() override {
    for (const Region& region : block_.memory.shared()) {
      Definedness& memory = shared_.of(block_.rank, region);
      memory.undefine_all();
      if (isa::is_reserved_shared(region.name)) memory.define_all();  // The system's, not the user's.
    }
    for (LocalVariable& variable : local_) variable.is_current = false;
    if (fetches_.empty()) return;
    wants_steps_ = false;
    taints_.clear();
    stored_.clear();
    fetches_.clear();
    fetch_numbers_.clear();
  }

  void on_fresh_variable(const Region& region, const ThreadSet& threads) override {
    std::byte* shadow = definedness_of(region)->bits_to_undefine();
    ThreadSet& begun = local_[region.index].begun;
    threads.for_each([&](unsigned thread) {
      // The first time it is undefined already, and its pages need not be touched.
      if (!begun.contains(thread)) return begun.insert(thread);
      const std::size_t start = std::size_t{thread} * region.thread_stride;
      std::memset(shadow + start, 0, region.thread_stride);
      for (std::size_t at = 0; at < region.size && !stored_.empty(); at += 4)
        stored_.erase(word_of(region, start + at));
    });
  }

  void before_step(const Step& step, const ThreadSet& active, const ThreadSet& executed) override {
    const bool steers = !step.is_pure() && step.guard != no_value;
    if (steers) report_uses(Cause::decides_branch, step, step.guard, active);
    if (step.access.role == AccessForm::Role::product) return propagate_product(block_, taints_, step, executed);
    if (step.access.is_texel || step.access.role == AccessForm::Role::bulk) {
      for (const Value source : step.sources) report_uses(Cause::forms_address, step, source, executed);
      return taints_.define(step.results, executed);
    }
    if (step.kind == Step::Kind::memory) return report_uses(Cause::forms_address, step, step.sources[0], executed);
    if (step.handler == nullptr && !step.sources.empty())
      report_uses(Cause::decides_branch, step, step.sources[0], executed);
    if (step.kind == Step::Kind::effect) return taints_.define(step.results, executed);
    if (step.flow != Flow::shuffle) taints_.propagate(step, executed);
    if (step.is_pure() && step.guard != no_value && taints_.may_be_tainted(step.guard)) taint_by_guard(step, active);
  }

  void before_access(const Access& access) override {
    Definedness* memory = definedness_of(access.region);
    if (wants_steps_ || (memory != nullptr && !memory->complete())) follow_access(access, memory);
  }

  void before_bulk_access(const BulkAccess& access) override {
    Definedness& memory = *definedness_of(access.region);
    if (access.step.access.role == AccessForm::Role::product) return follow_factor(access, memory);
    if (!access.step.access.writes()) return;
    Definedness* source = access.source != nullptr ? definedness_of(*access.source) : nullptr;
    if (access.region.space == Space::global) {
      // The host may write mapped memory unseen, so nothing there can be known to be undefined.
      if (reports_unwritten_store(access, memory) || access.region.allocation->owner == Allocation::Owner::mapped)
        source = nullptr;
    }
    copy_definedness(access, source, memory);
  }

  void on_shuffle(const Step& step, const ThreadSet& threads, const std::uint32_t* sources) override {
    std::vector<Taint> received;
    threads.for_each([&](unsigned thread) {
      Taint taint = taints_.of(step.sources[1], thread);
      if (taint.bits != 0) taint = {~std::uint64_t{0}, taint.origin, true};
      if (taint.bits == 0) taint = taints_.of(step.sources[0], sources[thread]);
      if (!threads.contains(sources[thread])) taint = {~std::uint64_t{0}, fetch(step, thread, nullptr, 0), true};
      received.push_back(taint);
    });
    auto next = received.begin();
    threads.for_each([&](unsigned thread) { taints_.set(step.results[0], thread, *next++); });
    taints_.define({step.results[1]}, threads);
    wants_steps_ = taints_.is_in_use();
  }

  void on_print(const Step& step, unsigned thread, const Region& region, std::uint64_t offset,
                unsigned bytes) override {
    Definedness* memory = definedness_of(region);
    if (memory == nullptr || memory->complete()) return;
    const Taint taint = taint_in(step, thread, region, *memory, offset, bytes);
    if (taint.bits != 0) report(Cause::printed, step, thread, taint);
  }

 private:
  struct LocalVariable {
    std::unique_ptr<Definedness> memory;
    std::uint64_t size = 0;
    bool is_current = false;
    ThreadSet begun;
  };
  /// Where an undefined value first entered a register.
  struct Fetch {
    std::uint64_t key;
    isa::CodePoint code;
    std::uint32_t user_call;
    unsigned thread;
    const Region* region;  // Null for a shuffle.
    std::uint64_t offset;
    AccessForm form;
  };

  Definedness* definedness_of(const Region& region) {
    if (region.space == Space::global) return &region.allocation->definedness;
    if (region.space == Space::shared) return &shared_.of(block_.rank_of(region), region);
    return region.space == Space::local ? definedness_of_local(region) : nullptr;
  }

  [[gnu::noinline]] Definedness* definedness_of_local(const Region& region) {
    if (region.index >= local_.size()) local_.resize(region.index + 1);
    LocalVariable& variable = local_[region.index];
    if (!std::exchange(variable.is_current, true)) {
      const std::uint64_t size = std::uint64_t{region.thread_stride} * block_.thread_count;
      if (std::exchange(variable.size, size) != size || !variable.memory)
        variable.memory = std::make_unique<Definedness>(size, Pages::Use::sparse);
      variable.memory->undefine_all();
      variable.begun.clear();
    }
    return variable.memory.get();
  }

  static const std::byte* word_of(const Region& region, std::uint64_t offset) { return region.bytes + offset / 4 * 4; }

  std::uint32_t fetch(const Step& step, unsigned thread, const Region* region, std::uint64_t offset) {
    const ThreadPosition position{&step, block_.user_call, thread};
    const auto [known, is_new] = fetch_numbers_.try_emplace({position.key(), thread}, fetches_.size());
    if (is_new) fetches_.push_back({position.key(), step.code, block_.user_call, thread, region, offset, step.access});
    return known->second;
  }

  /// Of bytes in memory. If they were stored undefined, they keep the origin that they had.
  Taint taint_in(const Step& step, unsigned thread, const Region& region, Definedness& memory, std::uint64_t offset,
                 unsigned bytes) {
    const std::uint64_t bits = memory.complete() ? 0 : undefined_bits(memory.bits() + offset, bytes);
    if (bits == 0) return {};
    const auto stored = stored_.find(word_of(region, offset + std::countr_zero(bits) / 8));
    if (stored != stored_.end()) {
      Taint taint = stored->second;
      taint.bits = bits;
      return taint;
    }
    constexpr std::uint64_t widest_padding = 16;
    const std::uint64_t start = std::uint64_t{thread} * region.thread_stride, own = offset - start;
    const std::byte* near = memory.bits() + start;
    const bool is_isolated =
        std::all_of(near + own - std::min(own, widest_padding), near + std::min(own + bytes, region.size),
                    [](std::byte defined) { return defined == std::byte{0}; });
    return {.bits = bits, .origin = fetch(step, thread, &region, own), .is_isolated = is_isolated};
  }

  [[gnu::noinline]] void follow_access(const Access& access, Definedness* memory) {
    const AccessForm& form = access.form();
    const Step& step = access.step;
    if (form.is_texel) return follow_texels(access, *memory);
    const bool reads_undefined = form.action != Action::writes && form.role != AccessForm::Role::barrier_setup &&
                                 memory != nullptr && !memory->complete() && !is_all_defined(access, memory->bits());
    const bool writes_undefined = form.writes() && wants_steps_ && form.role <= AccessForm::Role::async_copy &&
                                  std::any_of(step.sources.begin() + AccessForm::first_data, step.sources.end(),
                                              [&](Value value) { return taints_.may_be_tainted(value); });
    if (reads_undefined || writes_undefined) [[unlikely]] {
      access.threads.for_each([&](unsigned thread) { follow_lane(access, *memory, thread); });
      wants_steps_ = taints_.is_in_use();
      return;
    }
    if (wants_steps_) taints_.define(step.results, access.threads);
    if (!form.writes() || memory->complete()) return;
    for_each_piece(access, [start = memory->bits() + access.origin](std::int32_t offset, auto piece) {
      std::memset(start + offset, 0xff, sizeof piece);
    });
    if (access.region.space == Space::shared) memory->update_complete();
  }

  void follow_factor(const BulkAccess& access, Definedness& memory) {
    for (const Piece& piece : access.pieces) {
      if (is_wholly_defined(memory, piece.offset, piece.bytes)) continue;
      taint_sums(taints_, access, piece, fetch(access.step, access.thread, &access.region, piece.offset));
      wants_steps_ = true;
    }
  }

  /// Less than a unit of 16 bytes may be padding, as in a vector store.
  bool reports_unwritten_store(const BulkAccess& access, Definedness& target) {
    const auto reports = [&](const Region& region, Definedness& memory, std::uint64_t offset, std::uint32_t bytes) {
      const std::optional<std::uint64_t> at = first_unwritten_unit(memory, offset, bytes);
      if (at)
        report(Cause::stored_to_global, access.step, access.thread,
               taint_in(access.step, access.thread, region, memory, *at, 1));
      return at.has_value();
    };
    const bool reduces = access.step.access.action == Action::updates_atomically;
    return std::ranges::any_of(access.pieces, [&](const Piece& piece) {
      return reports(*access.source, *definedness_of(*access.source), piece.from, piece.bytes) ||
             (reduces && reports(access.region, target, piece.offset, piece.bytes));
    });
  }

  /// A fetch blends several texels, and one that was never written spoils the whole of its channel.
  void follow_texels(const Access& access, Definedness& memory) {
    if (memory.complete() || is_all_defined(access, memory.bits())) return;
    const AccessForm& form = access.form();
    const Values& results = access.step.results;
    access.threads.for_each([&](unsigned thread) {
      for (unsigned element = 0; element < form.elements; ++element) {
        const Taint taint = taint_in(access.step, thread, access.region, memory,
                                     access.offset(thread) + element * form.element_bytes, form.element_bytes);
        if (taint.bits == 0) continue;
        fetches_[taint.origin].form = form;
        // With two results, each holds a pair of halves.
        const Value result = results[(form.first_result + element) * results.size() / 4];
        taints_.set(result, thread, {~std::uint64_t{0}, taint.origin, true});
      }
    });
    wants_steps_ = taints_.is_in_use();
  }

  void follow_lane(const Access& access, Definedness& memory, unsigned thread) {
    const AccessForm& form = access.form();
    const Step& step = access.step;
    const unsigned width = 8 * form.element_bytes;
    const std::uint64_t whole = ~std::uint64_t{0} >> (64 - width);
    std::array<Taint, 8> stored;
    for (unsigned element = 0; element < form.elements; ++element) {
      Taint& taint = stored[element];
      if (form.action != Action::writes) {
        taint = taint_in(step, thread, access.region, memory, access.offset(thread) + element * form.element_bytes,
                         form.element_bytes);
        Taint loaded = taint;
        loaded.widened |= taint.bits == whole && width < 32;
        if (form.is_signed && (taint.bits >> (width - 1)) != 0) loaded.bits |= ~whole;
        if (element < step.results.size()) taints_.set(step.results[element], thread, loaded);
        if (!form.writes()) continue;
      }
      const Taint given = taints_.of(step.sources[AccessForm::first_data + element], thread);
      if (form.action == Action::writes || step.instruction->has(Modifier::exch)) {
        taint = given;
      } else if ((taint.bits | given.bits) != 0) {
        taint = {whole, taint.bits != 0 ? taint.origin : given.origin, true};
      }
      taint.bits &= whole;
    }
    if (form.writes()) store(access, memory, thread, std::span(stored).first(form.elements), whole);
  }

  /// Undefined bits that were only moved, beside defined ones or as part of a struct, are padding.
  void store(const Access& access, Definedness& memory, unsigned thread, std::span<Taint> elements,
             std::uint64_t whole) {
    const AccessForm& form = access.form();
    const bool has_defined_bits =
        std::ranges::any_of(elements, [&](const Taint& taint) { return taint.bits != whole; });
    std::uint64_t offset = access.offset(thread);
    for (Taint& taint : elements) {
      const bool is_padding = !taint.computed && ((form.struct_piece && !taint.is_isolated) ||
                                                  (has_defined_bits && (!taint.widened || taint.bits == whole)));
      if (taint.bits != 0 && access.region.space == Space::global && !is_padding) {
        report(Cause::stored_to_global, access.step, thread, std::exchange(taint, {}));
      }
      // The host may write mapped memory unseen, so nothing there can be known to be undefined.
      if (access.region.allocation != nullptr && access.region.allocation->owner == Allocation::Owner::mapped)
        taint = {};
      const std::uint64_t defined = ~taint.bits;
      if (taint.bits != 0 || !memory.complete()) {
        std::memcpy((taint.bits != 0 ? memory.bits_to_undefine() : memory.bits()) + offset, &defined,
                    form.element_bytes);
      }
      for (unsigned at = 0; at < form.element_bytes && taint.bits != 0 && access.region.space != Space::global;
           at += 4) {
        stored_[word_of(access.region, offset + at)] = taint;
      }
      offset += form.element_bytes;
    }
  }

  void taint_by_guard(const Step& step, const ThreadSet& active) {
    active.for_each([&](unsigned thread) {
      const Taint guard = taints_.of(step.guard, thread);
      if (guard.bits == 0) return;
      for (const Value result : step.results) taints_.set(result, thread, {~std::uint64_t{0}, guard.origin, true});
    });
  }

  void report_uses(Cause cause, const Step& step, Value value, const ThreadSet& threads) {
    if (!taints_.may_be_tainted(value)) return;
    threads.for_each([&](unsigned thread) {
      if (const Taint taint = taints_.of(value, thread); taint.bits != 0) report(cause, step, thread, taint);
    });
  }

  void report(Cause cause, const Step& step, unsigned thread, const Taint& taint) {
    const Fetch& origin = fetches_[taint.origin];
    findings_.report({cause, ThreadPosition{&step, block_.user_call}.key(), origin.key}, 1, [&] {
      Site fetched = block_.site(origin.code, origin.thread, origin.user_call, block_.index);
      fetched.action = origin.region != nullptr ? Action::reads : Action::shuffles;
      Finding finding = block_.finding(FindingKind::uninitialized, cause, {block_.site(step, thread), fetched});
      if (origin.region != nullptr) {
        const unsigned element_bytes = std::max<unsigned>(origin.form.element_bytes, 1);
        finding.place = place_in(*origin.region, origin.offset, element_bytes, element_bytes);
      }
      return finding;
    });
  }

  const Block& block_;
  Findings& findings_;
  RegisterTaints taints_;
  const SharedDefinedness& shared_;
  std::vector<LocalVariable> local_;
  std::unordered_map<const std::byte*, Taint> stored_;  // By word of shared and local memory.
  std::vector<Fetch> fetches_;
  std::map<std::pair<std::uint64_t, unsigned>, std::uint32_t> fetch_numbers_;
};

class InitChecker final : public Checker {
  std::unique_ptr<Monitor> make_monitor(const Block& block, Findings& findings) override {
    return std::make_unique<InitMonitor>(block, findings, shared_.of(block));
  }
  void warm(Allocation& allocation, PageWarming& pages) override {
    if (!allocation.definedness.complete()) pages.add(allocation.definedness.bits(), allocation.region.size);
  }

  PerCluster<SharedDefinedness> shared_;
};

}  // namespace

std::unique_ptr<Checker> make_init_checker(const LaunchContext& /*context*/) { return std::make_unique<InitChecker>(); }

}  // namespace warpsim::sim
