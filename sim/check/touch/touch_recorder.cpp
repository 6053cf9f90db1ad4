#include "sim/check/touch/touch_recorder.h"

#include <cstring>

namespace warpsim::sim {
namespace {

/// One monitor's part of a Touch.
class Marks {
 public:
  Marks(Touch touch, std::uint64_t size)
      : touch_(std::move(touch)), table_((size / PageBits::bytes + 1) * sizeof(void*), Pages::Use::sparse) {}

  void mark(std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t page = begin / PageBits::bytes; end > ++page * PageBits::bytes; begin = page * PageBits::bytes)
      bits_of(page - 1).insert(begin % PageBits::bytes, PageBits::bytes);
    bits_of(begin / PageBits::bytes).insert(begin % PageBits::bytes, (end - 1) % PageBits::bytes + 1);
  }
  /// For an access that is aligned to its size, and so lies in one word. Returns whether that is news.
  bool mark_aligned(std::uint64_t offset, std::uint64_t ones) {
    std::uint64_t& word = bits_of(offset / PageBits::bytes).words[offset % PageBits::bytes / PageBits::word_bits];
    const std::uint64_t before = word;
    return (word |= ones << offset % PageBits::word_bits) != before;
  }

  void move_to(std::map<TouchRecorder::Key, Touch>& all, const TouchRecorder::Key& key) {
    Touch& whole = all.try_emplace(key, touch_).first->second;
    for (auto& [page, bits] : pages_) insert(whole.bytes, page, std::move(bits));
  }

 private:
  PageBits& bits_of(std::uint64_t page) {
    PageBits*& bits = table_.data<PageBits*>()[page];
    if (bits == nullptr) [[unlikely]]
      bits = pages_.emplace_back(page, std::make_shared<PageBits>()).second.get();
    return *bits;
  }

  Touch touch_;
  Pages table_;
  std::vector<std::pair<std::uint64_t, std::shared_ptr<PageBits>>> pages_;
};

/// Blocks often read what others have read, through the same offsets from another origin. Marking it again would take
/// as long as the read itself, so each step remembers the origins that it has had with its present offsets.
class Repeats {
 public:
  bool is_repeat(const Access& access) {
    if (!has_same_offsets(access)) {
      adopt_offsets(access);
      return false;
    }
    if (!origins_) origins_.emplace(Touch{}, access.region.size);
    return !origins_->mark_aligned(access.offset(access.threads.first()), 1);
  }
  void forget() { threads_.clear(); }

 private:
  bool has_same_offsets(const Access& access) const {
    const ThreadSet& threads = access.threads;
    if (threads.occupied != threads_.occupied || !threads_.includes(threads)) return false;
    const std::size_t first = *threads.chunks() * chunk_lanes;
    return threads.includes(threads_) &&
           std::memcmp(access.offsets + first, offsets_.data(), offsets_.size() * sizeof(std::int32_t)) == 0;
  }
  void adopt_offsets(const Access& access) {
    threads_ = access.threads;
    offsets_.assign(access.offsets + *threads_.chunks() * chunk_lanes,
                    access.offsets + std::bit_width(threads_.occupied) * chunk_lanes);
    origins_.reset();
  }

  ThreadSet threads_;
  std::vector<std::int32_t> offsets_;
  std::optional<Marks> origins_;
};

class TouchMonitor final : public Monitor {
 public:
  TouchMonitor(const Block& block, bool has_fence, std::map<TouchRecorder::Key, Touch>& all)
      : block_(block), has_fence_(has_fence), all_(all) {}

  void before_access(const Access& access) override {
    const Allocation* const allocation = access.region.allocation;
    if (allocation == nullptr || access.form().idiom.seeds_swap || block_.context.is_trial || access.threads.empty())
      return;
    if (access.step.site >= sites_.size()) sites_.resize(access.step.site + 1);
    SiteState& site = sites_[access.step.site];
    if (site.allocation != allocation || site.step != &access.step) [[unlikely]] {
      site.marks = &marks_for(access);
      site.allocation = allocation;
      site.step = &access.step;
      site.repeats.forget();
    }
    if (!block_.context.options.shortcuts) return mark_lanes(*site.marks, access, access.threads.chunks());
    if (is_one_run(access)) return site.marks->mark(access.begin, access.end);
    if (!access.form().writes() && site.repeats.is_repeat(access)) return;
    const std::uint32_t shaped = access.shape == Shape::scattered ? 0 : access.shaped & access.threads.whole;
    const std::uint64_t half_bytes = access.form().bytes() * (access.shape == Shape::consecutive ? half_chunk : 1);
    for (const unsigned chunk : SetBits{shaped}) {
      for (const unsigned lane : {0U, half_chunk}) {
        const std::uint64_t start = access.offset(chunk * chunk_lanes + lane);
        site.marks->mark(start, start + half_bytes);
      }
    }
    mark_lanes(*site.marks, access, {access.threads.occupied & ~shaped});
  }

