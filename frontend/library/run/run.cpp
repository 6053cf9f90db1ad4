#include "warpsim/run.h"

#include "frontend/report/formats/json.h"
#include "frontend/session/run.h"
#include "frontend/support/streams.h"
#include "sim/default_arithmetic.h"

namespace warpsim {

RunResult run(const Request& request) {
  const DefaultArithmetic arithmetic;
  support::CapturedStreams streams;
  RunResult result;
  Request quiet = request;
  if (!quiet.machine.print) quiet.machine.print = [&](std::string_view text) { result.printed += text; };
  // Without one, the session would take over the caller's signals.
  sim::Progress progress;
  if (quiet.machine.progress == nullptr) quiet.machine.progress = &progress;
  try {
    session::KernelRun done = session::run_kernel(quiet);
    result.status = done.status;
    result.launch = std::move(done.result);
    result.json = report::to_json(done.report);
    result.bytes = [prepared = done.prepared](const std::string& name) {
      return prepared->buffer(name).contents(*prepared->device);
    };
  } catch (const Error& error) {
    // A compiler's messages say why it failed.
    throw Error(error.what(), streams.errors + error.help(), error.position());
  }
  result.output = std::move(streams.output);
  result.messages = std::move(streams.errors);
  return result;
}

}  // namespace warpsim
