// A step keeps its address pattern from lap to lap and from block to block. These kernels follow a script of indices
// that mostly repeats, so that any difference that the check overlooks gives a wrong sum or a missed fault.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr unsigned blocks = 3, laps = 8, block_size = 80, threads = blocks * block_size, table_size = 512;
constexpr std::uint32_t idle = 0x7fff'ffff;
// The buffer holds a sum for each thread, the script, and then the table, at whose end the buffer ends too.
constexpr unsigned script_start = threads, table_start = script_start + threads * laps;

/// Indices below `size`, by block, lap and thread.
Words random_script(std::mt19937& random, unsigned size, bool distinct) {
  Words script, row(block_size);
  for (unsigned turn = 0; turn < blocks * laps; ++turn) {
    const unsigned change = turn == 0 ? 0 : random() % (distinct ? 4 : 7), thread = random() % block_size;
    for (unsigned at = 0; at < block_size; ++at) {
      if (change == 0) row[at] = at;
      if (change == 1 && row[at] != idle) row[at] = (row[at] + 3) % size;
      if (change == 2 && (at >= thread || random() % 8 == 0)) row[at] = idle;
      if (change == 4) row[at] = thread + at / 16;
      if (change == 5) row[at] = random() % size;
    }
    if (change == 3) std::swap(row[thread], row[random() % block_size]);
    if (change == 6) row[thread] = random() % size;
    script.insert(script.end(), row.begin(), row.end());
  }
  return script;
}

/// Runs `body` on each lap with the index in %r0, and %r1 as the sum. `after` follows, in all threads.
std::string scripted(const std::string& before, const std::string& body, const std::string& after = "") {
  return fmt::format(
      "{} mov.u32 %r1, 0; mov.u32 %r2, 0; mad.lo.u32 %r3, %b, {}, %t; add.u64 %rd4, %data, {};"
      "LAP: mad.wide.u32 %rd0, %r3, 4, %data; ld.global.u32 %r0, [%rd0+{}]; setp.eq.u32 %p0, %r0, {}; @%p0 bra NEXT;"
      "{} NEXT: {} add.u32 %r3, %r3, {}; add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, {}; @%p1 bra LAP;"
      "st.global.u32 [%mine], %r1;",
      before, laps * block_size, 4 * table_start, 4 * script_start, idle, body, after, block_size, laps);
}

Setup setup_of(const Words& script) {
  Setup setup{.grid = {blocks}, .block = {block_size}, .data = Words(threads)};
  setup.data.insert(setup.data.end(), script.begin(), script.end());
  for (std::uint32_t word = 0; word < table_size; ++word) setup.data.push_back(word * 0x9e37'79b9);
  return setup;
}

unsigned thread_of(std::size_t entry) { return entry / (laps * block_size) * block_size + entry % block_size; }

struct Load {
  unsigned bytes;
  std::string text;  // Leaves the last word, or the only byte, in %r4.
};

}  // namespace

TEST_CASE("loads follow their addresses, however those change") {
  const std::array loads{Load{1, "u8 %r4"}, Load{4, "u32 %r4"}, Load{8, "v2.u32 {%r5, %r4}"},
                         Load{16, "v4.u32 {%r5, %r6, %r7, %r4}"}};
  for (unsigned seed = 0; seed < 160; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Load& load = loads[seed % 4];
    const unsigned size = 4 * table_size / load.bytes;
    Words script = random_script(random, size, false);
    // The xor hides the index, so that the address has 64 bits.
    const std::string body = scripted(
        "", fmt::format("mad.wide.s32 %rd1, %r0, {}, %rd4; {} ld.global.{}, [%rd1]; mad.lo.u32 %r1, %r1, 31, %r4;",
                        load.bytes, seed % 8 < 4 ? "" : "xor.b64 %rd1, %rd1, 0;", load.text));
    const Setup setup = setup_of(script);
    Words sums(threads);
    for (std::size_t entry = 0; entry < script.size(); ++entry) {
      if (script[entry] == idle) continue;
      const unsigned last = (script[entry] + 1) * load.bytes - 1, word = setup.data[table_start + last / 4];
      sums[thread_of(entry)] = sums[thread_of(entry)] * 31 + (load.bytes == 1 ? word >> last % 4 * 8 & 0xff : word);
    }
    const Run run = run_body(body, setup);
    REQUIRE(run.summary().empty());
    REQUIRE(Words(run.data.begin(), run.data.begin() + threads) == sums);

    std::uint32_t& wild = script[random() % script.size()];
    wild = seed % 3 == 0 ? size : wild % size + (1U << 30);
    REQUIRE(run_body(body, setup_of(script)).summary() == "error:out-of-bounds 1");
  }
}

TEST_CASE("stores by some lanes leave the places of the others alone") {
  const std::string body = scripted(
      ".shared .align 4 .b8 tile[320]; mov.u32 %r8, tile; mad.lo.u32 %r9, %t, 4, %r8; st.shared.u32 [%r9], 0; bar.sync "
      "0;",
      "shl.b32 %r4, %r0, 2; add.u32 %r4, %r4, %r8; st.shared.u32 [%r4], %r3;",
      "bar.sync 0; ld.shared.u32 %r5, [%r9]; mad.lo.u32 %r1, %r1, 31, %r5; bar.sync 0;");
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Words script = random_script(random, block_size, true);
    Words sums(threads), tiles(threads);
    for (std::size_t row = 0; row < script.size(); row += block_size) {
      const unsigned first = thread_of(row);
      for (unsigned at = 0; at < block_size; ++at) {
        if (script[row + at] != idle) tiles[first + script[row + at]] = row + at;
      }
      for (unsigned at = first; at < first + block_size; ++at) sums[at] = sums[at] * 31 + tiles[at];
    }
    const Run run = run_body(body, setup_of(script));
    REQUIRE(run.summary().empty());
    REQUIRE(Words(run.data.begin(), run.data.begin() + threads) == sums);
  }
}

TEST_CASE("an index that wraps around only on a later lap is out of bounds") {
  const auto run_from = [](const std::string& first) {
    return run_body("add.u32 %r0, %t, " + first +
                    "; mov.u32 %r2, 0; sub.u64 %rd4, %data, 0x3fffffe00;"
                    "LAP: mad.wide.u32 %rd1, %r0, 4, %rd4; ld.global.u32 %r1, [%rd1]; add.u32 %r0, %r0, 16;"
                    "add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 2; @%p1 bra LAP;")
        .summary();
  };
  CHECK(run_from("-48").empty());
  CHECK(run_from("-47") == "error:out-of-bounds 1");
}

TEST_CASE("of warps that store to the same words, the last one's values stay, even if the first is not whole") {
  const Run run = run_body(
      ".shared .align 4 .b8 tile[128]; mov.u32 %r8, tile; mov.u32 %r9, %laneid; mad.lo.u32 %r9, %r9, 4, %r8;"
      "setp.ne.u32 %p0, %t, 0; @%p0 st.shared.u32 [%r9], %t; bar.sync 0;"
      "ld.shared.u32 %r1, [%r9]; st.global.u32 [%mine], %r1;",
      {.block = {64}});
  CHECK(run.data[1] == 33);
}
