#include "frontend/dap/framing.h"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "frontend/support/text.h"

namespace warpsim::dap {
namespace {

constexpr std::size_t longest_header = 1 << 16, longest_body = 16 << 20;
constexpr std::string_view header_end = "\r\n\r\n", length_field = "content-length:";

}  // namespace

std::optional<Framing::Frame> Framing::next() {
  const std::size_t end = pending_.find(header_end);
  if (end == std::string::npos) {
    if (pending_.size() <= longest_header) return std::nullopt;
    pending_.clear();
    return Frame{.problem = "a header has no end"};
  }
  // The last field counts, so that the rest of a message with a wrong length spoils no later one.
  const std::string header = support::lower_case(pending_.substr(0, end));
  const std::size_t field = header.rfind(length_field), start = end + header_end.size();
  const std::string_view digits =
      field == std::string::npos ? "" : support::trim(std::string_view(header).substr(field + length_field.size()));
  std::size_t length = 0;
  if (std::from_chars(digits.begin(), digits.end(), length).ec != std::errc() || length > longest_body) {
    pending_.erase(0, start);
    return Frame{.problem = fmt::format("a header needs a Content-Length of at most {} MiB", longest_body >> 20)};
  }
  if (pending_.size() - start < length) return std::nullopt;
  Frame frame{pending_.substr(start, length)};
  pending_.erase(0, start + length);
  return frame;
}

std::string Framing::framed(std::string_view body) {
  return fmt::format("Content-Length: {}{}{}", body.size(), header_end, body);
}

}  // namespace warpsim::dap
