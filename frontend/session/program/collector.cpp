#include "frontend/session/program/collector.h"

#include <fmt/core.h>
#include <poll.h>

#include <list>
#include <memory>
#include <set>
#include <sstream>

#include "frontend/dwarf/dwarf.h"
#include "frontend/report/formats/json.h"
#include "frontend/report/render.h"
#include "frontend/session/channel/channel.h"
#include "frontend/session/channel/scoreboard.h"
#include "frontend/session/program/environment.h"
#include "frontend/session/program/line_tables.h"
#include "frontend/support/child_watch.h"
#include "frontend/support/errors.h"
#include "frontend/support/process.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/symbols/link.h"
#include "isa/symbols/names.h"

namespace warpsim::session {
namespace {

constexpr std::size_t most_notes = 20;

std::string text_of(const std::vector<report::Diagnostic>& findings, bool colour) {
  std::string text;
  for (const report::Diagnostic& finding : findings) text += report::render(finding, colour) + '\n';
  return text;
}

/// Linking the module's files again numbers its functions as the process has.
isa::debug::Info read_debug_info(const std::string& text) {
  std::vector<std::string> units(1);
  bool has_version = false;
  for (const std::string_view line : support::split(text, '\n')) {
    if (support::trim(line).starts_with(".version") && std::exchange(has_version, true)) units.emplace_back();
    units.back().append(line).push_back('\n');
  }
  return dwarf::read_or_warn(isa::link_ptx(units, "the program").module);
}

struct Client {
  Channel channel;
  Scoreboard::Mapping scoreboard;
  report::Report report;  ///< Its own, which decides what it shows and how it ends.
  std::string command;
  TraceSpool trace;
  std::map<std::string, std::string> line_counts;  ///< By kernel.
  std::map<std::string, LineTables> line_tables;   ///< By file.
  bool is_in_test = false;

  /// Answers Topic::locate.
  std::string locate(const std::string& question) {
    const std::size_t end = question.find('\n');
    const std::string file = question.substr(end + 1);
    LineTables& tables = line_tables.try_emplace(file, file).first->second;
    std::istringstream addresses(question.substr(0, end));
    std::string answer;
    for (std::uint64_t address = 0; addresses >> address;) {
      const std::vector<LineTables::Line> lines = tables.lines_at(address);
      for (const LineTables::Line& line : lines) answer += fmt::format("{} {}\n", line.number, line.file);
      if (lines.empty()) answer += fmt::format("0 {}\n", isa::function_name(tables.function_at(address)));
    }
    return answer;
  }
};

/// Serves the runtime libraries of all the program's processes.
class Collector {
 public:
  Collector(const RuntimeSettings& settings, const ReportOptions& reporting, report::Report& report,
            const TraceSink& trace)
      : settings_(settings), reporting_(reporting), report_(report), trace_(trace) {}

  std::string address() const { return listener_.address(); }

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
    const support::Descriptor page = Scoreboard::create();
    if (!channel || !channel->send(Topic::settings, encode(settings_)) || !channel->send_file(page.number())) return;
    clients_.push_back(
        {std::move(*channel), Scoreboard::map(page), report::Report(report::parse_suppressions(reporting_.suppress))});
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
      case Topic::command:
        client.command = body;
        return;
      case Topic::launch:
        return add_launch(client, report::report_from_json(body));
      case Topic::test:
        return switch_test(client, body);
      case Topic::registers:
        client.channel.send(Topic::registers, std::to_string(count_registers(decode_register_question(body))));
        return;
      case Topic::debug_info:
        client.channel.send(Topic::debug_info, encode(read_debug_info(body)));
        return;
      case Topic::picked:
        result_.picked = true;
        return;
      case Topic::trace:
        return client.trace.write(body);
      case Topic::whole_trace:
        return client.trace.end_launch();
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
        client.scoreboard->end_launch();
        if (refusals_.insert(body).second) support::write_stderr(body);
        return;
      case Topic::echo:
        client.channel.send(Topic::echo);
        return;
      case Topic::editor:
      case Topic::settings:
      case Topic::verdict:
        return;
    }
  }

  void add_launch(Client& client, const report::Report& launch) {
    if (launch.launches() != 0) client.trace.end_launch();
    for (const report::Diagnostic& diagnostic : launch.suppressed()) report_.add_suppressed(diagnostic);
    report_.add(launch.stats(), launch.launches());
    if (launch.interrupted()) report_.mark_interrupted();
    if (!launch.findings().empty()) add_findings(client, launch.findings());
  }

  void switch_test(Client& client, std::string_view body) const {
    client.is_in_test = body.starts_with('1');
    Words suppressions = reporting_.suppress;
    for (const std::string_view line : support::split(body.substr(1), '\n')) {
      if (!line.empty()) suppressions.emplace_back(line);
    }
    client.report = report::Report(report::parse_suppressions(suppressions));
  }

  void add_findings(Client& client, std::vector<report::Diagnostic> findings) {
    for (report::Diagnostic& finding : findings) finding.processes = {client.command};
    std::erase_if(findings, [&](const report::Diagnostic& finding) {
      const bool is_meant = client.report.is_suppressed(finding);
      if (is_meant) report_.add_suppressed(finding);
      return is_meant;
    });
    const std::string for_all = text_of(report_.add_launch(findings), settings_.colour);
    // A test runner keeps a process's output to itself, and may never show it.
    const bool shares_stderr = client.scoreboard->shares_stderr && !client.is_in_test;
    if (!shares_stderr && !client.is_in_test) support::write_stderr(for_all);
    const std::string own = text_of(client.report.add_launch(std::move(findings)), settings_.colour && shares_stderr);
    client.channel.send(Topic::verdict, (client.report.fails(reporting_.strict) ? '1' : '0') + own);
  }

  void show_note(const std::string& text) {
    if (notes_.size() > most_notes || !notes_.insert(text).second) return;
    support::write_stderr(notes_.size() > most_notes ? "warpsim: further notes are left out\n" : text);
  }

  void dismiss(Client& client) {
    report_.add(client.scoreboard->stats(), client.scoreboard->launches);
    if (const std::string running_kernel = client.scoreboard->running_kernel.data(); !running_kernel.empty()) {
      report_.mark_interrupted();
      show_note(fmt::format("warpsim: a launch of `{}` was not checked: the program ended while it ran\n",
                            support::terminal_safe(isa::function_name(running_kernel))));
    }
    client.trace.pass_on(trace_);
    for (const auto& [kernel, table] : client.line_counts) result_.line_counts += '\n' + table;
  }

  const RuntimeSettings& settings_;
  const ReportOptions& reporting_;
  report::Report& report_;
  const TraceSink& trace_;
  Listener listener_;
  std::list<Client> clients_;
  std::set<std::string> notes_, refusals_;
  ProgramResult result_;
};

}  // namespace

ProgramResult run_program(const support::Command& command, const RuntimeSettings& settings,
                          const ReportOptions& reporting, report::Report& report, const TraceSink& trace) {
  Collector collector(settings, reporting, report, trace);
  support::flush_stdout();
  support::ChildWatch child(command, environment_of_program(collector.address(), settings.architecture));
  return collector.serve(child);
}

}  // namespace warpsim::session
