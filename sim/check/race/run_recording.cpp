// The part of AccessRecorder that enters many lanes at once, as runs. A run is only a short way to write the cells that
// its lanes would have. It is added only where it is plainly ordered after all that it conflicts with, so it never has
// a verdict to give. In any other case the line is turned into cells.

#include "sim/block/stores.h"
#include "sim/check/race/access_recorder.h"

namespace warpsim::sim {
namespace {

LineBytes first_bytes(unsigned count) { return count == Line::bytes ? ~LineBytes{0} : (LineBytes{1} << count) - 1; }

LineBytes bytes_of_run(unsigned begin, unsigned count, unsigned size, unsigned stride) {
  const unsigned length = (count - 1) * stride + size;
  if (stride == size) return first_bytes(length) << begin;
  LineBytes bytes = first_bytes(size);
  for (unsigned done = stride; done < length; done *= 2) bytes |= bytes << done;
  return (bytes & first_bytes(length)) << begin;
}

/// Copies a line's plain runs to `runs`, and gives their number.
unsigned as_strided_runs(const Line& line, StridedRun* runs) {
  for (unsigned index = 0; index < line.runs; ++index) {
    const std::uint8_t begin = line.begins[index], size = 1U << (line.stamps[index] & Stamps::bytes);
    runs[index] = {first_bytes(line.ends[index] - begin) << begin, line.stamps[index], begin, size};
  }
  return line.runs;
}

}  // namespace

void AccessRecorder::record_runs(const Job& job) {
  const Access& access = job.access;
  const bool has_runs = access.shape == Shape::consecutive || access.threads.whole == 0;
  const std::int32_t* offsets = access.offsets;
  const std::int64_t half_bytes = std::int64_t{half_chunk} * job.bytes;
  unsigned first = 0, end = 0;
  std::int64_t next_offset = 0;
  for (const unsigned chunk : access.threads.chunks()) {
    const ChunkMask lanes = access.threads.masks[chunk];
    if (!has_runs || lanes != whole_chunk) {
      ChunkMask left = has_runs && !job.is_shared ? record_edges(job, chunk, lanes) : lanes;
      if (left != 0 && !job.is_shared) left = record_strides(job, chunk, left);
      if (left != 0) record_lanes(job, chunk, left);
      continue;
    }
    for (const unsigned thread : {chunk * chunk_lanes, chunk * chunk_lanes + half_chunk}) {
      if (thread != end || offsets[thread] != next_offset) {
        record_consecutive(job, first, end - first);
        first = thread;
      }
      end = thread + half_chunk;
      next_offset = offsets[thread] + half_bytes;
    }
  }
  record_consecutive(job, first, end - first);
}

/// At the edge of an array only a warp's first lanes take part. Cells for them would each cost a fresh page.
/// Gives the lanes that form no run.
ChunkMask AccessRecorder::record_edges(const Job& job, unsigned chunk, ChunkMask lanes) {
  for (const ChunkMask half : {lanes & 0xffff, lanes & 0xffff'0000}) {
    if (half == 0) continue;
    const unsigned first = chunk * chunk_lanes + std::countr_zero(half),
                   count = std::countr_one(half >> std::countr_zero(half));
    bool is_run = count == lane_count(half);
    for (unsigned next = 1; is_run && next < count; ++next)
      is_run = job.access.offset(first + next) == job.access.offset(first) + next * job.bytes;
    if (!is_run) continue;
    record_consecutive(job, first, count);
    lanes &= ~half;
  }
  return lanes;
}

void AccessRecorder::record_consecutive(const Job& job, unsigned first, unsigned count) {
  const unsigned shift = std::countr_zero(job.bytes), end = first + count;
  while (first != end) {
    const std::uint64_t at = job.origin + job.access.offsets[first];
    const unsigned lanes = std::min<unsigned>(end - first, (Shadow::locked_bytes - at % Shadow::locked_bytes) >> shift);
    Line& lock = job.shadow.lock_of(at / Line::bytes);
    if (job.is_contended) lock.lock();
    const unsigned fitting = add_runs(job, at, first, lanes);
    if (job.is_contended) {
      // A racing store on another CPU thread compares its value with memory, so ours must be there before the unlock.
      store_early(block_, job.access, first, fitting, /*are_consecutive=*/true);
      lock.unlock();
    }
    first += fitting;
    if (fitting == lanes) continue;
    const std::uint64_t refused = at + (fitting << shift);
    const unsigned after = std::min<unsigned>(end, first + ((Line::bytes - refused % Line::bytes) >> shift));
    record_threads(job, std::exchange(first, after), after);
  }
}

/// Gives how many of the threads it has entered, which is up to the first line that needs cells.
inline unsigned AccessRecorder::add_runs(const Job& job, std::uint64_t at, unsigned first, unsigned count) {
  const unsigned shift = std::countr_zero(job.bytes);
  Line* line = &job.shadow.line(at / Line::bytes);
  unsigned done = 0;
  for (unsigned begin = at % Line::bytes; done != count; begin = 0, ++line) {
    const unsigned lanes = std::min(count - done, (Line::bytes - begin) >> shift);
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(line) + job.lookahead), 1);
    if (!add_run(job, *line, job.stamp | stamps_.by_thread(first + done) | shift, begin, begin + (lanes << shift)) &&
        !add_strided_run(job, at + (done << shift), first + done, lanes, job.bytes))
      break;
    done += lanes;
  }
  return done;
}

