#include "frontend/session/program/output_comparison.h"

#include <doctest/doctest.h>

namespace warpsim::session {
namespace {

TEST_CASE("outputs are compared by their lines, in any order") {
  const OutputComparison comparison;
  CHECK(!comparison.compare("a 1\nb 2\n", "b 2\na 1\n"));
  const OutputDifference changed = comparison.compare("a 1\nsum 5\n", "sum 6\na 1\n").value();
  CHECK(changed.before.value().number == 2);
  CHECK(changed.after.value().text == "sum 6");
  const OutputDifference added = comparison.compare("a\n", "a\na\n").value();
  CHECK(!added.before);
  CHECK(added.after.value().number == 2);
}

TEST_CASE("times and rates are not compared") {
  const OutputComparison comparison;
  CHECK(!comparison.compare("done in 3 ms (9.5 GB/s), 2s\nTime (ms): 1\n",
                            "done in 12 ms (2.1 GB/s), 7s\nTime (ms): 4\n"));
  CHECK(comparison.compare("sum 5 in 3 ms\n", "sum 6 in 3 ms\n"));
  CHECK(comparison.compare("time step 5\n", "time step 6\n"));
}

TEST_CASE("what differs under one schedule is noise, and the rest of its line is still compared") {
  OutputComparison comparison;
  comparison.learn_noise("at 0x7f10: 5\nfile abc\n", "at 0x7e20: 5\nfile xyz\n");
  CHECK(!comparison.compare("at 0x7f10: 5\nfile abc\n", "at 0x55: 5\nfile xyz\n"));
  CHECK(comparison.compare("at 0x7f10: 5\n", "at 0x7f10: 6\n"));
}

}  // namespace
}  // namespace warpsim::session
