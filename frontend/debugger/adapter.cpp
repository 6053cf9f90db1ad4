#include "frontend/debugger/adapter.h"

#include <fmt/core.h>

#include "frontend/debugger/editor_views.h"
#include "frontend/debugger/session.h"

namespace warpsim::debugger {

class Adapter::Server {
 public:
  explicit Server(EditorLink link) : link_(std::move(link)) {}

  void serve(Session& session, const Stop& stop) {
    if (stop.moment.is_end() || stop.arrival == Timeline::Arrival::dead_end) {
      if (!session.execute("continue")) session.execute("quit");
      return;
    }
    Visit visit{session, stop, EditorViews(session.scene())};
    if (is_configured_) {
      announce(visit);
    } else {
      send_event("initialized", Json::object());
    }
    while (!visit.is_over) {
      const std::optional<std::string> text = link_.receive();
      if (!text) return void(session.execute("quit"));
      answer(visit, Json::parse(*text));
    }
  }

  void say(std::string_view text) {
    if (held_ != nullptr) {
      *held_ += text;
    } else if (!text.empty()) {
      send_event("output", {{"category", "console"}, {"output", text}});
    }
  }

 private:
  struct Visit {
    Session& session;
    const Stop& stop;
    EditorViews views;
    bool is_over = false;
  };

