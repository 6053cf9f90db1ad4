#include "frontend/session/attended/editor.h"

#include "frontend/session/channel/channel.h"

namespace warpsim::session {

std::optional<debugger::EditorLink> connect_to_editor(const std::string& address) {
  if (address.empty()) return std::nullopt;
  const auto channel = [address, kept = std::make_shared<std::optional<Channel>>()]() -> Channel& {
    return *kept ? **kept : kept->emplace(Channel::connect_to(address));
  };
  return debugger::EditorLink{[channel](std::string_view message) { channel().send(Topic::editor, message); },
                              [channel] {
                                std::optional<Message> message = channel().receive();
                                return message ? std::optional(std::move(message->body)) : std::nullopt;
                              }};
}

}  // namespace warpsim::session