/// False if the line has no such runs, it is full, or the run may race or be stale.
inline bool AccessRecorder::add_run(const Job& job, Line& line, Stamp stamp, unsigned begin, unsigned end) {
  if (line.runs > Line::most_runs) return false;
  if (line.runs == 0 && job.is_shared) shared_lines_.push_back(&line);
  const unsigned shift = stamp & Stamps::bytes;
  unsigned place = line.runs;
  for (unsigned index = 0; index < line.runs; ++index) {
    if (line.ends[index] <= begin || end <= line.begins[index]) continue;
    const Stamp earlier = line.stamps[index];
    const bool same_threads =
        (earlier & Stamps::bytes) == shift &&
        stamps_.thread(earlier) + (begin >> shift) == stamps_.thread(stamp) + (line.begins[index] >> shift);
    const bool is_ordered =
        stamps_.same_lease(earlier, stamp) && (same_threads || stamps_.time_in_lease(earlier) <= job.floor);
    if (((earlier | stamp) & Stamps::writes) != 0 && (!is_ordered || job.access.form().is_read_only)) return false;
    if (is_ordered && !job.is_late && ((earlier ^ stamp) & Stamps::writes) == 0 && begin <= line.begins[index] &&
        line.ends[index] <= end && is_same_kind(earlier, stamp))
      place = index;
  }
  if (place == Line::most_runs) return false;
  line.stamps[place] = stamp;
  line.begins[place] = begin;
  line.ends[place] = end;
  line.runs = std::max<unsigned>(line.runs, place + 1);
  return true;
}

/// Gives the lanes that form no run. Short ones would fill a line too soon.
ChunkMask AccessRecorder::record_strides(const Job& job, unsigned chunk, ChunkMask lanes) {
  constexpr unsigned shortest_run = 4, longest_stride = 32;
  const std::int32_t* offsets = job.access.offsets + chunk * chunk_lanes;
  for (ChunkMask rest = lanes; rest != 0;) {
    const unsigned first = std::countr_zero(rest), neighbours = std::countr_one(rest >> first);
    const auto stride_at = [&](unsigned lane) { return std::int64_t{offsets[lane + 1]} - offsets[lane]; };
    const std::int64_t stride = neighbours >= shortest_run ? stride_at(first) : 0;
    unsigned count = 1;
    while (stride >= job.bytes && stride <= longest_stride && count < neighbours &&
           stride_at(first + count - 1) == stride)
      ++count;
    const ChunkMask run = whole_chunk >> (chunk_lanes - count) << first;
    rest &= ~run;
    if (count < shortest_run) continue;
    record_strided(job, chunk * chunk_lanes + first, count, stride);
    lanes &= ~run;
  }
  return lanes;
}

void AccessRecorder::record_strided(const Job& job, unsigned first, unsigned count, unsigned stride) {
  if (stride == job.bytes) return record_consecutive(job, first, count);
  for (const unsigned end = first + count; first != end;) {
    const std::uint64_t at = job.origin + job.access.offsets[first];
    const unsigned lanes = std::min<unsigned>(end - first, (Line::bytes - at % Line::bytes + stride - 1) / stride);
    Line& lock = job.shadow.lock_of(at / Line::bytes);
    if (job.is_contended) lock.lock();
    const bool fits = add_strided_run(job, at, first, lanes, stride);
    if (job.is_contended && fits) store_early(block_, job.access, first, lanes);
    if (job.is_contended) lock.unlock();
    if (!fits) record_threads(job, first, first + lanes);
    first += lanes;
  }
}

