// warpsim._core. It takes the words of `warpsim run`, and the package beside it makes those from Python's values.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <future>

#include "frontend/cli/commands.h"
#include "frontend/lang/language.h"
#include "frontend/report/formats/json.h"
#include "frontend/report/kernels.h"
#include "frontend/report/render.h"
#include "frontend/session/run.h"
#include "frontend/support/errors.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/streams.h"
#include "isa/symbols/names.h"
#include "sim/default_arithmetic.h"

namespace warpsim {
namespace {

namespace nb = nanobind;

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs `body` on a thread of its own, so that this one is free to hear Ctrl-C. Returns what it has written to
/// standard output and standard error.
std::tuple<std::string, std::string> serve(const Words& words, const std::function<void(const Request&)>& body) {
  sim::Progress progress;
  auto served = std::async(std::launch::async, [&] {
    const DefaultArithmetic arithmetic;
    support::CapturedStreams streams;
    try {
      cli::with_run_request(words, [&](Request request) {
        request.machine.progress = &progress;
        request.machine.print = [&](std::string_view text) { streams.output += text; };
        body(request);
        return 0;
      });
    } catch (const std::exception&) {
      // A compiler's messages say why it failed.
      throw Error(streams.errors + report::render(support::current_failure().error, /*colour=*/false));
    }
    return std::tuple(std::move(streams.output), std::move(streams.errors));
  });
  for (bool is_done = false; !is_done;) {
    if (!progress.interrupt && PyErr_CheckSignals() != 0) progress.interrupt = true;
    const nb::gil_scoped_release released;
    is_done = served.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
  }
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  return served.get();
}

/// Each kernel's symbol and name, and the C++ types of its parameters where the symbol tells them.
auto kernels(const Words& words) {
  std::vector<std::tuple<std::string, std::string, Words>> found;
  serve(words, [&](const Request& request) {
    const lang::Code code = lang::language_of(request.launch.files).compile(request.launch, request.compiler);
    for (std::uint32_t index = 0; index < code.module->functions.size(); ++index) {
      const isa::Function& function = code.module->functions[index];
      if (!function.is_kernel) continue;
      Words types;
      for (const report::Parameter& parameter : report::parameters_of(*code.module, index))
        types.push_back(parameter.source_type);
      found.emplace_back(function.name, isa::function_name(function.name), std::move(types));
    }
  });
  return found;
}

nb::bytes as_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

/// The report, standard output, standard error, and the bytes of the buffers that are named.
nb::tuple run(const Words& words, const Words& buffers) {
  session::KernelRun done;
  std::vector<std::span<const std::byte>> contents;
  const auto [output, messages] = serve(words, [&](const Request& request) {
    done = session::run_kernel(request);
    for (const std::string& name : buffers)
      contents.push_back(done.prepared->buffer(name).contents(*done.prepared->device));
  });
  nb::list copies;
  for (const std::span<const std::byte> bytes : contents) copies.append(nb::bytes(bytes.data(), bytes.size()));
  return nb::make_tuple(report::to_json(done.report), as_bytes(output), as_bytes(messages), copies);
}

}  // namespace
}  // namespace warpsim

NB_MODULE(_core, module) {
  const nanobind::exception<warpsim::Error> error(module, "Error");
  module.def("kernels", warpsim::kernels);
  module.def("run", warpsim::run);
}
