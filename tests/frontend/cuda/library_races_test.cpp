#include "frontend/session/core/library_races.h"

#include <doctest/doctest.h>

#include "isa/ptx/parser.h"

namespace warpsim::cuda {
namespace {

using sim::Action;
using sim::Cause;

TEST_CASE("only the look-back of the toolkit's libraries is excused") {
  const isa::Module module = isa::parse_ptx(R"(.version 7.8
      .target sm_80
      .address_size 64
      .global .u32 status;
      .entry polling() { .reg .u32 r; ld.relaxed.gpu.global.u32 r, [status]; }
      .entry plain() { .reg .u32 r; ld.global.u32 r, [status]; })",
                                            "k.ptx");
  const isa::Function &polling = module.functions[0], &plain = module.functions[1];
  const std::string library = "/opt/cuda/include/cccl/cub/agent/agent_scan.cuh";
  const auto race = [&](Cause cause, Action first, const std::string& second_file) {
    return sim::Finding{
        .cause = cause,
        .sites = {{.source = {library}, .action = first}, {.source = {second_file}, .action = Action::writes}}};
  };
  CHECK(session::is_library_look_back(race(Cause::volatile_only, Action::reads, library), polling));
  CHECK(session::is_library_look_back(race(Cause::different_blocks, Action::reads, library), polling));
  CHECK(!session::is_library_look_back(race(Cause::different_blocks, Action::reads, library), plain));
  CHECK(!session::is_library_look_back(race(Cause::different_blocks, Action::writes, library), polling));
  CHECK(!session::is_library_look_back(race(Cause::no_barrier, Action::reads, library), polling));
  CHECK(!session::is_library_look_back(race(Cause::volatile_only, Action::reads, "/home/cub/main.cu"), polling));
}

}  // namespace
}  // namespace warpsim::cuda
