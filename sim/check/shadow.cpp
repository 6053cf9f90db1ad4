#include "sim/check/shadow.h"

#include <algorithm>
#include <thread>

namespace warpsim::sim {

StampLayout::StampLayout(const LaunchContext& context) {
  constexpr int least_time_bits = 8, ample_time_bits = 22;
  const Program& program = context.program;
  const int site_bits = std::bit_width(program.sites.size() - 1);
  const int thread_bits =
      std::bit_width(std::max<std::uint64_t>(context.launch.block.volume(), context.options.warp_size) - 1);
  const int spare = 64 - static_cast<int>(site_shift) - site_bits - thread_bits;
  const int block_bits = std::min<int>(std::bit_width(context.launch.grid.volume() - 1), spare - least_time_bits);
  int call_bits = std::bit_width(program.user_calls.size() - 1);
  // Without the call, a finding in a header's function cites the header.
  if (spare - block_bits - call_bits < ample_time_bits) call_bits = 0;
  call_mask_ = (Stamp{1} << call_bits) - 1;
  call_shift_ = site_shift + site_bits;
  thread_shift_ = call_shift_ + call_bits;
  block_shift_ = thread_shift_ + thread_bits;
  time_shift_ = block_shift_ + block_bits;
  thread_bits_ = (Stamp{1} << block_shift_) - (Stamp{1} << thread_shift_);
  block_bits_ = (Stamp{1} << time_shift_) - (Stamp{1} << block_shift_);
}

void Line::wait() {
  constexpr unsigned spins_before_yield = 1024;
  for (unsigned spins = 1; std::atomic_ref(locked).load(std::memory_order_relaxed) != 0; ++spins) {
    if (spins % spins_before_yield == 0) std::this_thread::yield();
  }
}

}  // namespace warpsim::sim