  void send(const Json& message) const { link_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace)); }
  void send_event(const char* name, Json body) const {
    send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
  }

  void announce(const Visit& visit, const char* reason = "step") const {
    const Stop& stop = visit.stop;
    if (!stop.moment.hits.empty()) reason = "breakpoint";
    if (stop.arrival == Timeline::Arrival::start) reason = "entry";
    if (stop.arrival == Timeline::Arrival::interrupted) reason = "pause";
    Json body{{"reason", stop.finding != nullptr ? "exception" : reason},
              {"threadId", visit.views.focused_thread()},
              {"allThreadsStopped", true}};
    if (stop.finding != nullptr) body.update({{"description", stop.finding->kind}, {"text", stop.finding->headline}});
    send_event("stopped", std::move(body));
  }

  void answer(Visit& visit, const Json& request) {
    const std::string command = request.at("command");
    Json response{{"type", "response"}, {"request_seq", request.at("seq")}, {"command", command}, {"success", true}};
    try {
      response["body"] = carry_out(visit, command, request.value("arguments", Json::object()));
    } catch (const CommandError& error) {
      response.update({{"success", false}, {"message", error.what()}});
    } catch (const Json::exception& error) {
      response.update({{"success", false}, {"message", fmt::format("the arguments are malformed: {}", error.what())}});
    }
    held_ = nullptr;
    send(response);
    if (command == "configurationDone" && !visit.is_over) announce(visit, "entry");
    if (command == "evaluate" && visit.is_over)
      send_event("continued", {{"threadId", visit.views.focused_thread()}, {"allThreadsContinued", true}});
  }

  Json carry_out(Visit& visit, const std::string& command, const Json& arguments) {
    if (command == "launch") stops_on_entry_ = arguments.value("stopOnEntry", false);
    if (command == "configurationDone") {
      is_configured_ = true;
      if (!stops_on_entry_ && visit.stop.moment.hits.empty() && !is_at_breakpoint(visit))
        visit.is_over = visit.session.execute("continue");
    }
    if (command == "launch" || command == "configurationDone" || command == "setExceptionBreakpoints")
      return Json::object();
    if (command == "setBreakpoints") return set_breakpoints(visit, arguments.at("source").at("path"), arguments);
    if (command == "setFunctionBreakpoints") return set_breakpoints(visit, "", arguments);
    if (command == "threads") return visit.views.threads();
    if (command == "stackTrace") return visit.views.stack_trace(arguments.at("threadId"));
    if (command == "scopes") return visit.views.scopes(arguments.at("frameId"));
    if (command == "variables") return visit.views.variables(arguments.at("variablesReference"));
    if (command == "evaluate") return evaluate(visit, arguments);
    if (command == "exceptionInfo") return describe_finding(visit.stop.finding);
    return move(visit, command, arguments);
  }

  /// The launch stood at its first instruction before any breakpoint was set.
  static bool is_at_breakpoint(Visit& visit) {
    std::vector<Hit> hits;
    if (visit.stop.moment.event != nullptr)
      visit.session.breakpoints().check_before(visit.session.scene(), *visit.stop.moment.event, hits);
    return !hits.empty();
  }

  static Json move(Visit& visit, const std::string& command, const Json& arguments) {
    const bool by_instruction = arguments.value("granularity", "") == "instruction";
    const std::map<std::string, const char*> motions{{"continue", "continue"},
                                                     {"reverseContinue", "reverse-continue"},
                                                     {"next", by_instruction ? "stepi" : "next"},
                                                     {"stepIn", by_instruction ? "stepi" : "step"},
                                                     {"stepOut", "finish"},
                                                     {"stepBack", by_instruction ? "reverse-stepi" : "reverse-next"}};
    const auto motion = motions.find(command);
    if (motion == motions.end()) throw CommandError(fmt::format("the request `{}` is not supported", command));
    if (command != "continue" && command != "reverseContinue") visit.views.look_at_thread(arguments.at("threadId"));
    visit.is_over = visit.session.execute(motion->second) || visit.session.execute("quit");
    return {{"allThreadsContinued", true}};
  }

  /// In the editor's console, a line that starts with `>` is a command of ours.
  Json evaluate(Visit& visit, const Json& arguments) {
    if (arguments.contains("frameId")) visit.views.look_at_frame(arguments.at("frameId"));
    const std::string text = arguments.at("expression");
    if (!text.starts_with('>')) return visit.views.expression(text);
    std::string said;
    held_ = &said;
    visit.is_over = visit.session.execute(text.substr(std::min(text.find_first_not_of("> "), text.size())));
    return {{"result", said}, {"variablesReference", 0}};
  }

  /// Replaces those of one file, or with no file those at functions.
  Json set_breakpoints(Visit& visit, const std::string& file, const Json& arguments) {
    Breakpoints& breakpoints = visit.session.breakpoints();
    std::string said;
    held_ = &said;
    for (const std::uint64_t number : std::exchange(numbers_[file], {})) {
      if (breakpoints.has(number)) breakpoints.remove(std::to_string(number));
    }
    Json results = Json::array();
    for (const Json& wanted : arguments.value("breakpoints", Json::array())) {
      const std::string place =
          file.empty() ? wanted.at("name").get<std::string>()
                       : fmt::format("{}:{}", visit.views.name_of_file(file), wanted.at("line").get<unsigned>());
      const std::string condition = wanted.value("condition", "");
      try {
        visit.session.execute(fmt::format("break {}{}{}", place, condition.empty() ? "" : " if ", condition));
        const auto [number, pc] = breakpoints.latest();
        numbers_[file].push_back(number);
        results.push_back({{"id", number}, {"verified", true}});
        if (pc) results.back()["line"] = visit.session.scene().program().code[*pc].line;
      } catch (const CommandError& error) {
        results.push_back({{"verified", false}, {"message", error.what()}});
      }
    }
    return {{"breakpoints", std::move(results)}};
  }

  static Json describe_finding(const report::Diagnostic* finding) {
    if (finding == nullptr) throw CommandError("the launch is not at a finding");
    std::string description = finding->headline;
    for (const report::Label& label : finding->labels)
      description += fmt::format("\nline {}: {}", label.site.source.line, label.text);
    if (!finding->help.empty()) description += "\nhelp: " + finding->help;
    return {{"exceptionId", finding->kind}, {"description", description}, {"breakMode", "always"}};
  }

  EditorLink link_;
  bool is_configured_ = false, stops_on_entry_ = false;
  std::string* held_ = nullptr;  // Gets what a command says, if that is part of a response.
  std::map<std::string, std::vector<std::uint64_t>> numbers_;  // Of the breakpoints, by file.
};

Adapter::Adapter(EditorLink link) : server_(std::make_unique<Server>(std::move(link))) {}
Adapter::~Adapter() = default;
void Adapter::serve(Session& session, const Stop& stop) { server_->serve(session, stop); }
void Adapter::say(std::string_view text) { server_->say(text); }

}  // namespace warpsim::debugger
