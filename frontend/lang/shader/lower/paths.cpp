#include "frontend/lang/shader/lower/paths.h"

#include <algorithm>
#include <utility>

namespace warpsim::shader {

void Paths::open(Id target, Gathers gathers) {
  depths_[target].push_back(constructs_.size());
  constructs_.push_back({target, gathers, code_.new_label()});
  if (gathers == Gathers::always) innermost().lanes = context_.slots[Context::lanes_slot];
}

bool Paths::close() {
  const Construct construct = std::move(innermost());
  constructs_.pop_back();
  depths_[construct.target].pop_back();
  if (construct.arrivals.empty()) return false;
  resume(construct.label, construct.arrivals);
  if (construct.lanes) context_.slots[Context::lanes_slot] = *construct.lanes;
  const Scalar destination = std::exchange(context_.slots[Context::escape_slot], word(0));
  for (const std::size_t depth : construct.escapes) {
    const bool takes_the_rest = !construct.is_reached && depth == *construct.escapes.rbegin();
    leave(constructs_[depth].target,
          takes_the_rest ? truth(true) : code_.compare(Compare::eq, destination, word(depth + 1)));
  }
  return construct.is_reached;
}

std::optional<std::size_t> Paths::depth_of(Id target) const {
  const auto found = depths_.find(target);
  return found == depths_.end() || found->second.empty() ? std::nullopt : std::optional(found->second.back());
}

void Paths::leave(Id target, Scalar condition, bool negated) {
  if (condition.is(negated ? 1 : 0)) return;
  const std::size_t depth = depth_of(target).value_or(SIZE_MAX);
  std::size_t stop = constructs_.size() - 1;
  while (stop > depth && !constructs_[stop].lanes) --stop;
  context_.count_copies(constructs_.size() - stop);
  Construct& construct = constructs_[stop];
  if (construct.gathers == Gathers::once_awaited && !construct.lanes)
    construct.lanes = context_.slots[Context::lanes_slot];
  Edge& edge = construct.arrivals.emplace_back(split(construct.label, condition, negated));
  if (stop == depth) {
    construct.is_reached = true;
  } else {
    edge.slots[Context::escape_slot] = word(depth + 1);
    construct.escapes.insert(depth);
  }
}

Paths::Edge Paths::split(const std::string& label, Scalar condition, bool negated) {
  context_.count_copies(context_.slots.size());
  Edge edge{context_.slots};
  if (!condition.is_constant()) {
    // These votes are dropped again unless a subgroup operation needs them.
    const Scalar agree = ballot(context_, condition);
    const Scalar differ = code_.integer(IntOp::bit_xor, context_.slots[Context::lanes_slot], agree);
    edge.slots[Context::lanes_slot] = negated ? differ : agree;
    context_.slots[Context::lanes_slot] = negated ? agree : differ;
  }
  edge.before_jump = code_.mark();
  code_.jump(label, condition, negated);
  return edge;
}

void Paths::resume(const std::string& label, const std::vector<Edge>& edges) {
  code_.place(label);
  code_.forget_since(edges.front().before_jump.time);
  context_.slots = edges.front().slots;
  for (std::size_t slot = 0; slot < context_.slots.size() && edges.size() > 1; ++slot) {
    context_.slots[slot] = join_slot(edges, slot);
  }
}

Scalar Paths::join_slot(const std::vector<Edge>& edges, std::size_t slot) {
  Scalar first = edges.front().slots[slot];
  bool differ = false;
  for (const Edge& edge : edges) {
    if (first.kind == Scalar::Kind::any) first = edge.slots[slot];
    differ |= edge.slots[slot].kind != Scalar::Kind::any && edge.slots[slot] != first;
  }
  if (!differ) return first;
  context_.count_copies(edges.size());
  const Scalar joined = context_.register_for(slot, first.rep);
  std::uint64_t largest = 0;
  for (const Edge& edge : edges) {
    const Scalar held = edge.slots[slot];
    if (held.kind == Scalar::Kind::any) continue;
    // The register is new, so the lanes that do not jump lose nothing by running the copy too.
    code_.add_at(edge.before_jump, copy(joined, held));
    largest = std::max(largest, held.kind == Scalar::Kind::unset ? UINT64_MAX : code_.largest(held));
  }
  return code_.at_most(joined, largest);
}

Statement Paths::copy(Scalar to, Scalar from) {
  return from.kind == Scalar::Kind::unset ? context_.read_unset(to, from.bits) : Emitter::move(to, from);
}

}  // namespace warpsim::shader
