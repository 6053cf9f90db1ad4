#include "sim/check/race/access_recorder.h"

#include <cstring>
#include "sim/block/stores.h"

namespace warpsim::sim {
namespace {

constexpr std::size_t most_sites_kept = 8;

/// Holds one lock at a time, if other CPU threads may want it.
class LineLock {
 public:
  explicit LineLock(bool is_needed) : is_needed_(is_needed) {}
  ~LineLock() { release(); }
  LineLock(const LineLock&) = delete;
  LineLock& operator=(const LineLock&) = delete;

  void take(Line& line) {
    if (!is_needed_ || held_ == &line) return;
    release();
    line.lock();
    held_ = &line;
  }

 private:
  void release() {
    if (held_ != nullptr) held_->unlock();
  }

  bool is_needed_;
  Line* held_ = nullptr;
};

/// The common case: the word has been touched by this thread alone, from two sites at most.
bool record_if_private(Cell& cell, Stamp stamp, Stamp who, Stamp what) {
  if (cell.first == 0) {
    cell.first = stamp;
    return true;
  }
  const Stamp from_first = cell.first ^ stamp, from_second = cell.second == 0 ? 0 : cell.second ^ stamp;
  if (((from_first | from_second) & who) != 0) return false;
  const bool repeats_first = (from_first & what) == 0;
  if (!repeats_first && (from_second & what) != 0) return false;
  (repeats_first ? cell.first : cell.second) = stamp;
  return true;
}

}  // namespace

void AccessRecorder::forget_shared() {
  for (Line* line : shared_lines_) line->runs = 0;
  shared_lines_.clear();
  shared_lists_used_ = 0;
}

void AccessRecorder::record(const Access& access, ShadowView view, Stamp stamp, bool is_late) {
  const bool is_shared = access.region.space == isa::Space::shared;
  const std::uint64_t floor = order_.write_floor(access.region.space);
  const Job job{access,
                *view.shadow,
                view.skew,
                view.skew + access.origin,
                stamp,
                access.form().bytes(),
                is_shared,
                !is_shared && block_.context.workers > 1,
                is_late,
                access.lookahead / static_cast<std::int64_t>(Line::bytes / sizeof(Line)),
                floor - std::min(floor, stamps_.lease(stamp).start)};
  if (access.form().idiom.emulates_atomic) [[unlikely]]
    return record_changed_bytes(job);
  if (!block_.context.options.shortcuts) {
    for (const unsigned chunk : access.threads.chunks()) record_lanes(job, chunk, access.threads.masks[chunk]);
  } else if (access.form().strength == AccessForm::Strength::atomic) {
    record_atomics(job);
  } else {
    record_runs(job);
  }
}

[[gnu::noinline]] void AccessRecorder::record_threads(const Job& job, unsigned begin, unsigned end) {
  for (unsigned thread = begin, taken = 0; thread < end; thread += taken) {
    taken = std::min(end - thread, chunk_lanes - thread % chunk_lanes);
    record_lanes(job, thread / chunk_lanes, whole_chunk >> (chunk_lanes - taken) << thread % chunk_lanes);
  }
}

void AccessRecorder::record_lanes(const Job& job, unsigned chunk, ChunkMask lanes) {
  const std::int32_t* offsets = job.access.offsets + chunk * chunk_lanes;
  // The read-only path does not see even the thread's own writes.
  const Stamp who = stamps_.who() | (job.access.form().is_read_only ? Stamps::writes : 0);
  const Stamp what = stamps_.what(), one_thread = stamps_.by_thread(1);
  const Stamp base = job.stamp + stamps_.by_thread(chunk * chunk_lanes);
  const bool may_share = job.access.form().action != Action::writes;
  const unsigned bytes = job.bytes, words = (bytes + 3) / 4;
  const std::uint64_t origin = job.origin;
  Cell* cells = &job.shadow.cell(0);
  LineLock lock(job.is_contended);
  std::uint64_t open_line = ~std::uint64_t{0};
  while (lanes != 0) {
    const unsigned lane = std::countr_zero(lanes);
    lanes &= lanes - 1;
    const std::uint64_t at = origin + offsets[lane];
    if (at / Line::bytes != open_line) {
      open_line = at / Line::bytes;
      lock.take(job.shadow.lock_of(open_line));
      if (job.shadow.line(open_line).runs != Line::has_cells) make_cells(job, open_line);
    }
    const Stamp stamp = base + lane * one_thread + bytes_of_word(at, bytes);
    if (words != 1 || !record_if_private(cells[at / 4], stamp, who, what)) [[unlikely]] {
      // Neighbours in the warp that read the same bytes make one visit.
      const unsigned thread = chunk * chunk_lanes + lane, own = block_.lane_of(thread);
      Visit visit{stamp - own * one_thread, LaneMask{1} << own};
      for (; may_share && lanes != 0; lanes &= lanes - 1) {
        const unsigned next = std::countr_zero(lanes);
        if (offsets[next] != offsets[lane] || own + next - lane >= block_.warp_size) break;
        visit.lanes |= LaneMask{1} << (own + next - lane);
      }
      for (std::uint64_t word = at / 4; word < at / 4 + words; ++word) {
        if (words == 1 || !std::has_single_bit(visit.lanes) || !record_if_private(cells[word], stamp, who, what))
          record_in_word(job, word, visit);
      }
    }
    if (job.is_contended) store_early(block_, job.access, chunk * chunk_lanes + lane, 1);
  }
}

/// A swap that stands for a narrower atomic puts back its neighbours' bytes as they were, and does not race on them.
void AccessRecorder::record_changed_bytes(const Job& job) {
  const Access& access = job.access;
  LineLock lock(job.is_contended);
  access.threads.for_each([&](unsigned thread) {
    const std::uint64_t at = job.origin + access.offsets[thread], line = at / Line::bytes;
    const std::uint64_t change = block_.source(access.step, AccessForm::first_data, thread) ^
                                 block_.source(access.step, AccessForm::first_data + 1, thread);
    Stamp changed = 0;  // A bit for each byte, from the start of the first word.
    for (unsigned byte = 0; byte < job.bytes; ++byte)
      changed |= Stamp{(change >> 8 * byte & 0xff) != 0} << (at % 4 + byte);
    lock.take(job.shadow.lock_of(line));
    if (job.shadow.line(line).runs != Line::has_cells) make_cells(job, line);
    for (std::uint64_t word = at / 4; changed != 0; ++word, changed >>= 4) {
      if (const Stamp bytes = changed & Stamps::bytes; bytes != 0)
        record_in_word(job, word, judge_.visit_of(job.stamp + stamps_.by_thread(thread) + bytes));
    }
  });
}

void AccessRecorder::record_atomics(const Job& job) {
  const Access& access = job.access;
  const bool can_join = job.bytes == 4 && !job.is_late && (job.is_shared || !access.form().has_block_scope());
  const std::uint64_t quiet_since = judge_.quiet_since();
  for (const unsigned chunk : access.threads.chunks()) {
    ChunkMask left = access.threads.masks[chunk];
    {
      LineLock lock(job.is_contended);
      for (const unsigned lane : SetBits{can_join ? left : 0}) {
        const unsigned thread = chunk * chunk_lanes + lane;
        const std::uint64_t at = job.origin + access.offsets[thread];
        lock.take(job.shadow.lock_of(at / Line::bytes));
        const Cell& cell = job.shadow.cell(at / 4);
        if (job.shadow.line(at / Line::bytes).runs != Line::has_cells || cell.first != Cell::is_list_of_atomics)
          continue;
        const unsigned own = block_.lane_of(thread);
        if (join_atomics(job, cell.list(),
                         {job.stamp + stamps_.by_thread(thread - own) + Stamps::bytes, LaneMask{1} << own},
                         quiet_since))
          left &= ~(ChunkMask{1} << lane);
      }
    }
    if (left != 0) record_lanes(job, chunk, left);
  }
}

/// Does what record_in_word would, for the usual atomic on a counter or a bin. False if it is not that simple.
inline bool AccessRecorder::join_atomics(const Job& job, std::vector<Visit>& visits, Visit visit,
                                         std::uint64_t quiet_since) const {
  if (((visits.back().stamp ^ visit.stamp) & stamps_.what()) != 0) return false;
  for (auto earlier = visits.rbegin(); earlier != visits.rend(); ++earlier) {
    if (((earlier->stamp ^ visit.stamp) & stamps_.who()) != 0) continue;
    if (stamps_.time(earlier->stamp) <= quiet_since) return false;
    earlier->lanes |= visit.lanes;
    return true;
  }
  // The warp is new to this word. It replaces nothing, unless its thread has synchronised with someone.
  const unsigned thread = stamps_.thread(visit.stamp) + std::countr_zero(visit.lanes);
  const auto is_before_barrier = [&](const Visit& earlier) {
    return stamps_.same_lease(earlier.stamp, visit.stamp) && stamps_.time_in_lease(earlier.stamp) <= job.floor;
  };
  if (order_.has_acquired(thread) || (job.floor != 0 && std::ranges::any_of(visits, is_before_barrier))) return false;
  if (visits.size() > other_warps_) {
    if (stamps_.same_lease(visits[0].stamp, visit.stamp) || stamps_.same_lease(visits[1].stamp, visit.stamp))
      return false;
    visits.erase(visits.begin());
  }
  visits.push_back(visit);
  return true;
}

/// The cell's list, or a copy of its stamps. `keep` must follow a change.
std::vector<Visit>& AccessRecorder::visits_of(const Cell& cell) {
  if (cell.is_list()) return cell.list();
  scratch_.clear();
  for (const Stamp stamp : {cell.first, cell.second}) {
    if (stamp != 0) scratch_.push_back(judge_.visit_of(stamp));
  }
  return scratch_;
}

void AccessRecorder::keep(const Job& job, Cell& cell, std::vector<Visit>& visits) {
  if (&visits != &scratch_) return;
  if (visits.size() <= 2 &&
      std::ranges::all_of(visits, [](const Visit& visit) { return (visit.lanes & (visit.lanes - 1)) == 0; })) {
    const auto stamp_of = [&](const Visit& visit) {
      return visit.stamp + stamps_.by_thread(std::countr_zero(visit.lanes));
    };
    cell = {stamp_of(visits[0]), visits.size() == 2 ? stamp_of(visits[1]) : 0};
    return;
  }
  if (job.is_shared && shared_lists_used_ == shared_lists_.size()) shared_lists_.emplace_back();
  std::vector<Visit>& list = job.is_shared ? shared_lists_[shared_lists_used_++] : global_lists_.emplace_back();
  list = visits;
  cell = {Stamps::is_list, reinterpret_cast<Stamp>(&list)};
}

/// Whatever would race with `earlier`, and is not ordered after `later`, races with that as badly.
bool AccessRecorder::subsumes(Stamp later, Stamp earlier) const {
  const AccessForm &a = stamps_.step(later).access, &b = stamps_.step(earlier).access;
  return (a.writes() || !b.writes()) && (a.strength < b.strength || (a.strength == b.strength && a.scope == b.scope));
}

[[gnu::noinline]] void AccessRecorder::record_in_word(const Job& job, std::uint64_t word, Visit visit) {
  Cell& cell = job.shadow.cell(word);
  std::vector<Visit>& visits = visits_of(cell);
  const auto word_offset = static_cast<std::int64_t>(word * 4 - job.skew);
  const unsigned thread = stamps_.thread(visit.stamp) + std::countr_zero(visit.lanes);
  const bool is_crowded = visits.size() >= most_sites_kept && block_.context.options.shortcuts;
  LaneMask joined = 0;
  for (Visit& earlier : visits) {
    const Stamp common_bytes = earlier.stamp & visit.stamp & Stamps::bytes;
    if (common_bytes == 0) continue;
    if (((earlier.stamp | visit.stamp) & Stamps::writes) != 0) judge_.judge(earlier, visit, job.access, word_offset);
    if (earlier.stamp == visit.stamp) {
      joined |= std::exchange(earlier.lanes, 0);
    } else if (common_bytes == (earlier.stamp & Stamps::bytes) &&
               (is_same_kind(earlier.stamp, visit.stamp) || (is_crowded && subsumes(visit.stamp, earlier.stamp)))) {
      if (stamps_.same_thread(earlier.stamp, visit.stamp)) earlier.lanes &= ~visit.lanes;
      if (earlier.lanes == 0 || job.is_late) continue;
      earlier.lanes =
          order_.unordered(judge_.moment_of(earlier.stamp, job.access.region, word_offset), earlier.lanes, thread);
    }
  }
  std::erase_if(visits, [](const Visit& earlier) { return earlier.lanes == 0; });
  if (visits.size() > other_warps_) thin_out(visits, visit);
  visits.push_back({visit.stamp, visit.lanes | joined});
  keep(job, cell, visits);
  if (!cell.is_list()) return;
  const auto is_alike = [&](const Visit& other) { return ((other.stamp ^ visit.stamp) & stamps_.what()) == 0; };
  const bool are_atomics =
      job.access.form().strength == AccessForm::Strength::atomic && std::ranges::all_of(visits, is_alike);
  cell.first = are_atomics ? Cell::is_list_of_atomics : Stamps::is_list;
}

// With barriers alone, one other warp is enough, provided that it is of another block if any is: no later access can be
// ordered after both it and the newest.
void AccessRecorder::thin_out(std::vector<Visit>& visits, const Visit& newest) const {
  unsigned others = 0;
  auto oldest = visits.end(), oldest_in_block = visits.end();
  for (auto visit = visits.begin(); visit != visits.end(); ++visit) {
    if (((visit->stamp ^ newest.stamp) & Stamps::bytes) != 0 || stamps_.same_thread(visit->stamp, newest.stamp) ||
        !is_same_kind(visit->stamp, newest.stamp))
      continue;
    if (others++ == 0) oldest = visit;
    if (oldest_in_block == visits.end() && stamps_.block(visit->stamp) == block_.index) oldest_in_block = visit;
  }
  const bool needs_other_block = other_warps_ < block_.warps.size() || other_warps_ == 1;
  if (others > other_warps_)
    visits.erase(needs_other_block && oldest_in_block != visits.end() ? oldest_in_block : oldest);
}

}  // namespace warpsim::sim
