#pragma once

#include <doctest/doctest.h>

#include "sim/harness.h"

namespace warpsim::test {

/// The findings of a kernel, which must be the same on the plain machine and under some seeds.
inline std::string verdict_of(const std::string& body, Setup setup) {
  std::string summary = run_body(body, setup).summary();
  for (const std::uint64_t seed : {1, 2, 3}) {
    setup.options.seed = seed;
    setup.options.shortcuts = seed != 3;
    CHECK_MESSAGE(run_body(body, setup).summary() == summary, "with seed ", seed);
  }
  return summary;
}

/// The text with the first `old` replaced.
inline std::string mutated(std::string text, std::string_view old, std::string_view fresh = "") {
  const std::size_t at = text.find(old);
  REQUIRE(at != std::string::npos);
  return text.replace(at, old.size(), fresh);
}

}  // namespace warpsim::test
