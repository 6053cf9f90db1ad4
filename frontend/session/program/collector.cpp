#include "frontend/session/program/collector.h"

#include <fmt/core.h>
#include <poll.h>

#include <array>
#include <cstdio>
#include <list>
#include <memory>
#include <set>
#include <sstream>

#include "frontend/lang/cuda/installation.h"
#include "frontend/report/formats/json.h"
#include "frontend/session/attended/launch.h"
#include "frontend/session/channel/channel.h"
#include "frontend/session/program/line_tables.h"
#include "frontend/support/child_watch.h"
#include "frontend/support/errors.h"
#include "frontend/support/process.h"
#include "frontend/support/streams.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::session {
namespace {

constexpr std::size_t most_notes = 20;

/// Holds one process's trace back, so that those of several do not mix.
class TraceSpool {
 public:
  void write(std::string_view bytes) {
    if (!file_) file_ = support::temporary_file();
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    size_ += bytes.size();
  }
  void end_launch() { whole_size_ = size_; }
  /// Leaves out a launch that the process did not live to finish.
  void pass_on(const TraceSink& sink) {
    if (whole_size_ == 0) return;
    check(std::fseek(file_.get(), 0, SEEK_SET) == 0);
    std::array<char, 1 << 16> piece{};
    for (std::uint64_t done = 0; done < whole_size_; done += piece.size()) {
      const std::size_t size = std::min<std::uint64_t>(piece.size(), whole_size_ - done);
      check(std::fread(piece.data(), 1, size, file_.get()) == size);
      sink({piece.data(), size});
    }
  }

 private:
  static void check(bool succeeded) { support::checked(succeeded ? 0 : -1, "keep the trace in a temporary file"); }

  support::File file_{nullptr, std::fclose};
  std::uint64_t size_ = 0, whole_size_ = 0;
};

struct Client {
  Channel channel;
  TraceSpool trace;
  std::map<std::string, std::string> line_counts;  ///< By kernel.
  std::string running_kernel;                      ///< Empty between launches.
  std::map<std::string, LineTables> line_tables;   ///< By file.

  /// Answers Topic::locate.
  std::string locate(const std::string& question) {
    const std::size_t end = question.find('\n');
    const std::string file = question.substr(end + 1);
    LineTables& tables = line_tables.try_emplace(file, file).first->second;
    std::istringstream addresses(question.substr(0, end));
    std::string answer;
    for (std::uint64_t address = 0; addresses >> address;) {
      for (const LineTables::Line& line : tables.lines_at(address))
        answer += fmt::format("{} {}\n", line.number, line.file);
    }
    return answer;
  }
};

/// Serves the runtime libraries of all the program's processes.
class Collector {
 public:
  Collector(const RuntimeSettings& settings, report::Report& report, const TraceSink& trace)
      : settings_(settings), report_(report), trace_(trace) {}

  support::Environment environment() const {
    const std::string runtime = cuda::runtime_folder();
    // The loader would split the path there, and might find NVIDIA's runtime instead.
    if (runtime.find_first_of(":;") != std::string::npos) {
      throw isa::InputError(fmt::format("programs cannot load libraries from {}", runtime),
                            "move warpsim to a folder with no colon or semicolon in its path");
    }
    const char* const earlier = std::getenv("LD_LIBRARY_PATH");
    const std::string rest = earlier == nullptr || *earlier == '\0' ? "" : fmt::format(":{}", earlier);
    return {{"LD_LIBRARY_PATH", runtime + rest}, {channel_variable, listener_.address()}};
  }

  ProgramResult serve(support::ChildWatch& child) {
    while (!child.is_over()) {
      serve_once(child.descriptor(), child.timeout());
      child.update();
    }
    // Processes that outlive the program are heard only for as long as they have something to say.
    while (serve_once(-1, 0)) {
    }
    for (Client& client : clients_) dismiss(client);
    result_.wait_status = child.wait_status().value_or(0);
    return result_;
  }

 private:
  /// False if nothing happened within the timeout.
  bool serve_once(int also_watched, int timeout) {
    std::vector<pollfd> polled;
    polled.reserve(clients_.size() + 2);
    for (const Client& client : clients_) polled.push_back({client.channel.descriptor(), POLLIN});
    polled.push_back({also_watched, POLLIN});
    polled.push_back({listener_.descriptor(), POLLIN});
    if (support::checked(TEMP_FAILURE_RETRY(poll(polled.data(), polled.size(), timeout)), "wait for the program") == 0)
      return false;

    auto state = polled.begin();
    clients_.remove_if([&](Client& client) { return (state++)->revents != 0 && !hear(client); });
    if (polled.back().revents != 0) admit();
    return true;
  }

  void admit() {
    std::optional<Channel> channel = listener_.accept();
    if (channel && channel->send(Topic::settings, encode(settings_))) clients_.push_back({std::move(*channel)});
  }

  /// False once the client has gone.
  bool hear(Client& client) {
    const std::optional<Message> message = client.channel.receive();
    if (message) {
      handle(client, message->topic, message->body);
    } else {
      dismiss(client);
    }
    return message.has_value();
  }

  void handle(Client& client, Topic topic, const std::string& body) {
    switch (topic) {
      case Topic::launching:
        client.running_kernel = body;
        return;
      case Topic::launch:
        client.running_kernel.clear();
        client.trace.end_launch();
        return add_launch(report::report_from_json(body));
      case Topic::picked:
        result_.picked = true;
        return;
      case Topic::trace:
        return client.trace.write(body);
      case Topic::line_counts:
        client.line_counts[body.substr(0, body.find('\n'))] = body;
        return;
      case Topic::note:
        return show_note(body);
      case Topic::locate:
        client.channel.send(Topic::locate, client.locate(body));
        return;
      case Topic::refusal:
      case Topic::bug:
        result_.failure =
            std::max(result_.failure, topic == Topic::bug ? support::bug_status : support::refusal_status);
        client.running_kernel.clear();
        if (refusals_.insert(body).second) support::write_stderr(body);
        return;
      case Topic::echo:
        client.channel.send(Topic::echo);
        return;
      case Topic::settings:
        return;
    }
  }

  void add_launch(const report::Report& launch) {
    show(report_.add_launch(launch.findings()));
    for (const report::Diagnostic& diagnostic : launch.suppressed()) report_.add_suppressed(diagnostic);
    report_.add(launch.stats());
    if (launch.interrupted()) report_.mark_interrupted();
  }

  void show_note(const std::string& text) {
    if (notes_.size() > most_notes || !notes_.insert(text).second) return;
    support::write_stderr(notes_.size() > most_notes ? "warpsim: further notes are left out\n" : text);
  }

  void dismiss(Client& client) {
    if (!client.running_kernel.empty()) {
      report_.mark_interrupted();
      show_note(fmt::format("warpsim: a launch of `{}` was not checked: the program ended while it ran\n",
                            support::terminal_safe(isa::function_name(client.running_kernel))));
    }
    client.trace.pass_on(trace_);
    for (const auto& [kernel, table] : client.line_counts) result_.line_counts += '\n' + table;
  }

  const RuntimeSettings& settings_;
  report::Report& report_;
  const TraceSink& trace_;
  Listener listener_;
  std::list<Client> clients_;
  std::set<std::string> notes_, refusals_;
  ProgramResult result_;
};

}  // namespace

ProgramResult run_program(const support::Command& command, const RuntimeSettings& settings, report::Report& report,
                          const TraceSink& trace) {
  Collector collector(settings, report, trace);
  support::flush_stdout();
  support::ChildWatch child(command, collector.environment());
  return collector.serve(child);
}

}  // namespace warpsim::session
