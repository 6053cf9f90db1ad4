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

inline AccessRecorder::Job AccessRecorder::job_of(const Access& access, ShadowView view, Stamp stamp,
                                                  bool is_late) const {
  const bool is_shared = access.region.space == isa::Space::shared;
  const std::uint64_t floor = order_.write_floor(access.region.space);
  return {access,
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
}

void AccessRecorder::record(const Access& access, ShadowView view, Stamp stamp, bool is_late) {
  const Job job = job_of(access, view, stamp, is_late);
  if (access.form().idiom.emulates_atomic) [[unlikely]]
    return record_changed_bytes(job);
  if (block_.context.options.shortcuts && access.form().strength != AccessForm::Strength::atomic)
    return record_runs(job);
  for (const unsigned chunk : access.threads.chunks()) record_lanes(job, chunk, access.threads.masks[chunk]);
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

void AccessRecorder::record_atomics(const Access& access, ShadowView view, Stamp stamp, std::uint64_t word,
                                    std::span<const ChunkMask> lanes) {
  const Job job = job_of(access, view, stamp, false);
  word += view.skew / 4;
  const std::uint64_t line = word / Line::words;
  LineLock lock(job.is_contended);
  lock.take(job.shadow.lock_of(line));
  if (job.shadow.line(line).runs != Line::has_cells) make_cells(job, line);
  const Cell& cell = job.shadow.cell(word);
  const bool appends = only_appends(job, cell, lanes);
  for (unsigned warp = 0; warp < lanes.size(); ++warp) {
    if (lanes[warp] == 0) continue;
    const Visit visit{stamp + stamps_.by_thread(warp * chunk_lanes) + Stamps::bytes, lanes[warp]};
    if (appends) {
      cell.list().push_back(visit);
    } else {
      record_in_word(job, word, visit);
    }
  }
  if (appends && cell.list().size() > other_warps_ + 1)
    cell.list().erase(cell.list().begin(), cell.list().end() - (other_warps_ + 1));
}

/// Whether record_in_word would find nothing to judge and nothing to replace: the word has only other blocks' atomics
/// from this instruction, and these lanes have synchronised with none of them.
bool AccessRecorder::only_appends(const Job& job, const Cell& cell, std::span<const ChunkMask> lanes) const {
  if (cell.first != Cell::is_list_of_atomics || lanes.size() > other_warps_ || order_.may_have_acquired()) return false;
  return ((cell.list().back().stamp ^ job.stamp) & stamps_.what() & ~Stamps::bytes) == 0 &&
         std::ranges::none_of(cell.list(),
                              [&](const Visit& earlier) { return stamps_.block(earlier.stamp) == block_.index; });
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

bool AccessRecorder::has_many_sites(const std::vector<Visit>& visits) const {
  if (visits.size() < most_sites_kept) return false;
  boost::container::static_vector<Stamp, most_sites_kept> kinds;
  for (const Visit& visit : visits) {
    if (std::ranges::none_of(kinds, [&](Stamp kind) { return is_same_kind(kind, visit.stamp); }))
      kinds.push_back(visit.stamp);
    if (kinds.size() == most_sites_kept) return true;
  }
  return false;
}

/// Whatever would race with `earlier`, and is not ordered after `later`, races with that as badly.
bool AccessRecorder::subsumes(Stamp later, Stamp earlier) const {
  const AccessForm &a = stamps_.step(later).access, &b = stamps_.step(earlier).access;
  return (a.writes() || !b.writes()) && (a.strength < b.strength || (a.strength == b.strength && a.scope == b.scope));
}

/// How many of a cell's first visits are known to be ordered before a new one. As FastTrack has it, whoever comes after
/// the last write comes after all that this write came after. So a word under a lock costs one search and not one a
/// site.
std::size_t AccessRecorder::count_settled(const Job& job, const Cell& cell, std::int64_t word_offset,
                                          const Visit& visit) {
  const unsigned thread = stamps_.thread(visit.stamp) + std::countr_zero(visit.lanes);
  if (cell.first != Cell::is_ordered_list || !std::has_single_bit(visit.lanes) || job.is_late ||
      !judge_.order_suffices(job.access.form(), thread))
    return 0;
  const std::vector<Visit>& visits = cell.list();
  const auto write = std::find_if(visits.rbegin(), visits.rend(),
                                  [](const Visit& earlier) { return (earlier.stamp & Stamps::writes) != 0; });
  const Moment moment = judge_.moment_of(write->stamp, job.access.region, word_offset);
  return order_.unordered(moment, write->lanes, thread) == 0 ? visits.rend() - write : 0;
}

[[gnu::noinline]] void AccessRecorder::record_in_word(const Job& job, std::uint64_t word, Visit visit) {
  Cell& cell = job.shadow.cell(word);
  std::vector<Visit>& visits = visits_of(cell);
  const auto word_offset = static_cast<std::int64_t>(word * 4 - job.skew);
  const unsigned thread = stamps_.thread(visit.stamp) + std::countr_zero(visit.lanes);
  const bool shortcuts = block_.context.options.shortcuts, is_crowded = shortcuts && has_many_sites(visits);
  const Visit* const unsettled = visits.data() + count_settled(job, cell, word_offset, visit);
  bool follows_all = true;
  LaneMask joined = 0;
  for (Visit& earlier : visits) {
    const Stamp common_bytes = earlier.stamp & visit.stamp & Stamps::bytes;
    if (common_bytes == 0) continue;
    bool is_ordered = &earlier < unsettled;
    if (!is_ordered && ((earlier.stamp | visit.stamp) & Stamps::writes) != 0)
      is_ordered = judge_.judge(earlier, visit, job.access, word_offset);
    follows_all &= is_ordered;
    if (earlier.stamp == visit.stamp) {
      joined |= std::exchange(earlier.lanes, 0);
    } else if (common_bytes == (earlier.stamp & Stamps::bytes) &&
               (is_same_kind(earlier.stamp, visit.stamp) || (is_crowded && subsumes(visit.stamp, earlier.stamp)))) {
      if (stamps_.same_thread(earlier.stamp, visit.stamp)) earlier.lanes &= ~visit.lanes;
      if (earlier.lanes == 0 || job.is_late) continue;
      earlier.lanes = is_ordered ? 0
                                 : order_.unordered(judge_.moment_of(earlier.stamp, job.access.region, word_offset),
                                                    earlier.lanes, thread);
    }
  }
  std::erase_if(visits, [](const Visit& earlier) { return earlier.lanes == 0; });
  if (visits.size() > other_warps_) thin_out(visits, visit);
  visits.push_back({visit.stamp, visit.lanes | joined});
  keep(job, cell, visits);
  if (cell.is_list() && shortcuts) cell.first = kind_of_list(job, cell, follows_all && !job.is_late);
}

/// After a visit has been added at its end.
Stamp AccessRecorder::kind_of_list(const Job& job, const Cell& cell, bool follows_all) const {
  const Visit& last = cell.list().back();
  const AccessForm& form = job.access.form();
  if (!form.writes()) return cell.first == Cell::is_ordered_list ? Cell::is_ordered_list : Stamps::is_list;
  if (form.strength == AccessForm::Strength::plain) {
    const bool is_one_whole_write = (last.stamp & Stamps::bytes) == Stamps::bytes && std::has_single_bit(last.lanes);
    return follows_all && is_one_whole_write ? Cell::is_ordered_list : Stamps::is_list;
  }
  const auto is_alike = [&](const Visit& other) { return ((other.stamp ^ last.stamp) & stamps_.what()) == 0; };
  return form.strength == AccessForm::Strength::atomic && std::ranges::all_of(cell.list(), is_alike)
             ? Cell::is_list_of_atomics
             : Stamps::is_list;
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
