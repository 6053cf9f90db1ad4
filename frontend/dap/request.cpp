#include "frontend/dap/request.h"

namespace warpsim::dap {

Request Request::of(const Framing::Frame& frame) {
  if (!frame.problem.empty()) return {.problem = frame.problem};
  // Writing a message again takes a call for each level.
  constexpr int deepest = 64;
  const Json message = Json::parse(
      frame.body, [](int depth, Json::parse_event_t, Json&) { return depth < deepest; }, false);
  if (!message.is_object()) return {.problem = "the message is no JSON object"};
  Request request;
  const Json seq = message.value("seq", Json()), command = message.value("command", Json());
  if (seq.is_number_integer()) request.seq = seq;
  if (command.is_string()) request.command = command;
  if (const Json arguments = message.value("arguments", Json()); !arguments.is_null()) request.arguments = arguments;
  if (!seq.is_number_integer() || request.command.empty() || !request.arguments.is_object())
    request.problem = "a request needs a number `seq`, a `command`, and an object as its `arguments`";
  return request;
}

Json Request::response(const std::string& error, Json body) const {
  Json message{{"type", "response"},
               {"request_seq", seq},
               {"command", command},
               {"success", error.empty()},
               {"body", std::move(body)}};
  if (!error.empty()) message["message"] = error;
  return message;
}

}  // namespace warpsim::dap
