#pragma once

#include <deque>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {

/// Splits and joins the paths of structured control flow.
///
/// The simulator rejoins lanes at post-dominators, and a shader wants them to rejoin where each construct ends. The two
/// agree if every construct has one exit. So lanes that `break`, `continue` or `return` stop at the end of each
/// construct in which others may be waiting, with their destination in Context::escape_slot, and go on from there.
class Paths {
 public:
  /// Whether lanes that are bound further out stop at a construct's end.
  enum class Gathers : std::uint8_t { always, once_awaited, never };

  /// A path that has jumped, and the variables as it left them.
  struct Edge {  // NOLINT(bugprone-exception-escape): moving a Value allocates nothing.
    Value slots;
    Emitter::Mark before_jump;
  };
  struct Construct {
    Id target = 0;
    Gathers gathers = Gathers::always;
    std::string label;
    std::optional<Scalar> lanes;  ///< Those that will rejoin at its end.
    std::vector<Edge> arrivals;
    bool is_reached = false;        ///< By lanes that are bound for `target`.
    std::set<std::size_t> escapes;  ///< The depths that other lanes are bound for.
  };

  explicit Paths(Context& context) : context_(context), code_(context.code) {}

  /// Starts a construct that ends at `target`.
  void open(Id target, Gathers gathers);
  /// Ends the innermost construct. True if a path goes on to its target.
  bool close();
  Construct& innermost() { return constructs_.back(); }
  bool ends_a_construct(Id target) const { return depth_of(target).has_value(); }

  /// The lanes for which `condition` differs from `negated` go to the end of the construct that ends at `target`.
  void leave(Id target, Scalar condition = truth(true), bool negated = false);
  /// The same lanes go to `label`, where `resume` will pick them up.
  Edge split(const std::string& label, Scalar condition, bool negated);
  void resume(const std::string& label, const std::vector<Edge>& edges);
  /// A copy into a register in which paths meet.
  Statement copy(Scalar to, Scalar from);

 private:
  std::optional<std::size_t> depth_of(Id target) const;
  Scalar join_slot(const std::vector<Edge>& edges, std::size_t slot);

  Context& context_;
  Builder& code_;
  std::deque<Construct> constructs_;
  std::unordered_map<Id, std::vector<std::size_t>> depths_;  ///< Of the open constructs, by target.
};

}  // namespace warpsim::shader
