#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/support/process.h"

namespace warpsim::session {

/// The environment variable that tells a program's runtime library where warpsim listens.
constexpr const char* channel_variable = "WARPSIM_CHANNEL";

/// Unless it says otherwise, each goes from the runtime library to warpsim.
enum class Topic : std::uint8_t {
  settings,     ///< From warpsim: RuntimeSettings, as soon as a process connects. Its Scoreboard follows.
  command,      ///< The process's command line.
  launch,       ///< The JSON report of one launch, which also ends its part of the trace. Findings get a verdict.
  verdict,      ///< From warpsim: `1` if the process is to fail and else `0`, and then the findings for it to show.
  test,         ///< `1` as a test begins, and then its own suppressions, one a line; `0` as it ends.
  registers,    ///< A RegisterQuestion. It is answered with a number.
  debug_info,   ///< The text of a module. It is answered with what its DWARF says, so the program needs no libdw.
  picked,       ///< --kernel and --launch-skip have let a launch through.
  trace,        ///< The next bytes of the process's trace.
  whole_trace,  ///< What has come of it so far is a whole trace.
  line_counts,  ///< A kernel's name, a line feed, and its --stats table so far.
  note,         ///< Text for the user, such as why a call failed.
  refusal,      ///< A rendered isa::InputError.
  bug,          ///< The same, for a bug of ours.
  locate,  ///< Addresses with a space after each, a line feed, and a file. It is answered with a `LINE FILE` a line.
  editor,  ///< In either direction, between a debugger and `warpsim dap`: a message of the Debug Adapter Protocol.
  echo,    ///< Sent back once all before it has been shown.
};

struct Message {
  Topic topic = Topic::echo;
  std::string body;
};

/// A connection between warpsim and one process of the program.
class Channel {
 public:
  explicit Channel(support::Descriptor socket) : socket_(std::move(socket)) {}
  /// Throws std::system_error.
  static Channel connect_to(std::string_view address);

  /// False if the other side has gone.
  bool send(Topic topic, std::string_view body = {}) const;
  /// Waits for a whole message; none if the other side has gone.
  std::optional<Message> receive() const;
  /// Passes an open file between two messages. The receiver gets -1 if the other side has gone.
  bool send_file(int file) const;
  support::Descriptor receive_file() const;
  int descriptor() const { return socket_.number(); }
  /// The process at the other side.
  pid_t peer() const;

 private:
  support::Descriptor socket_;
};

/// A local socket that needs no file, and so leaves none behind.
class Listener {
 public:
  /// Throws std::system_error.
  Listener();

  std::string address() const;
  /// None for a process of another user.
  std::optional<Channel> accept() const;
  int descriptor() const { return socket_.number(); }

 private:
  support::Descriptor socket_;
};

}  // namespace warpsim::session
