#include <doctest/doctest.h>

#include <system_error>

#include "frontend/support/errors.h"

namespace warpsim::support {
namespace {

template <class Exception>
Failure failure_of(const Exception& exception) {
  try {
    throw exception;
  } catch (const std::exception&) {
    return current_failure();
  }
}

TEST_CASE("a bug of ours is called one, and is told from bad input and a failing system") {
  CHECK(failure_of(isa::InputError("bad")).status == 2);
  CHECK(failure_of(std::bad_alloc()).status == 2);
  CHECK(failure_of(std::system_error(ENOSPC, std::generic_category(), "cannot write")).status == 2);
  const Failure bug = failure_of(std::out_of_range("map::at"));
  CHECK(bug.status == 3);
  CHECK(std::string(bug.error.what()) == "warpsim has a bug: map::at");
}

}  // namespace
}  // namespace warpsim::support
