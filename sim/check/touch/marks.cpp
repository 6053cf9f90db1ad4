#include "sim/check/touch/marks.h"

#include <algorithm>

namespace warpsim::sim {
namespace {

/// Those in which all lanes are active and have the access's shape.
std::uint32_t shaped_chunks(const Access& access) {
  return access.shape == Shape::scattered ? 0 : access.shaped & access.threads.whole;
}

/// Calls `visit(begin, end)` for runs of consecutive bytes that make up what these chunks touch.
template <class Visit>
void for_each_run(const Access& access, SetBits<std::uint32_t> chunks, const Visit& visit) {
  const std::uint64_t bytes = access.form().bytes();
  const std::uint64_t half_bytes = access.shape == Shape::consecutive ? bytes * half_chunk : bytes;
  std::uint64_t begin = 0, end = 0;
  const auto add = [&](unsigned thread, std::uint64_t size) {
    const std::uint64_t offset = access.offset(thread);
    if (offset < begin || offset > end) {
      if (begin != end) visit(begin, end);
      begin = end = offset;
    }
    end = std::max(end, offset + size);
  };
  const std::uint32_t shaped = shaped_chunks(access);
  for (const unsigned chunk : chunks) {
    if ((shaped >> chunk & 1) != 0) {
      for (const unsigned lane : {0U, half_chunk}) add(chunk * chunk_lanes + lane, half_bytes);
    } else {
      for (const unsigned lane : SetBits{access.threads.masks[chunk]}) add(chunk * chunk_lanes + lane, bytes);
    }
  }
  if (begin != end) visit(begin, end);
}

}  // namespace

void ByteMarks::mark_lanes(const Access& access, SetBits<std::uint32_t> chunks) {
  const unsigned bytes = access.form().bytes();
  const std::uint64_t origin = access.origin, ones = (std::uint64_t{1} << bytes % PageBits::word_bits) - 1;
  PageBits* const* const table = table_.data<PageBits*>();
  const auto mark_lane = [&](std::int32_t from_origin) {
    const std::uint64_t offset = origin + from_origin, bit = offset % PageBits::word_bits;
    PageBits* const page = table[offset / PageBits::bytes];
    if (page == nullptr || bit + bytes > PageBits::word_bits || ones == 0) [[unlikely]]
      return mark(offset, offset + bytes);
    page->words[offset % PageBits::bytes / PageBits::word_bits] |= ones << bit;
  };
  for (const unsigned chunk : chunks) {
    const std::span offsets{access.offsets + std::size_t{chunk} * chunk_lanes, chunk_lanes};
    if ((access.threads.whole >> chunk & 1) != 0) {
      for (const std::int32_t offset : offsets) mark_lane(offset);
    } else {
      for (const unsigned lane : SetBits{access.threads.masks[chunk]}) mark_lane(offsets[lane]);
    }
  }
}

void ByteMarks::move_to(ByteSet& set) {
  for (auto& [page, bits] : long_runs_) insert(set, page, std::move(bits));
  for (auto& [page, bits] : pages_) insert(set, page, std::move(bits));
}

PageBits& ByteMarks::add_page(std::uint64_t page) {
  return *(table_.data<PageBits*>()[page] = pages_.emplace_back(page, std::make_shared<PageBits>()).second.get());
}

void Sweep::add(const Access& access, ByteMarks& marks) {
  if (!has_same_offsets(access)) {
    close(marks);
    scan_ = access.scan;
    threads_ = access.threads;
    const std::uint32_t shaped = shaped_chunks(access);
    for_each_run(access, {shaped}, [&](std::uint64_t begin, std::uint64_t end) { marks.mark(begin, end); });
    marks.mark_lanes(access, {access.threads.occupied & ~shaped});
  } else if (rows_.empty()) {
    start(access);
  } else if (access.begin - last_ <= shortest_row_) {
    last_ = access.begin;
  } else {
    mark_rows(marks);
    first_ = last_ = access.begin;
  }
}

void Sweep::close(ByteMarks& marks) {
  if (!rows_.empty()) mark_rows(marks);
  rows_.clear();
  marked_.reset();
  scan_ = 0;
}

bool Sweep::has_same_offsets(const Access& access) const {
  return access.scan != 0 && access.scan == scan_ && threads_.includes(access.threads) &&
         access.threads.includes(threads_);
}

void Sweep::start(const Access& access) {
  first_ = last_ = access.begin;
  shortest_row_ = access.region.size;
  for_each_run(access, access.threads.chunks(), [&](std::uint64_t begin, std::uint64_t end) {
    rows_.emplace_back(begin - access.begin, end - access.begin);
    shortest_row_ = std::min(shortest_row_, end - begin);
  });
}

void Sweep::mark_rows(ByteMarks& marks) {
  constexpr std::size_t worth_remembering = 32;
  if (first_ == last_ && rows_.size() >= worth_remembering) {
    if (!marked_) marked_.emplace(marks.size());
    if (marked_->contains(first_)) return;
    marked_->mark(first_, first_ + 1);
  }
  for (const auto& [begin, end] : rows_) marks.mark(first_ + begin, last_ + end);
}

}  // namespace warpsim::sim