/// False if the line needs cells. Unlike add_run, it also knows of order between blocks.
[[gnu::noinline]] bool AccessRecorder::add_strided_run(const Job& job, std::uint64_t at, unsigned first, unsigned count,
                                                       unsigned stride) {
  Line& line = job.shadow.line(at / Line::bytes);
  if (job.is_shared || line.runs == Line::has_cells) return false;
  StridedRun* const runs = job.shadow.strided_runs(at / Line::bytes);
  if (line.runs < Line::has_strided_runs) line.runs = Line::has_strided_runs + as_strided_runs(line, runs);

  const unsigned begin = at % Line::bytes;
  const StridedRun run{bytes_of_run(begin, count, job.bytes, stride),
                       job.stamp | stamps_.by_thread(first) | std::countr_zero(job.bytes),
                       static_cast<std::uint8_t>(begin), static_cast<std::uint8_t>(stride)};
  unsigned used = line.runs - Line::has_strided_runs, replaced = 0, emptied = 0;
  for (unsigned index = 0; index < used; ++index) {
    const StridedRun& earlier = runs[index];
    if ((earlier.bytes & run.bytes) == 0) continue;
    const bool conflicts = ((earlier.stamp | run.stamp) & Stamps::writes) != 0;
    const bool is_alike = ((earlier.stamp ^ run.stamp) & Stamps::writes) == 0 && is_same_kind(earlier.stamp, run.stamp);
    if (!conflicts && !is_alike) continue;
    const bool same_threads = stamps_.same_lease(earlier.stamp, run.stamp) && earlier.stride == stride &&
                              earlier.begin + first * stride == begin + stamps_.thread(earlier.stamp) * stride;
    const bool is_ordered = same_threads || judge_.is_settled(earlier.stamp, isa::Space::global);
    if (conflicts && (!is_ordered || job.access.form().is_read_only)) return false;
    if (!is_ordered || !is_alike) continue;
    replaced |= 1U << index;
    if ((earlier.bytes & ~run.bytes) == 0) emptied |= 1U << index;
  }
  if (emptied == 0 && used == Line::most_strided_runs) return false;

  for (const unsigned index : SetBits{replaced}) runs[index].bytes &= ~run.bytes;
  if (emptied != 0)
    used = std::remove_if(runs + std::countr_zero(emptied), runs + used,
                          [](const StridedRun& old) { return old.bytes == 0; }) -
           runs;
  runs[used] = run;
  line.runs = Line::has_strided_runs + used + 1;
  return true;
}

void AccessRecorder::make_cells(const Job& job, std::uint64_t line_index) {
  Line& line = job.shadow.line(line_index);
  Cell* cells = &job.shadow.cell(line_index * Line::words);
  std::array<StridedRun, Line::most_strided_runs> runs;
  const bool is_strided = line.runs >= Line::has_strided_runs;
  const unsigned count = is_strided ? line.runs - Line::has_strided_runs : as_strided_runs(line, runs.data());
  if (is_strided) std::copy_n(job.shadow.strided_runs(line_index), count, runs.begin());
  if (is_strided || job.is_shared) std::fill_n(cells, Line::words, Cell{});
  if (job.is_shared && line.runs == 0) shared_lines_.push_back(&line);
  line.runs = Line::has_cells;

  for (const StridedRun& run : std::span(runs).first(count)) {
    const unsigned shift = run.stamp & Stamps::bytes, size = 1U << shift;
    Stamp of_thread = run.stamp - shift;
    for (unsigned element = run.begin; element < Line::bytes && run.bytes >> element != 0;
         element += run.stride, of_thread += stamps_.by_thread(1)) {
      for (unsigned at = element; at < element + size; at += 4) {
        const Stamp bytes = bytes_of_word(at, size) & static_cast<Stamp>(run.bytes >> (at & ~3U));
        if (bytes == 0) continue;
        Cell& cell = cells[at / 4];
        if (!cell.is_list() && cell.second == 0) {
          (cell.first == 0 ? cell.first : cell.second) = of_thread + bytes;
        } else {
          std::vector<Visit>& visits = visits_of(cell);
          visits.push_back(judge_.visit_of(of_thread + bytes));
          keep(job, cell, visits);
        }
      }
    }
  }
}

}  // namespace warpsim::sim
