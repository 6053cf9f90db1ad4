#include "frontend/debugger/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/model/display.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger {

Session::Session(Workspace& workspace, const Target& target)
    : workspace_(workspace),
      scene_(target),
      timeline_(scene_, workspace.breakpoints,
                [this](const Moment& moment, Timeline::Arrival arrival) { stop(moment, arrival); }) {}

sim::LaunchResult Session::run() {
  workspace_.breakpoints.enter_launch(scene_);
  if (workspace_.is_continuing) {
    timeline_.go_forwards(goals::continuing(1, !workspace_.more_launches));
  } else {
    timeline_.go_forwards([](const Moment& /*moment*/) { return true; });
  }
  return timeline_.run(!workspace_.more_launches);
}

void Session::stop(const Moment& moment, Timeline::Arrival arrival) {
  scene_.focus.frame = 0;
  announce(moment, arrival);
  next_listed_line_ = 0;
  if (workspace_.adapter) {
    return workspace_.adapter->serve(*this,
                                     {moment, arrival, moment.finding != nullptr ? &found_->diagnostic : nullptr});
  }
  for (is_moving_ = false; !is_moving_;) {
    const auto line =
        workspace_.console.read_command(workspace_.repeat, [this](bool is_command) { return completions(is_command); });
    try {
      execute(line.value_or("quit"));
    } catch (const CommandError& error) {
      workspace_.console.complain(error.what());
    }
  }
}

void Session::announce_finding(const sim::Finding& finding, std::uint64_t tick) {
  found_ = {finding, report::describe(finding, scene_.target().context), tick};
  workspace_.console.say_finding(found_->diagnostic);
  // The side to start on is the one that is happening now.
  for (std::size_t side = finding.sites.size(); side-- > 0;) {
    const sim::Site& site = finding.sites[side];
    if (!scene_.blocks.contains(scene_.index_of(site.block))) continue;
    scene_.focus = {scene_.index_of(site.block), site.warp, site.lane};
    found_->side = side;
    if (timeline_.is_running(site)) break;
  }
  if (finding.sites.size() > 1) say("`other` goes to the other side.\n");
}

void Session::announce(const Moment& moment, Timeline::Arrival arrival) {
  using Arrival = Timeline::Arrival;
  if (moment.tick == 1 && arrival == Arrival::forwards && !workspace_.adapter) {
    const sim::Launch& launch = scene_.target().launch;
    say(fmt::format("Kernel {}, grid {}, block {}. Type `help` for the commands.\n", scene_.program().functions[0].name,
                    support::coordinates(launch.grid), support::coordinates(launch.block)));
  }
  if (arrival == Arrival::start && purpose_ == Purpose::origin) say("Nothing in this launch has written it.\n");
  if (arrival == Arrival::start) say("Reached the start of the launch.\n");
  if (arrival == Arrival::interrupted) say("Interrupted.\n");
  if (arrival == Arrival::dead_end) return say("The launch cannot go on from here. Go back, `run` or `quit`.\n");

  const bool keeps_warp =
      purpose_ == Purpose::focused_warp && arrival != Arrival::start && scene_.blocks.contains(scene_.focus.block);
  if (purpose_ == Purpose::focused_warp && arrival == Arrival::forwards && !keeps_warp) say("The block has ended.\n");
  const Focus before = scene_.focus;
  if (moment.event != nullptr && !keeps_warp) {
    scene_.focus = {scene_.index_of(moment.event->block.index()), moment.event->warp,
                    *trace::lanes_of(moment.event->active)};
  }
  if (purpose_ == Purpose::side && arrival == Arrival::backwards) {
    scene_.focus.lane = found_->finding.sites[found_->side].lane;
    say(fmt::format("Side {} of the {}: {}\n", found_->side + 1, found_->diagnostic.kind,
                    found_->diagnostic.labels[found_->side].text));
  }
  if (purpose_ == Purpose::origin && arrival == Arrival::backwards) {
    scene_.focus.lane = origin_lane_;
    say("This instruction is about to write it:\n");
  }
  for (const Hit& hit : moment.hits) {
    if (purpose_ >= Purpose::side || (keeps_warp && (hit.focus.block != before.block || hit.focus.warp != before.warp)))
      continue;
    say(hit.text);
    if (!keeps_warp) scene_.focus = hit.focus;
  }
  if (moment.finding != nullptr) announce_finding(*moment.finding, moment.tick);
  if (!moment.is_end()) return say(workspace_.adapter ? "" : show_position(scene_));
  if (!scene_.blocks.contains(scene_.focus.block)) scene_.focus = {scene_.blocks.begin()->first};
  say("The launch has ended. Memory can still be printed.\n");
}

const Session::Command& Session::find_command(std::string_view name) {
  std::vector<std::string> candidates;
  const Command* candidate = nullptr;
  for (const Command& command : commands()) {
    if (command.name == name || command.alias == name) return command;
    if (!command.name.starts_with(name)) continue;
    candidates.emplace_back(command.name);
    candidate = &command;
  }
  if (candidates.size() == 1) return *candidate;
  if (candidates.empty()) throw CommandError(fmt::format("there is no command `{}`; try `help`", name));
  throw CommandError(fmt::format("`{}` could be {}", name, support::join(candidates, ", ")));
}

bool Session::execute(const std::string& line) {
  is_moving_ = false;
  workspace_.repeat.clear();
  const std::string_view whole = line, name = whole.substr(0, whole.find_first_of(" \t/", 1));
  Arguments arguments{support::trim(whole.substr(name.size()))};
  const Command& command = find_command(name);
  if (arguments.text.starts_with('/') && command.usage.starts_with("[/")) {
    arguments.format = arguments.text.substr(1, arguments.text.find_first_of(" \t") - 1);
    arguments.text = support::trim(arguments.text.substr(arguments.format.size() + 1));
  }
  if (command.usage.empty() && !arguments.text.empty()) {
    throw CommandError(fmt::format("`{}` takes no arguments", command.name));
  }
  (this->*command.run)(arguments);
  if (command.repeats) workspace_.repeat = command.name == "list" ? "list" : line;
  return is_moving_;
}

}  // namespace warpsim::debugger
