#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "frontend/debugger/model/printing.h"

namespace warpsim::debugger {

using Json = nlohmann::json;

/// One stop of the launch, in the protocol's terms: each warp is a thread, and a variable opens into its lanes.
/// The numbers of frames and variables last until the launch moves. The functions throw CommandError.
class EditorViews {
 public:
  explicit EditorViews(Scene& scene) : scene_(scene), at_stop_(scene.focus) {}

  std::uint64_t focused_thread() const { return thread_number(scene_.focus); }
  void look_at_thread(std::uint64_t thread);
  void look_at_frame(std::size_t frame);
  /// How the kernel knows the file at a path.
  std::string name_of_file(const std::string& path) const;

  // The bodies of responses.
  Json threads() const;
  Json stack_trace(std::uint64_t thread);
  Json scopes(std::size_t frame);
  Json variables(std::size_t reference);
  Json expression(const std::string& text);

 private:
  std::uint64_t thread_number(Focus focus) const;
  /// A reference to variables, which are made from the present focus when they are asked for.
  std::size_t offer(std::function<Json()> children);
  Json across_lanes(const std::string& name, const Evaluator& value);
  Json in_lane(const std::string& name, const Evaluator& value, const Viewpoint& at);
  Json locals();
  Json registers();
  Json reconvergence_stack() const;

  Scene& scene_;
  Focus at_stop_;
  std::vector<Focus> frames_;
  std::deque<std::pair<Focus, std::function<Json()>>> offers_;
};

}  // namespace warpsim::debugger
