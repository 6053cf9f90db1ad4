#include <doctest/doctest.h>

#include "sim/harness.h"

namespace warpsim::test {
namespace {

constexpr std::size_t grid_threads = 4096;

/// Runs 64 blocks of 64 threads on two workers, with a buffer of zeros.
Words words_after(const std::string& body, std::size_t count) {
  const Run run = run_body(body, {.grid = {64}, .block = {64}, .data = Words(count), .options = {.threads = 2}});
  CHECK(run.summary() == "");
  return run.data;
}

TEST_CASE("a checked store to one field of a struct leaves the others alone") {
  Words wanted(3 * grid_threads);
  for (std::size_t thread = 0; thread < grid_threads; ++thread) wanted[3 * thread + 1] = thread;
  CHECK(words_after("mad.wide.u32 %rd0, %i, 12, %data; st.global.u32 [%rd0+4], %i;", wanted.size()) == wanted);
}

TEST_CASE("additions that wait are in memory at the end, and for whoever may see them") {
  const std::string count = "and.b32 %r0, %i, 3; mad.wide.u32 %rd0, %r0, 4, %data; red.global.add.u32 [%rd0], 1;";
  CHECK(words_after(count, 4) == Words(4, 1024));
  const std::string last_block_copies = R"(membar.gl; bar.sync 0; setp.ne.u32 %p0, %t, 0; @%p0 ret;
      atom.global.add.u32 %r0, [%data+16], 1; setp.ne.u32 %p0, %r0, 63; @%p0 ret;
      ld.global.u32 %r0, [%data]; st.global.u32 [%data+20], %r0;)";
  CHECK(words_after(count + last_block_copies, 6)[5] == 1024);
  const std::string all_wait = "WAIT: ld.relaxed.gpu.u32 %r0, [%data]; setp.lt.u32 %p0, %r0, 1024; @%p0 bra WAIT;";
  CHECK(words_after(count + all_wait, 4)[0] == 1024);
}

}  // namespace
}  // namespace warpsim::test
