#pragma once

#include <deque>

#include "sim/check/race/race_judge.h"

namespace warpsim::sim {

/// Where a region's bytes lie in a shadow.
struct ShadowView {
  const Shadow* shadow = nullptr;
  std::uint64_t skew = 0;  ///< The place of the region's first byte.
};

/// Enters accesses in the shadow, and has each judged against those that are there.
///
/// An access replaces only earlier ones of its own source line and kind, so the pairs of lines that are found do not
/// depend on which ran first. Only where many lines touch one word does it replace those of other lines too.
class AccessRecorder {
 public:
  /// Of the accesses of one line to one word that nothing orders, those of `other_warps` warps are kept besides the
  /// last.
  AccessRecorder(const Block& block, const Stamps& stamps, HappensBefore& order, RaceJudge& judge, unsigned other_warps)
      : block_(block), stamps_(stamps), order_(order), judge_(judge), other_warps_(other_warps) {}

  /// `stamp` lacks thread and bytes. An access `is_late` if the block may have synchronised since it was made.
  void record(const Access& access, ShadowView view, Stamp stamp, bool is_late = false);
  /// Atomics on one word of the access's region, by these lanes of each warp.
  void record_atomics(const Access& access, ShadowView view, Stamp stamp, std::uint64_t word,
                      std::span<const ChunkMask> lanes);
  /// Everything in shared memory is ordered now, or belongs to a block that has ended.
  void forget_shared();

 private:
  /// One call of record.
  struct Job {
    const Access& access;
    const Shadow& shadow;
    std::uint64_t skew, origin;  // `origin` is where offset 0 of the access lies in the shadow.
    Stamp stamp;
    unsigned bytes;
    bool is_shared, is_contended, is_late;
    std::int64_t lookahead;  // In bytes of lines.
    std::uint64_t floor;     // Up to this time within the stamp's lease, all is ordered.
  };

  // In run_recording.cpp.
  void record_runs(const Job& job);
  ChunkMask record_edges(const Job& job, unsigned chunk, ChunkMask lanes);
  void record_consecutive(const Job& job, unsigned first, unsigned count);
  unsigned add_runs(const Job& job, std::uint64_t at, unsigned first, unsigned count);
  bool add_run(const Job& job, Line& line, Stamp stamp, unsigned begin, unsigned end);
  ChunkMask record_strides(const Job& job, unsigned chunk, ChunkMask lanes);
  void record_strided(const Job& job, unsigned first, unsigned count, unsigned stride);
  bool add_strided_run(const Job& job, std::uint64_t at, unsigned first, unsigned count, unsigned stride);
  void make_cells(const Job& job, std::uint64_t line_index);

  void record_threads(const Job& job, unsigned begin, unsigned end);
  void record_lanes(const Job& job, unsigned chunk, ChunkMask lanes);
  void record_changed_bytes(const Job& job);
  Job job_of(const Access& access, ShadowView view, Stamp stamp, bool is_late) const;
  bool only_appends(const Job& job, const Cell& cell, std::span<const ChunkMask> lanes) const;
  void record_in_word(const Job& job, std::uint64_t word, Visit visit);
  std::size_t count_settled(const Job& job, const Cell& cell, std::int64_t word_offset, const Visit& visit);
  Stamp kind_of_list(const Job& job, const Cell& cell, bool follows_all) const;
  std::vector<Visit>& visits_of(const Cell& cell);
  void keep(const Job& job, Cell& cell, std::vector<Visit>& visits);
  void thin_out(std::vector<Visit>& visits, const Visit& newest) const;
  bool is_same_kind(Stamp a, Stamp b) const {
    if (((a ^ b) & stamps_.what() & ~Stamps::bytes) == 0) return true;
    return stamps_.site(a).group == stamps_.site(b).group && stamps_.user_call(a) == stamps_.user_call(b);
  }
  bool has_many_sites(const std::vector<Visit>& visits) const;
  bool subsumes(Stamp later, Stamp earlier) const;

  const Block& block_;
  const Stamps& stamps_;
  HappensBefore& order_;
  RaceJudge& judge_;
  const unsigned other_warps_;

  std::vector<Line*> shared_lines_;  // Those in use.
  std::deque<std::vector<Visit>> shared_lists_, global_lists_;
  std::size_t shared_lists_used_ = 0;
  std::vector<Visit> scratch_;
};

}  // namespace warpsim::sim
