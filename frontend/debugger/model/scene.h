#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/debugger/model/target.h"
#include "frontend/trace/notation.h"
#include "frontend/trace/program.h"
#include "sim/observer.h"

namespace warpsim::debugger {

struct Focus {
  std::uint64_t block = 0;
  unsigned warp = 0, lane = 0;
  unsigned frame = 0;  ///< From the innermost.
};

/// A real or an inlined call.
struct Frame {
  std::string function;
  isa::SourceLine source;
  isa::CodePoint pc;
  std::uint32_t scope = 0;  ///< The innermost, in isa::debug::Info.
  bool is_hidden = false;   ///< A recursive call has its registers now.
};

/// A register of the function that a warp is in.
struct RegisterName {
  std::uint32_t index = 0;
  isa::Type type = isa::Type::b32;
};

/// The register `name` or `%name`. Failing that, those of a shader's variable, which has one for each assignment:
/// `%name$0`, `%name$1` and so on.
std::vector<std::uint32_t> registers_named(const isa::Function& function, std::string_view name);
/// Throws CommandError if there are several, since lanes on different paths may use different ones.
void refuse_split_variable(const isa::Function& function, std::string_view name);

/// The launch as it stands at one moment, and the thread that the user is looking at.
class Scene {
 public:
  explicit Scene(const Target& target);

  const Target& target() const { return target_; }
  const isa::Module& module() const { return target_.context.module; }
  const trace::Program& program() const { return index_.program; }
  const trace::ProgramIndex& index() const { return index_; }
  trace::Pc pc_of(isa::CodePoint point) const { return index_.pc_of(point); }
  const trace::CodeLine& code(isa::CodePoint point) const { return program().code[pc_of(point)]; }
  const isa::debug::Info& variables() const { return variables_; }
  /// As frames_at, and quick.
  const std::vector<Frame>& inlined_frames(isa::CodePoint point) const;
  unsigned warp_size() const { return target_.options.warp_size; }
  unsigned thread_of(Focus at) const { return at.warp * warp_size() + at.lane; }
  std::uint64_t index_of(sim::Dim3 block) const { return trace::linear_index(block, target_.launch.grid); }
  bool is_focused(const sim::WarpEvent& event) const {
    return event.warp == focus.warp && index_of(event.block.index()) == focus.block;
  }

  /// Throws CommandError if the focused block is not running.
  const sim::BlockView& block() const;
  /// Empty if the warp has exited or its block has ended.
  std::vector<sim::StackEntry> stack(unsigned warp) const;
  /// Where the focused warp's running path stands. Throws CommandError if it has exited.
  sim::StackEntry running_path() const;
  /// None unless registers_named finds exactly one.
  std::optional<RegisterName> find_register(std::uint32_t function, std::string_view name) const;

  /// Forgets the run, for a new one from the start.
  void reset();
  /// Notes what type an instruction takes its variable to have, as PTX declares most arrays as bytes.
  void learn_types(const sim::WarpEvent& event);
  std::optional<isa::Type> learnt_type(const std::string& variable) const;

  std::map<std::uint64_t, const sim::BlockView*> blocks;  ///< Those that are running.
  Focus focus;

 private:
  const Target& target_;
  const isa::debug::Info& variables_;
  trace::ProgramIndex index_;
  mutable std::map<isa::CodePoint, std::vector<Frame>> inlined_frames_;
  std::vector<bool> has_taught_;  ///< By pc.
  std::map<std::string, isa::Type> learnt_types_;
};

}  // namespace warpsim::debugger
