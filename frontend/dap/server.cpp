#include "frontend/dap/server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "frontend/dap/request.h"
#include "frontend/session/channel/channel.h"
#include "frontend/support/streams.h"
#include "isa/error.h"

namespace warpsim::dap {
namespace {

class Server {
 public:
  void run() {
    // What is started must not read the editor's messages.
    const support::Descriptor input(support::checked(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "read requests"));
    dup2(support::Descriptor(open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
    while (!is_over_) {
      std::array<pollfd, 3> polled{{{debugger_ ? debugger_->descriptor() : listener_.descriptor(), POLLIN},
                                    {output_.number(), POLLIN},
                                    {input.number(), POLLIN}}};
      support::checked(TEMP_FAILURE_RETRY(poll(polled.data(), polled.size(), -1)), "wait for requests");
      if (polled[0].revents != 0) {
        debugger_ ? hear_debugger() : admit_debugger();
      } else if (polled[1].revents != 0) {
        hear_output();
      } else {
        hear_editor(input.number());
      }
    }
    if (child_ != 0) kill(child_, SIGKILL);
  }

 private:
  static std::string read_some(int descriptor) {
    std::string bytes(1 << 16, '\0');
    bytes.resize(std::max<ssize_t>(TEMP_FAILURE_RETRY(read(descriptor, bytes.data(), bytes.size())), 0));
    return bytes;
  }

  void send(Json message) {
    message["seq"] = ++sent_;
    support::write_stdout(Framing::framed(message.dump(-1, ' ', false, Json::error_handler_t::replace)));
    support::flush_stdout();
  }
  void send_event(const char* name, Json body) {
    send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
  }

  void hear_editor(int input) {
    const std::string bytes = read_some(input);
    is_over_ = bytes.empty();
    framing_.add(bytes);
    while (const std::optional<Framing::Frame> frame = framing_.next()) {
      const Request request = Request::of(*frame);
      try {
        request.problem.empty() ? answer(request) : send(request.response(request.problem));
      } catch (const std::exception& error) {
        send(request.response(error.what()));
      }
    }
  }

  void answer(const Request& request) {
    const std::string& command = request.command;
    if (command == "initialize") return send(request.response({}, capabilities()));
    if (command == "launch") return launch(request);
    if (command == "threads" && !is_stopped_)
      return send(request.response({}, {{"threads", {{{"id", 1}, {"name", "the launch"}}}}}));
    if (command == "disconnect" || command == "terminate" || command == "pause") {
      if (child_ != 0 && (command != "pause" || (debugger_ && !is_stopped_)))
        kill(command == "pause" ? debugger_->peer() : child_, command == "pause" ? SIGINT : SIGKILL);
      is_over_ |= command == "disconnect";
      return send(request.response());
    }
    const bool configures = command.starts_with("set") || command == "configurationDone";
    if (child_ == 0 && (!configures || launch_))
      return send(request.response("nothing has been launched, or it has ended"));
    unanswered_.push_back(request);
    if (debugger_) pass_on(request);
  }

  static Json capabilities() {
    Json all;
    for (const char* const name :
         {"ConfigurationDoneRequest", "ConditionalBreakpoints", "FunctionBreakpoints", "StepBack", "EvaluateForHovers",
          "ExceptionInfoRequest", "SteppingGranularity", "TerminateRequest"})
      all[std::string("supports") + name] = true;
    return all;
  }

  void launch(const Request& request) {
    if (launch_) throw isa::InputError("one session has one launch");
    support::Command command{std::filesystem::read_symlink("/proc/self/exe"), "debug", "--editor", listener_.address()};
    std::ranges::move(request.arguments.at("args").get<support::Command>(), std::back_inserter(command));
    std::filesystem::current_path(request.arguments.value("cwd", "."));
    std::array<int, 2> ends{};
    support::checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    support::Descriptor reading(ends[0]), writing(ends[1]);
    child_ = support::start(command, {}, writing.number());
    output_ = std::move(reading);
    launch_ = request;
  }

  void pass_on(const Request& request) const {
    const Json message{{"seq", request.seq}, {"command", request.command}, {"arguments", request.arguments}};
    debugger_->send(session::Topic::editor, message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  // Each process of a program is debugged in turn, and asks for the breakpoints anew.
  void admit_debugger() {
    debugger_ = listener_.accept();
    if (!debugger_ || !launch_) return;
    pass_on(*launch_);
    for (const Request& request : unanswered_) pass_on(request);
  }

  void hear_debugger() {
    const std::optional<session::Message> heard = debugger_->receive();
    if (!heard) {
      is_stopped_ = false;
      return debugger_.reset();
    }
    const Json message = Json::parse(heard->body);
    const std::string name = message.value("event", message.value("command", ""));
    const bool has_moved = message.value("body", Json::object()).contains("allThreadsContinued");
    is_stopped_ = name == "stopped" || (is_stopped_ && !has_moved);
    if (name == "launch" && std::exchange(is_launch_answered_, true)) return;
    if (message.contains("request_seq"))
      std::erase_if(unanswered_, [&](const Request& request) { return request.seq == message.at("request_seq"); });
    send(message);
  }

  void hear_output() {
    const std::string text = read_some(output_.number());
    if (!text.empty()) {
      if (!is_launch_answered_ && early_output_.size() < (1 << 16)) early_output_ += text;
      return send_event("output", {{"category", "stdout"}, {"output", text}});
    }
    output_ = support::Descriptor();
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    status = support::shell_status(status);
    if (!is_launch_answered_)
      send(launch_->response(status == 0 ? "" : "it ended before any launch:\n" + early_output_));
    for (const Request& request : std::exchange(unanswered_, {})) send(request.response("the launch has ended"));
    send_event("exited", {{"exitCode", status}});
    send_event("terminated", Json::object());
  }

  Framing framing_;
  session::Listener listener_;
  std::optional<session::Channel> debugger_;
  std::optional<Request> launch_;
  std::vector<Request> unanswered_;
  pid_t child_ = 0;
  support::Descriptor output_;
  std::string early_output_;
  std::uint64_t sent_ = 0;
  bool is_launch_answered_ = false, is_stopped_ = false, is_over_ = false;
};

}  // namespace

void serve() { Server().run(); }

}  // namespace warpsim::dap
