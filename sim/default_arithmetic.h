#pragma once

#include <cfenv>

namespace warpsim {

/// While it lives, this thread's arithmetic is IEEE's, whatever modes the program around the simulator has set.
/// Linking with -ffast-math, for one, makes a whole program flush subnormal numbers to zero.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&earlier_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&earlier_); }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

 private:
  std::fenv_t earlier_{};
};

}  // namespace warpsim
