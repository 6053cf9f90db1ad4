#include <fmt/core.h>

#include <bit>
#include <random>

#include "frontend/trace/event_writer.h"
#include "frontend/trace/kernel_folder.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/reader.h"

namespace warpsim::trace {
namespace {

/// Calls `visit(event, reader)` for each event, and gives their number.
template <class Visit>
std::size_t read_all(const std::string& path, Visit visit) {
  Reader reader(path);
  std::size_t count = 0;
  for (; const Event* event = reader.next(); ++count) visit(*event, reader);
  return count;
}

std::uint64_t edge_bits(std::mt19937_64& random) {
  constexpr std::array<std::uint64_t, 10> edges{
      0, 1, 0x80000000, 0x7fc00001, 0x15ae43fd, 0x7f7fffff, 1ULL << 53, 0x8000000000000000, ~0ULL, 0x43e0000000000000};
  return random() % 2 == 0 ? edges[random() % edges.size()] : random() >> random() % 64;
}

TEST_CASE_FIXTURE(KernelFolder, "the bits of every type survive a trace, however the lanes relate") {
  using enum isa::Type;
  Program program{{{"k.cu"}}, {{"k", 0, 1}}, {{.text = "op"}}, {{0, 1}}};
  for (const isa::Type type : {pred, u8, s8, s16, b32, u32, s32, u64, s64, f16, f32, f64}) {
    program.code[0].results.push_back({fmt::format("%\"{}", isa::name_of(type)), type});
  }
  std::string text = fmt::format("{}\n{}\n{}\n{{\"type\":\"block\",\"block\":0}}\n", header_line(),
                                 program_line(program, 0), launch_line({.block = {64}, .warp_size = 64}, 0));
  std::mt19937_64 random(5);
  std::vector<Event> written(400);
  for (Event& event : written) {
    event.active = ~0ULL;
    event.executed = std::max<std::uint64_t>(edge_bits(random), 1);
    for (const Result& result : program.code[0].results) {
      const std::uint64_t first = edge_bits(random), step = edge_bits(random), is_affine = random() % 2;
      LaneBits& bits = event.values.emplace_back();
      for (unsigned lane = 0; lane < most_lanes; ++lane) {
        bits[lane] = truncated(is_affine != 0 ? first + step * lane : edge_bits(random), result.type);
      }
    }
    append_event(text, event, program);
    text += '\n';
  }
  std::size_t steps = 0, wrong = 0;
  read_all(write("t.jsonl", text), [&](const Event& event, const Reader&) {
    if (event.kind != Kind::step) return;
    for (std::size_t result = 0; result < program.code[0].results.size(); ++result) {
      for (const unsigned lane : lanes_of(event.executed))
        wrong += event.values[result][lane] != written[steps].values[result][lane];
    }
    ++steps;
  });
  CHECK(steps == written.size());
  CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(KernelFolder, "pushes and pops rebuild a stack whose top is each step's lanes") {
  for (const std::string& launch : {loop_launch, safe_launch, std::string("waits.ptx --block 40 ")}) {
    for (const std::string options : {"", "--model independent", "--warp-size 64", "--warp-size 32 --seed 3"}) {
      INFO(launch, options);
      shell(fmt::format("warpsim run {}{} --trace t.jsonl", launch, options));
      std::int64_t balance = 0, steps = 0, wrong = 0;
      read_all(path("t.jsonl"), [&](const Event& event, const Reader& reader) {
        balance += int{event.kind == Kind::push} - int{event.kind == Kind::pop};
        if (event.kind != Kind::step) return;
        const std::vector<StackEntry>& stack = reader.warp_of(event).stack;
        ++steps;
        wrong += stack.size() != event.depth || stack.back().mask != event.active;
      });
      CHECK(steps >= 8);
      CHECK(wrong == 0);
      CHECK(balance == 0);
    }
  }
}

TEST_CASE_FIXTURE(KernelFolder, "values that arrive after a wait are recorded when they do") {
  output("warpsim run waits.ptx --trace t.jsonl");
  const std::string low = output("warpsim view t.jsonl --thread 1"), high = output("warpsim view t.jsonl --thread 9");
  CHECK(contains(low, "%count = 5\n"));
  CHECK(contains(low, "%other = 20\n"));
  CHECK(contains(high, "%other = 2\n"));
}

TEST_CASE_FIXTURE(KernelFolder, "the same options give the same bytes, and compression changes no event") {
  for (const std::string name : {"a.jsonl", "b.jsonl", "a.zst", "b.zst"}) {
    output(fmt::format("warpsim run {}--seed 4 --trace {}", loop_launch, name));
  }
  CHECK(read("a.jsonl") == read("b.jsonl"));
  CHECK(read("a.zst") == read("b.zst"));
  CHECK(read("a.zst").size() < read("a.jsonl").size() / 4);
  CHECK(output("warpsim view a.zst --values") == output("warpsim view a.jsonl --values"));
}

TEST_CASE_FIXTURE(KernelFolder, "filters leave out blocks, warps, lines and kinds") {
  output("warpsim run " + loop_launch +
         "--trace t.jsonl --trace-block 1 --trace-warp 1 --trace-lines 20-21 --trace-events step");
  std::size_t steps = 0;
  read_all(path("t.jsonl"), [&](const Event& event, const Reader& reader) {
    CHECK(reader.launch().filtered);
    CHECK(!event.is_stack_change());
    if (event.kind != Kind::step) return;
    ++steps;
    CHECK(std::pair(event.block, event.warp) == std::pair<std::uint64_t, std::uint32_t>(1, 1));
  });
  CHECK(steps == 8);
  CHECK(contains(shell("warpsim run " + loop_launch + "--trace t.jsonl --trace-events steps").err,
                 "expected some of step"));
}

TEST_CASE_FIXTURE(KernelFolder, "a run that faults, deadlocks or is interrupted leaves a whole trace") {
  output("warpsim run loop.ptx --arg 'out=u32[8]' --trace fault.zst", 1);
  const std::string fault = output("warpsim view fault.zst");
  CHECK(contains(fault, "faults\n"));
  CHECK(contains(fault, "error[out-of-bounds]"));

  output("warpsim run " + lock_launch + "--trace lock.zst", 1);
  CHECK(contains(output("warpsim view lock.zst --events finding"), "error[deadlock]"));

  // The first bytes of the trace show that the launch is under way.
  shell(
      "mkfifo pipe; warpsim run count.ptx --trace pipe & run=$!; { dd bs=1 count=1; kill -TERM $run; cat; } <pipe "
      ">long.jsonl; wait");
  const cli::Outcome interrupted = shell("warpsim view long.jsonl --events finding");
  CHECK(contains(interrupted.out, "The launch was interrupted."));
  CHECK(interrupted.err.empty());
}

TEST_CASE_FIXTURE(KernelFolder, "a refused launch leaves an existing trace and page alone") {
  write("t.jsonl", "kept");
  write("t.html", "kept");
  output("warpsim run waits.ptx --block 2000 --trace t.jsonl --html t.html", 2);
  CHECK(read("t.jsonl") + read("t.html") == "keptkept");
}

TEST_CASE_FIXTURE(KernelFolder, "a trace that is cut anywhere opens as far as it goes, and says so") {
  for (const std::string name : {"t.jsonl", "t.zst"}) {
    output("warpsim run loop.ptx --grid 40 --block 64 --arg 'out=u32[2560]' --trace " + name);
    const std::string whole = read(name);
    std::size_t most = 0;
    for (std::size_t size = 100; size < whole.size() - 1; size += whole.size() / 7) {
      Reader reader(write("cut", whole.substr(0, size)));
      std::size_t events = 0;
      while (reader.next() != nullptr) ++events;
      CHECK(reader.is_truncated());
      CHECK(events >= std::exchange(most, events));
    }
    CHECK(most > 1000);
    const cli::Outcome outcome = shell("warpsim view cut --html cut.html --stats");
    CHECK(outcome.status == 0);
    CHECK(contains(outcome.err, "truncated"));
  }
}

TEST_CASE_FIXTURE(KernelFolder, "a foreign, newer or damaged file is refused by name") {
  const auto refusal = [&](const std::string& text) {
    write("bad.jsonl", text);
    const cli::Outcome outcome = shell("warpsim view bad.jsonl");
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  for (const char* foreign :
       {"", "hello\n", "{\"traceEvents\":[]}", "[1]\n", "{\"type\":\"header\",\"format\":\"x\"}\n"}) {
    CHECK(contains(refusal(foreign), "bad.jsonl is not a warpsim trace"));
  }
  CHECK(
      contains(refusal(R"({"type":"header","format":"warpsim-trace","version":2})"), "bad.jsonl is a version 2 trace"));
  output("warpsim run waits.ptx --trace t.jsonl");
  std::string text = read("t.jsonl");
  CHECK(contains(refusal(text.replace(text.find("\"pc\":0"), 6, "\"pc\":99")), "damaged at line 5: `pc`"));
}

TEST_CASE_FIXTURE(KernelFolder, "no change of one number in a trace crashes a view") {
  output("warpsim run " + racing_launch + "--trace t.jsonl", 1);
  const std::string whole = read("t.jsonl");
  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    std::string text = whole;
    const std::size_t digit = text.find_first_of("0123456789", random() % (text.size() - 100));
    write("m.jsonl", text.replace(digit, 1, std::array{"0", "1", "63", "4294967295", "-1"}[random() % 5]));
    CHECK(shell("warpsim view m.jsonl --stats --html m.html --perfetto m.json --address tile --diff t.jsonl").status <=
          2);
    CHECK(shell("warpsim view m.jsonl --values").status <= 2);
  }
}

TEST_CASE_FIXTURE(KernelFolder, "CRLF, a byte order mark, blank lines and unknown records change nothing") {
  output("warpsim run " + safe_launch + "--trace t.jsonl");
  const std::string clean = read("t.jsonl");
  std::string saved = "\xef\xbb\xbf";
  for (const std::string_view line : support::split(clean, '\n'))
    saved += fmt::format("{}\r\n\r\n{{\"type\":\"later\"}}\r\n", line);
  write("saved.jsonl", saved);
  CHECK(output("warpsim view saved.jsonl --values") == output("warpsim view t.jsonl --values"));
}

TEST_CASE_FIXTURE(KernelFolder, "traces joined end to end are one trace of several launches") {
  output("warpsim run " + loop_launch + "--trace a.zst && warpsim run " + safe_launch +
         "--trace b.zst && cat a.zst b.zst >both");
  const std::string second = output("warpsim view both --launch 1");
  CHECK(contains(second, "launch 1, kernel reverse"));
  CHECK(!contains(second, "loop"));
}

// version-1.jsonl was written by the first release. Never record it again: every later release must open it as it is.
TEST_CASE_FIXTURE(KernelFolder, "the kept version 1 trace opens") {
  const std::string view =
      "warpsim view " + support::shell_word(PROJECT_FOLDER "/tests/frontend/trace/version-1.jsonl");
  const cli::Outcome listing = shell(view + " --values");
  CHECK(listing.err.empty());
  for (const std::string part : {"launch 0, kernel loop", "push lanes 1, 3 at", "barrier 0 releases", "%count = 5",
                                 "error[race]", "faults", "wait for other lanes", "error[out-of-bounds]"}) {
    CHECK_MESSAGE(contains(listing.out, part), part);
  }
  CHECK(contains(output(view + " --launch 0 --address 'out[3]'"), "stores 12"));
  CHECK(contains(output(view + " --html /dev/stdout"), "\"launchCount\":4"));
}

}  // namespace
}  // namespace warpsim::trace
