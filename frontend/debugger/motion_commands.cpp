#include <fmt/core.h>

#include "frontend/debugger/model/display.h"
#include "frontend/debugger/model/evaluate.h"
#include "frontend/debugger/session.h"

namespace warpsim::debugger {
namespace {

std::uint64_t count_in(std::string_view text) {
  const std::optional<std::uint64_t> count = text.empty() ? 1 : trace::parse_number(text);
  if (!count || *count == 0) throw CommandError(fmt::format("expected a count from 1 up, not `{}`", text));
  return *count;
}

}  // namespace

void Session::go_forwards(MomentTest goal) {
  if (timeline_.is_at_last_moment() && !workspace_.more_launches)
    return say("The launch is over. Go back, `run` or `quit`.\n");
  timeline_.go_forwards(std::move(goal));
  is_moving_ = true;
}

void Session::go_backwards(Search search) {
  timeline_.go_backwards(std::move(search));
  is_moving_ = true;
}

void Session::step_by(goals::Stride stride, Arguments arguments) {
  const std::uint64_t count = count_in(arguments.text);
  go_forwards(timeline_.is_at_last_moment() ? goals::continuing(1, true)
                                            : goals::stepping(scene_, timeline_, stride, count));
  purpose_ = Purpose::focused_warp;
  workspace_.is_continuing = false;
}

void Session::resume(Arguments arguments) {
  go_forwards(goals::continuing(count_in(arguments.text), !workspace_.more_launches));
  purpose_ = Purpose::any_warp;
  workspace_.is_continuing = true;
}

void Session::reverse_step_by(goals::Stride stride, Arguments arguments) {
  go_backwards(goals::stepping_back(scene_, stride, count_in(arguments.text)));
  purpose_ = Purpose::focused_warp;
}

void Session::reverse_resume(Arguments arguments) {
  go_backwards(goals::continuing_back(count_in(arguments.text)));
  purpose_ = Purpose::any_warp;
}

void Session::other_side(Arguments arguments) {
  if (!found_ || found_->finding.sites.empty())
    throw CommandError("no finding has been met; `continue` runs to the next");
  const std::vector<sim::Site>& sites = found_->finding.sites;
  const std::uint64_t side = arguments.text.empty() ? (found_->side + 1) % sites.size() : count_in(arguments.text) - 1;
  if (side >= sites.size()) throw CommandError(fmt::format("the finding has sides 1 to {}", sites.size()));
  found_->side = side;
  const sim::Site& site = sites[side];
  // The sides of a deadlock are places where threads stand now, not things that they did.
  if (found_->finding.kind == sim::FindingKind::deadlock)
    return choose({scene_.index_of(site.block), site.warp, site.lane});
  go_backwards(goals::site_of(found_->finding, side, found_->tick));
  purpose_ = Purpose::side;
}

void Session::origin(Arguments arguments) {
  go_backwards(
      goals::origin_of(scene_, evaluate(Expression::parse(arguments.text), viewpoint_of_focus(scene_)), origin_lane_));
  purpose_ = Purpose::origin;
}

void Session::restart(Arguments /*arguments*/) {
  timeline_.restart(goals::continuing(1, !workspace_.more_launches));
  purpose_ = Purpose::any_warp;
  workspace_.is_continuing = is_moving_ = true;
}

void Session::quit(Arguments /*arguments*/) {
  timeline_.leave();
  workspace_.has_quit = is_moving_ = true;
}

}  // namespace warpsim::debugger
