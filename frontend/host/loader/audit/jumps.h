#pragma once

#include <atomic>
#include <cstddef>
#include <span>

// The machine code that sends a call elsewhere, for x86-64 and 64-bit Arm.
namespace warpsim::loader {

/// A function whose address is looked up when it is called, as through a PLT. The call keeps all of its arguments and
/// its return address.
class LazyFunction {
 public:
  LazyFunction();
  virtual ~LazyFunction() = default;

  /// Gives the function that this call is to reach.
  virtual void* bind() = 0;

 protected:
  /// Sends later calls straight there.
  void* keep(void* function) { return target_ = function; }

 private:
  std::atomic<void*> target_;  ///< The machine code expects it 8 bytes into the object.
};

/// The bytes that write_jump needs.
extern const std::size_t jump_size;

/// Writes code that calls `function`, wherever in memory that is.
void write_jump(std::byte* code, LazyFunction& function);

struct Patch {
  std::span<std::byte> body;  ///< Of the function to replace.
  LazyFunction* function;
};

/// Overwrites functions of one program or library, and no byte outside them. The memory must be writable.
void overwrite(std::span<Patch> patches);

}  // namespace warpsim::loader
