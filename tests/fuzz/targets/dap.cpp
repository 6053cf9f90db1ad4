// Cuts an editor's bytes into messages, however they arrive, and answers each.

#include "frontend/dap/request.h"
#include "fuzz/target.h"

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes = fuzz::text_of(data, size);
  const std::size_t piece = 1 + size % 61;
  dap::Framing framing;
  for (std::size_t at = 0; at < size; at += piece) {
    framing.add(bytes.substr(at, piece));
    while (const std::optional<dap::Framing::Frame> frame = framing.next()) {
      const dap::Request request = dap::Request::of(*frame);
      fuzz::require(!request.problem.empty() || request.arguments.is_object(), "a sound request has arguments");
      const std::string response =
          request.response(request.problem).dump(-1, ' ', false, dap::Json::error_handler_t::replace);
      dap::Framing editor;
      editor.add(dap::Framing::framed(response));
      fuzz::require(editor.next().value().body == response, "a response can be read");
    }
  }
  return 0;
}
