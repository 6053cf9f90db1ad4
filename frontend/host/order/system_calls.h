#pragma once

#include <cstddef>
#include <cstdint>

namespace warpsim::host {

/// The kernel raises no signal for a protected page: it fails the system call. So the C library's functions that hand
/// it a buffer are wrapped.
class BufferLender {
 public:
  virtual ~BufferLender() = default;
  /// Until the same range is taken back, none of it may be protected. False if it is of no concern.
  virtual bool lend(std::uintptr_t start, std::size_t bytes) = 0;
  /// The call has read or written the first `used_bytes`.
  virtual void take_back(std::uintptr_t start, std::size_t bytes, std::size_t used_bytes, bool is_written) = 0;
};

/// Points the imports of `read`, `fwrite` and the like, in all that the process has loaded, at wrappers.
/// It is quick if nothing has been loaded since the last call.
void wrap_system_calls(BufferLender& lender);

}  // namespace warpsim::host
