#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpsim::dap {

/// Cuts a stream of bytes into the protocol's messages, each of which follows a `Content-Length` header.
class Framing {
 public:
  struct Frame {
    std::string body;
    std::string problem{};  ///< If it is set, the header was malformed and there is no body.
  };

  void add(std::string_view bytes) { pending_ += bytes; }
  /// None until a whole one has come.
  std::optional<Frame> next();

  static std::string framed(std::string_view body);

 private:
  std::string pending_;
};

}  // namespace warpsim::dap
