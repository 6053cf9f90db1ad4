#include "sim/check/oracle_trial.h"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "isa/ptx/parser.h"
#include "sim/check/race_oracle.h"
#include "sim/harness.h"

namespace warpsim::test {
namespace {

constexpr unsigned block_size = RaceOracle::block_size;
constexpr std::size_t buffer_bytes = 2048;

/// Gives the contents of both buffers in Run::data.
Run run_trial(const std::string& ptx, bool are_aliased, const sim::Options& options) {
  sim::Device device;
  std::array<sim::Address, 3> buffers{};
  for (sim::Address& buffer : buffers) {
    buffer = device.allocate(buffer_bytes, "buffer", 4);
    device.fill(buffer, std::byte{0}, buffer_bytes);
  }
  const sim::Address second = are_aliased ? buffers[0] + 8 : buffers[1];
  sim::Launch launch{&device.load(std::make_shared<const isa::Module>(isa::parse_ptx(ptx, "test.ptx"))),
                     0,
                     {RaceOracle::blocks},
                     {block_size}};
  for (const sim::Address argument : {buffers[0], second, second - buffers[0], buffers[2]}) {
    const auto bytes = std::as_bytes(std::span(&argument, 1));
    launch.arguments.emplace_back(bytes.begin(), bytes.end());
  }
  Run run;
  static_cast<sim::LaunchResult&>(run) = device.launch(launch, options);
  for (const sim::Address buffer : std::span(buffers).first(2)) {
    const auto* words = reinterpret_cast<const std::uint32_t*>(device.read(buffer, buffer_bytes).data());
    run.data.insert(run.data.end(), words, words + buffer_bytes / 4);
  }
  return run;
}

LinePairs pairs_of(const Run& run, bool stale) {
  LinePairs pairs;
  for (const sim::Finding& finding : run.findings) {
    if ((finding.kind == sim::FindingKind::stale_read) == stale)
      pairs.insert(std::minmax(finding.sites.at(0).ptx_line, finding.sites.at(1).ptx_line));
  }
  return pairs;
}

}  // namespace

unsigned hold_to_oracle(const std::function<std::string(unsigned seed)>& kernel_for) {
  const char* asked = std::getenv("WARPSIM_ORACLE_KERNELS");
  const unsigned kernels = asked != nullptr ? std::stoul(asked) : 400;
  unsigned racy = 0, stale = 0;
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string ptx = kernel_for(seed);
    const bool are_aliased = seed % 3 == 0;
    CAPTURE(seed);
    CAPTURE(ptx);
    sim::Options options{.model = seed % 2 == 0 ? sim::Model::stack : sim::Model::independent,
                         .threads = 1,
                         .checks = {.sync = false, .init = false}};
    const Run fast = run_trial(ptx, are_aliased, options);
    options.shortcuts = false;
    const Run plain = run_trial(ptx, are_aliased, options);
    RaceOracle oracle;
    options.shortcuts = true;
    options.observers = {&oracle};
    const Run observed = run_trial(ptx, are_aliased, options);

    REQUIRE(observed.end == sim::LaunchResult::End::finished);
    REQUIRE(fmt::format("{}", pairs_of(observed, false)) == fmt::format("{}", oracle.races));
    REQUIRE(fmt::format("{}", pairs_of(observed, true)) == fmt::format("{}", oracle.stale_reads));
    REQUIRE(fast.summary() == observed.summary());
    REQUIRE(fast.summary() == plain.summary());
    REQUIRE(fast.data == plain.data);
    racy += oracle.races.empty() ? 0 : 1;
    stale += oracle.stale_reads.empty() ? 0 : 1;
  }
  MESSAGE(racy, " of ", kernels, " kernels race, and ", stale, " have a stale read");
  CHECK(racy > kernels / 10);
  CHECK(racy < kernels * 9 / 10);
  return stale;
}

}  // namespace warpsim::test
