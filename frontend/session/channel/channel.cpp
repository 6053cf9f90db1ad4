#include "frontend/session/channel/channel.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include "frontend/support/process.h"

namespace warpsim::session {
namespace {

/// An abstract address starts with a null byte.
constexpr std::size_t name_offset = offsetof(sockaddr_un, sun_path) + 1;

struct Header {
  std::uint64_t topic, body_bytes;
};

support::Descriptor open_socket() {
  return support::Descriptor(support::checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
}

bool receive_all(int socket, void* into, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, static_cast<char*>(into) + done, size - done, 0));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

/// One byte, with room for a descriptor beside it.
struct FileMessage {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

Channel Channel::connect_to(std::string_view address) {
  sockaddr_un place{.sun_family = AF_UNIX};
  const std::size_t length = address.copy(place.sun_path + 1, sizeof place.sun_path - 1);
  support::Descriptor socket = open_socket();
  support::checked(
      TEMP_FAILURE_RETRY(connect(socket.number(), reinterpret_cast<sockaddr*>(&place), name_offset + length)),
      "reach the warpsim that started this program");
  return Channel(std::move(socket));
}

bool Channel::send(Topic topic, std::string_view body) const {
  const Header header{static_cast<std::uint64_t>(topic), body.size()};
  const std::string bytes = std::string(reinterpret_cast<const char*>(&header), sizeof header).append(body);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(::send(descriptor(), bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL));
    if (count < 0) return false;
    done += count;
  }
  return true;
}

std::optional<Message> Channel::receive() const {
  Header header{};
  if (!receive_all(descriptor(), &header, sizeof header)) return std::nullopt;
  Message message{static_cast<Topic>(header.topic), std::string(header.body_bytes, '\0')};
  if (!receive_all(descriptor(), message.body.data(), message.body.size())) return std::nullopt;
  return message;
}

bool Channel::send_file(int file) const {
  FileMessage message;
  cmsghdr* const rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(sizeof file);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  return TEMP_FAILURE_RETRY(sendmsg(descriptor(), &message.header, MSG_NOSIGNAL)) == 1;
}

support::Descriptor Channel::receive_file() const {
  FileMessage message;
  int file = -1;
  if (TEMP_FAILURE_RETRY(recvmsg(descriptor(), &message.header, MSG_CMSG_CLOEXEC)) == 1) {
    if (const cmsghdr* const rights = CMSG_FIRSTHDR(&message.header))
      std::memcpy(&file, CMSG_DATA(rights), sizeof file);
  }
  return support::Descriptor(file);
}

pid_t Channel::peer() const {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  support::checked(getsockopt(socket_.number(), SOL_SOCKET, SO_PEERCRED, &credentials, &size), "ask who has connected");
  return credentials.pid;
}

Listener::Listener() : socket_(open_socket()) {
  // Given no name, Linux picks an unused abstract one.
  const sockaddr_un place{.sun_family = AF_UNIX};
  support::checked(bind(descriptor(), reinterpret_cast<const sockaddr*>(&place), sizeof place.sun_family),
                   "name a socket");
  support::checked(listen(descriptor(), SOMAXCONN), "listen on a socket");
}

std::string Listener::address() const {
  sockaddr_un place{};
  socklen_t length = sizeof place;
  support::checked(getsockname(descriptor(), reinterpret_cast<sockaddr*>(&place), &length), "name a socket");
  return {place.sun_path + 1, length - name_offset};
}

std::optional<Channel> Listener::accept() const {
  support::Descriptor socket(support::checked(TEMP_FAILURE_RETRY(accept4(descriptor(), nullptr, nullptr, SOCK_CLOEXEC)),
                                              "accept a process of the program"));
  ucred peer{};
  socklen_t length = sizeof peer;
  if (getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != geteuid()) {
    return std::nullopt;
  }
  return Channel(std::move(socket));
}

}  // namespace warpsim::session
