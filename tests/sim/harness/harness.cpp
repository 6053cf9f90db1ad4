#include "sim/harness.h"

#include <algorithm>
#include <cstring>

#include "isa/ptx/parser.h"

namespace warpsim::test {

std::string Run::summary() const {
  std::string text;
  for (const sim::Finding& finding : findings) {
    text +=
        (text.empty() ? "" : "; ") + std::string(name_of(finding.severity)) + ":" + std::string(name_of(finding.kind));
    std::vector<std::uint32_t> lines;
    lines.reserve(finding.sites.size());
    for (const sim::Site& site : finding.sites) lines.push_back(site.source.line);
    std::ranges::sort(lines);
    for (std::size_t index = 0; index < lines.size(); ++index)
      text += (index == 0 ? " " : ",") + std::to_string(lines[index]);
  }
  return text;
}

std::string kernel_around(const std::string& body, const std::string& declarations) {
  return declarations +
         " .entry test(.param .u64 data) { .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t, %b, %i, %n;"
         " .reg .b64 %rd<16>, %data, %mine; .reg .f32 %f<8>; .reg .f64 %fd<8>; ld.param.u64 %data, [data];"
         " mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %n, %ntid.x; mad.lo.u32 %i, %b, %n, %t;"
         " mad.wide.u32 %mine, %i, 4, %data; " +
         body.substr(body.starts_with('\n') ? 1 : 0) + "\n ret; }";
}

Run run_ptx(const std::string& ptx, const Setup& setup) {
  const auto module = std::make_shared<const isa::Module>(isa::parse_ptx(ptx, "test.ptx"));
  sim::Device device;
  const std::size_t words = setup.data.size() + setup.uninitialised_words;
  const sim::Address buffer = device.allocate(4 * words, "data", 4);
  device.write(buffer, std::as_bytes(std::span(setup.data)));

  sim::Launch launch{&device.load(module), 0, setup.grid, setup.block, setup.shared_bytes};
  launch.wants_touches = setup.wants_touches;
  for (std::uint32_t index = 0; index < module->functions.size(); ++index) {
    if (module->functions[index].is_kernel) launch.kernel = index;
  }
  launch.cluster = setup.cluster;
  const auto pointer = std::as_bytes(std::span(&buffer, 1));
  launch.arguments.emplace_back(pointer.begin(), pointer.end());

  Run run;
  sim::Options options = setup.options;
  options.print = [&](std::string_view text) { run.printed += text; };
  static_cast<sim::LaunchResult&>(run) = device.launch(launch, options);
  run.data.resize(words);
  std::memcpy(run.data.data(), device.read(buffer, 4 * words).data(), 4 * words);
  return run;
}

}  // namespace warpsim::test
