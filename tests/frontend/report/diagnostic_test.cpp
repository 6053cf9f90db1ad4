#include <doctest/doctest.h>

#include <set>

#include "fixture.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::report {

using sim::Cause;
using Kind = sim::FindingKind;

TEST_CASE_FIXTURE(Fixture, "a race shows both sides, the element and the repair") {
  CHECK(text(race()) == R"(error[race]: shared `tile[255]` is written and read with no barrier between
 --> reverse.cu:2
  |
2 |   tile[t] = data[t];  // stage
  |   ^^^^^^^^^^^^^^^^^^ written by thread (255,0,0), warp 7
3 |     data[t] = tile[255 - t];
  |     ------------------------ read by thread (0,0,0), warp 0
  = note: in kernel `reverse`, block (0,0,0); 256 races between these two lines
  = note: the warps of a block run in any order until they meet at a barrier
  = help: put `__syncthreads();` between lines 2 and 3
)");
}

TEST_CASE_FIXTURE(Fixture, "two sides on one line share its marker") {
  sim::Finding finding = race();
  finding.sites[1].source.line = 2;
  CHECK(text(finding).find(R"(
  |   ^^^^^^^^^^^^^^^^^^ written by thread (255,0,0), warp 7
  |                      read by thread (0,0,0), warp 0
)") != std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "the help never asks for a barrier that is already there") {
  module = isa::parse_ptx(".file 1 \"reverse.cu\"\n.entry k() {\n.loc 1 3 1\nbar.sync 0;\n}", "reverse.ptx");
  sim::Finding finding = race();
  finding.sites[1].source.line = 4;
  CHECK(worded(finding).help.starts_with("put `__syncthreads();` after line 4 too"));
  finding.cause = Cause::lockstep;
  CHECK(worded(finding).help.starts_with("put `__syncwarp();` after line 4 too"));
}

TEST_CASE_FIXTURE(Fixture, "a barrier is between two accesses only in their file, and on a line of its own") {
  sim::Finding finding = race();
  finding.sites[1].source.line = 4;
  const auto help_with = [&](const std::string& body) {
    module =
        isa::parse_ptx(".file 1 \"reverse.cu\"\n.file 2 \"other.cu\"\n.entry k() {\n" + body + "\n}", "reverse.ptx");
    return worded(finding).help;
  };
  for (const char* body : {".loc 1 2 1\nbar.sync 0;", ".loc 1 4 1\nbar.sync 0;", ".loc 2 3 1\nbar.sync 0;",
                           ".loc 1 3 1\nbar.warp.sync -1;"})
    CHECK_MESSAGE(help_with(body) == "put `__syncthreads();` between lines 2 and 4", body);
  finding.cause = Cause::lockstep;
  CHECK(help_with(".loc 1 3 1\nbar.warp.sync -1;").starts_with("put `__syncwarp();` after line 4 too"));
}

TEST_CASE_FIXTURE(Fixture, "a fence that stands in for a barrier is pointed out") {
  module = isa::parse_ptx(".file 1 \"reverse.cu\"\n.entry k() {\n.loc 1 3 1\nmembar.cta;\n}", "reverse.ptx");
  sim::Finding finding = race();
  finding.sites[1].source.line = 4;
  CHECK(worded(finding).notes.back() == "line 3 only orders memory: it makes no thread wait");
}

TEST_CASE_FIXTURE(Fixture, "each language has its own words") {
  CHECK(worded(race(), Language::ptx).help == "put `bar.sync 0;` between lines 2 and 3");
  CHECK(worded(race(), Language::glsl).help == "put `barrier();` between lines 2 and 3");
  CHECK(worded(race(), Language::glsl).labels[1].text == "read by invocation (0,0,0), subgroup 0");
  CHECK(worded(race(), Language::hlsl).help == "put `GroupMemoryBarrierWithGroupSync();` between lines 2 and 3");
  CHECK(worded(race(), Language::hlsl).headline.starts_with("groupshared `tile[255]`"));
  CHECK(language_of("Blur.COMPUTE") == Language::hlsl);
}

TEST_CASE_FIXTURE(Fixture, "a site whose source is missing shows its instruction") {
  sim::Finding finding = race();
  finding.sites[1].source.file = "gone.cu";
  CHECK(text(finding).find(" ::: gone.cu:3\n  |\n3 | trap // PTX line 3") != std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "every cause has a headline and help of its own") {
  constexpr std::pair<Cause, Kind> first_causes[] = {{Cause::no_barrier, Kind::race},
                                                     {Cause::different_barriers, Kind::barrier_divergence},
                                                     {Cause::all_waiting, Kind::deadlock},
                                                     {Cause::mask_omits_lane, Kind::warp_sync},
                                                     {Cause::decides_branch, Kind::uninitialized},
                                                     {Cause::outside_allocation, Kind::out_of_bounds},
                                                     {Cause::trap_instruction, Kind::trap},
                                                     {Cause::out_of_steps, Kind::step_limit}};
  std::set<std::string> headlines;
  sim::Finding finding = race();
  for (unsigned cause = 0; cause <= static_cast<unsigned>(Cause::out_of_steps); ++cause) {
    finding.cause = static_cast<Cause>(cause);
    for (const auto& [first, kind] : first_causes) {
      if (finding.cause >= first) finding.kind = kind;
    }
    const Diagnostic diagnostic = worded(finding);
    CAPTURE(diagnostic.headline);
    CHECK(headlines.insert(diagnostic.headline).second);
    CHECK(!diagnostic.help.empty());
  }
}

TEST_CASE_FIXTURE(Fixture, "users of a named barrier in different places are told to count themselves") {
  sim::Finding finding = race();
  finding.kind = Kind::barrier_divergence;
  finding.cause = Cause::different_barriers;
  CHECK(worded(finding).help.starts_with("move the barrier"));
  finding.number = 15;
  CHECK(worded(finding).help.ends_with("give the count of threads, or write `barrier.sync`"));
}

TEST_CASE_FIXTURE(Fixture, "a deadlock shows each stack, and what the other model does") {
  const sim::WarpState spinning{
      .stack = {{.mask = 0xffffffff, .waiting = sim::Waiting::reconvergence}, {.mask = 0xfffffffe}},
      .lines = {{"reverse.cu", 3}, {"reverse.cu", 2}}};
  sim::WarpState waiting{
      .warp = 1,
      .stack = {{.mask = 0xffffffff, .waiting = sim::Waiting::barrier, .arrived = 64, .expected = 96}},
      .lines = {{"reverse.cu", 5}}};
  sim::Finding finding{.kind = Kind::deadlock,
                       .cause = Cause::starved_lanes,
                       .kernel = "lock",
                       .sites = {site(2, 1, sim::Action::spins), site(5, 32, sim::Action::waits)},
                       .warps = {spinning, waiting},
                       .stuck_warps = 3,
                       .other_model_finishes = true};
  ++waiting.warp;
  finding.warps.push_back(waiting);
  const Diagnostic diagnostic = worded(finding);
  CHECK(diagnostic.notes[1] == R"(block (0,0,0), warp 0:
  lanes 1-31 at reverse.cu:2: running
  lane 0 at reverse.cu:3: waiting for lanes 1-31 to rejoin
block (0,0,0), warps 1-2:
  lanes 0-31 at reverse.cu:5: waiting at barrier 0, which 64 of 96 threads have reached)");
  CHECK(diagnostic.notes.back().starts_with("it would finish under `--model independent`"));
  CHECK(text(finding).find("\n...\n5 |   last();") != std::string::npos);
}

TEST_CASE("elements are named as the source would") {
  CHECK(element_name({isa::Space::global, "out", -4, 400, 4}) == "out[-1]");
  CHECK(element_name({isa::Space::global, "out", -1, 400, 4}) == "out[-1]");
  CHECK(element_name({isa::Space::global, "flag", 0, 4, 4}) == "flag");
  CHECK(element_name({isa::Space::global, "flag", 4, 4, 4}) == "flag[1]");
  CHECK(isa::variable_name("_ZZ3sumIN2ns1PEEvPT_E4tile") == "tile");
  CHECK(isa::variable_name("i") == "i");
  CHECK(isa::function_name("_ZN2ns3sumIfLi4EEEvPT_") == "ns::sum<float, 4>");
  CHECK(isa::function_name("_ZN12_GLOBAL__N_11kEv") == "(anonymous namespace)::k");
  CHECK(isa::function_name("_ZN34_INTERNAL_b7cb7562_4_a_cu_5c650d562ns5storeEv") == "ns::store");
  CHECK(isa::function_name("_ZN14MY_INTERNAL_NS1kEv") == "MY_INTERNAL_NS::k");
  CHECK(support::lane_ranges(0x8000'0000'0000'010fULL) == "0-3, 8, 63");
  CHECK(support::lane_ranges(~0ULL) == "0-63");
}

TEST_CASE_FIXTURE(Fixture, "the user's text stays text") {
  CHECK(support::terminal_safe("a\x1b[2J\xff é\xc2\x9b") == "a\\x1b[2J\\xff é\\xc2\\x9b");
  CHECK(support::shell_word("it's") == "'it'\\''s'");
  sources.add("reverse.cu", "\n\x1b]0;title\x07\nx\n");
  sim::Finding finding = race();
  finding.kernel = "{thread}\x1b[1m";
  CHECK(text(finding).find('\x1b') == std::string::npos);
  CHECK(text(finding).find("`{thread}") != std::string::npos);
  CHECK(render(worded(race()), true).starts_with("\x1b[1;31merror[race]"));
}

TEST_CASE("an input error has its caret under the column, past tabs and wide bytes") {
  const isa::InputError error("unknown opcode `ad`", "did you mean `add`?",
                              {"k.ptx", 12, 9, "\t/*é*/ ad.u32 %r, 1;\r"});
  CHECK(render(error, false) == R"(error: unknown opcode `ad`
  --> k.ptx:12:9
   |
12 |     /*é*/ ad.u32 %r, 1;
   |           ^
   = help: did you mean `add`?
)");
  const std::string shown = render(isa::InputError("bad", "", {"k.ptx", 1, 5001, std::string(5000, 'a') + "!"}), false);
  CHECK(shown.size() < 400);
  CHECK(shown.find('!') != std::string::npos);
}

}  // namespace warpsim::report
