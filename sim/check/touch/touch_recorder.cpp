#include "sim/check/touch/touch_recorder.h"

#include "sim/check/touch/marks.h"

namespace warpsim::sim {
namespace {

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
      if (site.marks != nullptr) site.sweep.close(*site.marks);
      site.marks = &marks_for(access);
      site.allocation = allocation;
      site.step = &access.step;
    }
    if (!block_.context.options.shortcuts) return site.marks->mark_lanes(access, access.threads.chunks());
    site.sweep.add(access, *site.marks);
  }

  void before_bulk_access(const BulkAccess& access) override {
    if (access.region.allocation == nullptr || block_.context.is_trial) return;
    ThreadSet alone;
    alone.insert(access.thread);
    ByteMarks& marks = marks_for(Access::of_one(access.step, access.step.access, access.region, alone, 0));
    for (const Piece& piece : access.pieces) marks.mark(piece.offset, piece.offset + piece.bytes);
  }

  void on_launch_end(Stats& /*stats*/) override {
    for (SiteState& site : sites_)
      if (site.marks != nullptr) site.sweep.close(*site.marks);
    for (auto& [key, part] : parts_) part.marks.move_to(all_.try_emplace(key, part.touch).first->second.bytes);
  }

 private:
  struct SiteState {
    const Allocation* allocation = nullptr;
    const Step* step = nullptr;
    ByteMarks* marks = nullptr;
    Sweep sweep;
  };
  /// This worker's part of a Touch.
  struct Part {
    Part(Touch of, std::uint64_t size) : touch(std::move(of)), marks(size) {}
    Touch touch;
    ByteMarks marks;
  };

  ByteMarks& marks_for(const Access& access) {
    const AccessForm& form = access.form();
    const Allocation& allocation = *access.region.allocation;
    const bool is_volatile = form.strength == AccessForm::Strength::is_volatile;
    const bool is_flag = is_volatile && (has_fence_ || allocation.owner == Allocation::Owner::mapped);
    const Use use{form.writes(), is_flag || (form.strength == AccessForm::Strength::atomic && !form.has_block_scope())};
    const std::uint32_t location = access.step.instruction->location;
    const std::uint64_t line = location != 0 ? location : ThreadPosition{&access.step}.key();
    const TouchRecorder::Key key{allocation.region.base, line, use};
    if (const auto known = parts_.find(key); known != parts_.end()) return known->second.marks;
    const Touch touch{allocation.region.base, use, has_fence_ || is_volatile || form.scope == isa::Scope::system,
                      form.element_bytes, block_.site(access.step, access.threads.first())};
    return parts_.try_emplace(key, touch, allocation.region.size).first->second.marks;
  }

  const Block& block_;
  bool has_fence_;
  std::map<TouchRecorder::Key, Touch>& all_;
  std::map<TouchRecorder::Key, Part> parts_;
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
