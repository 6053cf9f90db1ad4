#include <fmt/core.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "frontend/debugger/debugging.h"

namespace warpsim {
namespace {

using Json = nlohmann::json;

/// The editor's side of `warpsim dap`.
class Editor : public Debugging {
 public:
  Editor() {
    output("mkfifo requests");
    const std::string command =
        fmt::format("cd {} && XDG_CACHE_HOME=$PWD timeout 120 {} dap <requests", support::shell_word(path("")),
                    support::shell_word(PROGRAM_FOLDER "/warpsim"));
    answers_ = popen(command.c_str(), "r");
    requests_.open(path("requests"));
  }
  ~Editor() {
    requests_.close();
    pclose(answers_);
  }

  void send_text(const std::string& body) {
    requests_ << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
  }
  void send(const std::string& command, const Json& arguments) {
    send_text(Json{{"seq", ++sent_}, {"type", "request"}, {"command", command}, {"arguments", arguments}}.dump());
  }
  /// Skips messages until one has this value in this field.
  Json await(const char* field, const Json& value) {
    for (;;) {
      std::size_t length = 0;
      REQUIRE(std::fscanf(answers_, "Content-Length: %zu ", &length) == 1);
      std::string body(length, '\0');
      REQUIRE(std::fread(body.data(), 1, length, answers_) == length);
      if (Json message = Json::parse(body); message.value(field, Json()) == value) return message;
    }
  }
  Json ask(const std::string& command, const Json& arguments = Json::object()) {
    send(command, arguments);
    const Json response = await("request_seq", sent_);
    REQUIRE_MESSAGE(response.at("success") == true, response.dump());
    return response.at("body");
  }
  /// Why it has stopped after this request.
  Json move(const std::string& command) {
    ask(command, {{"threadId", thread_}});
    const Json stop = await("event", "stopped").at("body");
    thread_ = stop.at("threadId");
    return stop.at("reason");
  }
  Json top_frame() { return ask("stackTrace", {{"threadId", thread_}}).at("stackFrames").at(0); }
  Json child(const Json& parent, const std::string& name) {
    const Json children = ask("variables", {{"variablesReference", parent.at("variablesReference")}}).at("variables");
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Json& each) { return each.at("name") == name; });
    REQUIRE_MESSAGE(found != children.end(), children.dump());
    return *found;
  }
  void launch(const std::vector<std::string>& words) {
    CHECK(ask("initialize").at("supportsStepBack") == true);
    send("launch", {{"args", words}});
    await("event", "initialized");
  }

 private:
  std::ofstream requests_;
  std::FILE* answers_;
  int sent_ = 0, thread_ = 1;
};

TEST_CASE_FIXTURE(Editor, "an editor stops at a breakpoint, opens a variable into its lanes, and steps both ways") {
  launch({"structs.cu", "-G", "--compiler", "clang"});
  const Json breakpoint{{"line", 24}, {"condition", "index == 37"}};
  const Json set =
      ask("setBreakpoints", {{"source", {{"path", path("structs.cu")}}}, {"breakpoints", Json::array({breakpoint})}});
  CHECK(set.at("breakpoints").at(0).at("verified") == true);
  CHECK(move("configurationDone") == "breakpoint");
  CHECK(ask("threads").at("threads").at(1).at("name") == "block (0,0,0), warp 1");

  const Json frame = top_frame();
  CHECK(frame.at("source").at("path") == path("structs.cu"));
  const Json scopes = ask("scopes", {{"frameId", frame.at("id")}}).at("scopes");
  CHECK(child(child(child(scopes.at(0), "pair"), "lane 5"), "high").at("value") == "9.25");
  CHECK_SAYS(child(scopes.at(1), "lanes 0-31").at("value").get<std::string>(), "structs.cu:24");
  CHECK(ask("evaluate", {{"frameId", frame.at("id")}, {"expression", "count * 2"}}).at("result") == "6");

  move("next");
  CHECK(top_frame().at("line") == 25);
  move("next");
  move("stepBack");
  CHECK(top_frame().at("line") == 25);
  CHECK(move("reverseContinue") == "breakpoint");
  CHECK(top_frame().at("line") == 24);
  ask("continue");
  CHECK(await("event", "exited").at("body").at("exitCode") == 0);
}

TEST_CASE_FIXTURE(Editor, "a finding stops like an exception") {
  launch({"reverse.ptx", "--block", "64", "--arg", "data=i32[64]:iota", "--arg", "safe=0"});
  CHECK(move("configurationDone") == "exception");
  CHECK(ask("exceptionInfo").at("exceptionId") == "race");
  ask("disconnect");
}

TEST_CASE_FIXTURE(Editor, "a malformed message gets an error, and the session goes on") {
  for (const char* body : {"{", "[]", R"({"seq": "one"})", R"({"seq": 90, "command": "launch"})"}) {
    send_text(body);
    CHECK(await("type", "response").at("success") == false);
  }
  launch({"loop.ptx", "--arg", "out=u32[32]:zeros"});
  for (const char* command : {"variables", "stackTrace", "setBreakpoints", "fly"}) {
    send(command, {{"variablesReference", 99}});
    CHECK(await("command", command).at("success") == false);
  }
  CHECK(top_frame().at("line") > 0);
}

TEST_CASE_FIXTURE(Editor, "a launch that cannot start says why") {
  send("launch", {{"args", {"absent.ptx"}}});
  CHECK_SAYS(await("command", "launch").at("message").get<std::string>(), "absent.ptx");
}

}  // namespace
}  // namespace warpsim
