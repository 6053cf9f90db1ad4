#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/device.h"

namespace warpsim::test {

using Words = std::vector<std::uint32_t>;

/// A launch of a kernel whose one parameter points to `data`.
struct Setup {
  sim::Dim3 grid;
  sim::Dim3 block{32};
  Words data = Words(1024);
  std::size_t uninitialised_words = 0;  ///< They follow `data`.
  std::uint64_t shared_bytes = 0;
  bool wants_touches = false;
  sim::Options options{.threads = 1};
  std::optional<sim::Dim3> cluster{};
};

struct Run : sim::LaunchResult {
  Words data;
  std::string printed;

  /// Such as "error:race 3,4; warning:barrier-divergence 9", with the lines of the sites in order.
  std::string summary() const;
};

/// A kernel around `body`, whose first line is line 1. `declarations` go before it.
/// It has %p<8>, %h<8>, %r<16>, %rd<16>, %f<8> and %fd<8>. %t is %tid.x, %b is %ctaid.x, %i the index in the grid,
/// %data the buffer and %mine the address of its word %i.
std::string kernel_around(const std::string& body, const std::string& declarations = "");

/// Runs the last kernel of a module.
Run run_ptx(const std::string& ptx, const Setup& setup = {});

inline Run run_body(const std::string& body, const Setup& setup = {}) { return run_ptx(kernel_around(body), setup); }

}  // namespace warpsim::test
