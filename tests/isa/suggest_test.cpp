#include "isa/suggest.h"

#include <doctest/doctest.h>

using warpsim::isa::nearest;

TEST_CASE("a near miss is found, and a far word is not") {
  CHECK(nearest("gird", {"block", "grid"}) == "grid");
  CHECK(nearest("blok", {"block", "grid"}) == "block");
  CHECK(nearest("ADD", {"and", "add"}) == "add");
  CHECK(nearest("reduce_sun", {"reduce_min", "reduce_sum"}) == "reduce_sum");
  CHECK_FALSE(nearest("threads", {"block", "grid"}));
  CHECK_FALSE(nearest("", {"block"}));
}