  void on_launch_end(Stats& /*stats*/) override {
    for (auto& [key, marks] : marks_) marks.move_to(all_, key);
  }

 private:
  struct SiteState {
    const Allocation* allocation = nullptr;
    const Step* step = nullptr;
    Marks* marks = nullptr;
    Repeats repeats;
  };

  /// Whether the threads touch all that lies between the first byte and the last.
  static bool is_one_run(const Access& access) {
    const ThreadSet& threads = access.threads;
    const std::uint64_t half_bytes = access.form().bytes() * half_chunk;
    if (access.shape != Shape::consecutive || (threads.occupied & ~(threads.whole & access.shaped)) != 0) return false;
    std::uint64_t next = access.begin;
    for (const unsigned chunk : threads.chunks()) {
      for (const unsigned lane : {0U, half_chunk}) {
        if (access.offset(chunk * chunk_lanes + lane) != next) return false;
        next += half_bytes;
      }
    }
    return next == access.end;
  }

  static void mark_lanes(Marks& marks, const Access& access, SetBits<std::uint32_t> chunks) {
    const unsigned bytes = access.form().bytes();
    for (const unsigned chunk : chunks) {
      for (const unsigned lane : SetBits{access.threads.masks[chunk]}) {
        const std::uint64_t offset = access.offset(chunk * chunk_lanes + lane);
        if (offset % PageBits::word_bits + bytes < PageBits::word_bits) {
          marks.mark_aligned(offset, (std::uint64_t{1} << bytes) - 1);
        } else {
          marks.mark(offset, offset + bytes);
        }
      }
    }
  }

  Marks& marks_for(const Access& access) {
    const AccessForm& form = access.form();
    const Allocation& allocation = *access.region.allocation;
    const bool is_volatile = form.strength == AccessForm::Strength::is_volatile;
    const bool is_flag = is_volatile && (has_fence_ || allocation.owner == Allocation::Owner::mapped);
    const Use use{form.writes(), is_flag || (form.strength == AccessForm::Strength::atomic && !form.has_block_scope())};
    const std::uint32_t location = access.step.instruction->location;
    const std::uint64_t line = location != 0 ? location : ThreadPosition{&access.step}.key();
    const TouchRecorder::Key key{allocation.region.base, line, use};
    if (const auto known = marks_.find(key); known != marks_.end()) return known->second;
    const Touch touch{allocation.region.base, use, has_fence_ || is_volatile || form.scope == isa::Scope::system,
                      form.element_bytes, block_.site(access.step, access.threads.first())};
    return marks_.try_emplace(key, touch, allocation.region.size).first->second;
  }

  const Block& block_;
  bool has_fence_;
  std::map<TouchRecorder::Key, Touch>& all_;
  std::map<TouchRecorder::Key, Marks> marks_;
  std::vector<SiteState> sites_;  // By Step::site.
};

}  // namespace

TouchRecorder::TouchRecorder(const Program& program) {
  program.for_each_step([&](const Step& step) {
    has_fence_ |= step.access.releases || step.access.acquires ||
                  (step.instruction != nullptr && step.instruction->category() == isa::Category::fence);
  });
}

std::unique_ptr<Monitor> TouchRecorder::make_monitor(const Block& block) {
  return std::make_unique<TouchMonitor>(block, has_fence_, touches_);
}

std::vector<Touch> TouchRecorder::take() {
  std::vector<Touch> touches;
  touches.reserve(touches_.size());
  for (auto& [key, touch] : touches_) touches.push_back(std::move(touch));
  return touches;
}

}  // namespace warpsim::sim
