#include "frontend/debugger/model/scene.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/model/frames.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger {

std::vector<std::uint32_t> registers_named(const isa::Function& function, std::string_view name) {
  const std::string prefixed = fmt::format("%{}", name);
  std::string stem = prefixed + '$';
  std::ranges::replace(stem, '.', '_');
  std::vector<std::uint32_t> holders;
  for (std::uint32_t index = 0; index < function.registers.size(); ++index) {
    const std::string& declared = function.registers[index].name;
    if (declared == name || declared == prefixed) return {index};
    if (declared.starts_with(stem)) holders.push_back(index);
  }
  return holders;
}

void refuse_split_variable(const isa::Function& function, std::string_view name) {
  std::vector<std::string> holders;
  for (const std::uint32_t index : registers_named(function, name)) holders.push_back(function.registers[index].name);
  if (holders.size() < 2) return;
  throw CommandError(
      fmt::format("`{}` is held in a register for each assignment: {}", name, support::join(holders, ", ")));
}

Scene::Scene(const Target& target)
    : target_(target), variables_(target.context.debug_info()), index_(target.context, target.launch.kernel) {
  reset();
}

const std::vector<Frame>& Scene::inlined_frames(isa::CodePoint point) const {
  const auto [known, is_new] = inlined_frames_.try_emplace(point);
  if (is_new) known->second = frames_at(*this, point);
  return known->second;
}

void Scene::reset() {
  blocks.clear();
  has_taught_.assign(program().code.size(), false);
  learnt_types_.clear();
}

const sim::BlockView& Scene::block() const {
  const auto found = blocks.find(focus.block);
  if (found != blocks.end()) return *found->second;
  throw CommandError(fmt::format("block {} has ended; `info blocks` lists those that are running",
                                 support::coordinates(target_.launch.grid.coordinates(focus.block))));
}

std::vector<sim::StackEntry> Scene::stack(unsigned warp) const {
  return blocks.contains(focus.block) ? block().stack(warp) : std::vector<sim::StackEntry>{};
}

sim::StackEntry Scene::running_path() const {
  const std::vector<sim::StackEntry> entries = stack(focus.warp);
  if (entries.empty()) throw CommandError(fmt::format("warp {} has exited; choose another with `warp N`", focus.warp));
  return entries.back();
}

std::optional<RegisterName> Scene::find_register(std::uint32_t function, std::string_view name) const {
  const std::vector<std::uint32_t> holders = registers_named(module().functions[function], name);
  if (holders.size() != 1) return std::nullopt;
  const isa::Register& declared = module().functions[function].registers[holders.front()];
  RegisterName result{holders.front(), declared.type};
  // Compilers declare integers as plain bits, so the instructions that write one say more.
  for (isa::CodePoint point{function, 0}; point.instruction < module().functions[function].body.size();
       ++point.instruction) {
    for (const trace::Result& written : code(point).results) {
      const bool says_more =
          isa::is_untyped(result.type) || (isa::is_unsigned(result.type) && isa::is_signed(written.type));
      if (says_more && written.name == declared.name) result.type = written.type;
    }
  }
  return result;
}

void Scene::learn_types(const sim::WarpEvent& event) {
  const isa::Category category = event.instruction.category();
  if (category != isa::Category::load && category != isa::Category::store && category != isa::Category::atomic) return;
  if (event.accesses.empty() || event.accesses.front().lanes == 0 || has_taught_[pc_of(event.code)]) return;
  has_taught_[pc_of(event.code)] = true;
  const sim::LaneAccesses& access = event.accesses.front();
  const auto place = event.block.place_of(access.addresses[*trace::lanes_of(access.lanes)]);
  if (!place) return;
  const auto [known, is_new] = learnt_types_.emplace(place->name, event.instruction.type());
  if (!isa::is_float(known->second)) known->second = event.instruction.type();
}

std::optional<isa::Type> Scene::learnt_type(const std::string& variable) const {
  const auto found = learnt_types_.find(variable);
  return found == learnt_types_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace warpsim::debugger
