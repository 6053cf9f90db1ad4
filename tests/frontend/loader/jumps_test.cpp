#include "frontend/host/loader/audit/jumps.h"

#include <doctest/doctest.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>

namespace warpsim::loader {
namespace {

/// It has more arguments of each kind than there are registers for.
double weigh(long a, long b, long c, long d, long e, long f, long g, long h, long i, double p, double q, double r,
             double s, double t, double u, double v, double w, double x) {
  double sum = 0;
  for (const long whole : {a, b, c, d, e, f, g, h, i}) sum = 3 * sum + static_cast<double>(whole);
  for (const double real : {p, q, r, s, t, u, v, w, x}) sum = 3 * sum + real;
  return sum;
}

double call(decltype(&weigh) function) { return function(1, 2, 3, 4, 5, 6, 7, 8, 9, .5, 1, 2, 3, 4, 5, 6, 7, 8); }

struct Weigh final : LazyFunction {
  void* bind() override {
    ++bindings;
    // This overwrites every argument register.
    CHECK(weigh(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) == 0);
    return keep(reinterpret_cast<void*>(weigh));
  }
  int bindings = 0;
};

TEST_CASE("patched functions of any length keep their arguments and their neighbours, and are bound once") {
  constexpr std::size_t size = 4096, spacing = 256;
  constexpr std::byte filler{0xcc};
  auto* const page =
      static_cast<std::byte*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::fill_n(page, size, filler);
  // Short ones lie on both sides of the longest.
  const std::array<std::size_t, 5> lengths{8, jump_size, 200, 12, 40};
  std::array<Weigh, lengths.size()> functions;
  std::array<Patch, lengths.size()> patches{};
  for (std::size_t i = 0; i < lengths.size(); ++i) patches[i] = {{page + i * spacing, lengths[i]}, &functions[i]};
  overwrite(patches);
  REQUIRE(mprotect(page, size, PROT_READ | PROT_EXEC) == 0);

  for (std::size_t i = 0; i < lengths.size(); ++i) {
    std::byte* const code = page + i * spacing;
    CHECK(functions[i].bindings == 0);
    for (int round = 0; round < 2; ++round) CHECK(call(reinterpret_cast<decltype(&weigh)>(code)) == call(weigh));
    CHECK(functions[i].bindings == 1);
    CHECK(std::all_of(code + lengths[i], code + spacing, [](std::byte byte) { return byte == filler; }));
  }
  munmap(page, size);
}

}  // namespace
}  // namespace warpsim::loader
