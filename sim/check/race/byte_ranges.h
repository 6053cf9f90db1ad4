#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstdint>

namespace warpsim::sim {

/// A few ranges that hold all the bytes that were added, and perhaps more.
class ByteRanges {
 public:
  struct Range {
    std::uint32_t begin, end;
    std::uint64_t time;  ///< Of the latest access to it.

    bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
  };

  bool overlaps(const Range& range) const {
    return std::ranges::any_of(ranges_, [&](const Range& own) { return own.overlaps(range); });
  }

  void add(const Range& range) {
    for (Range& own : ranges_) {
      if (own.begin > range.begin || range.end > own.end) continue;
      own.time = std::max(own.time, range.time);
      return;
    }
    const auto gap_to = [&](const Range& own) {
      return std::max(own.begin, range.begin) - std::min({own.end, range.end, std::max(own.begin, range.begin)});
    };
    const auto nearest = std::ranges::min_element(ranges_, {}, gap_to);
    if (nearest == ranges_.end() || (gap_to(*nearest) != 0 && ranges_.size() < ranges_.capacity()))
      return ranges_.push_back(range);
    *nearest = {std::min(nearest->begin, range.begin), std::max(nearest->end, range.end),
                std::max(nearest->time, range.time)};
  }

  void forget_until(std::uint64_t time) {
    ranges_.erase(std::remove_if(ranges_.begin(), ranges_.end(), [&](const Range& own) { return own.time <= time; }),
                  ranges_.end());
  }
  void clear() { ranges_.clear(); }

 private:
  boost::container::static_vector<Range, 8> ranges_;
};

}  // namespace warpsim::sim
