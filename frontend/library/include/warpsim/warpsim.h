#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/compiler_options.h"
#include "isa/ptx/parser.h"
#include "isa/ptx/printer.h"
#include "isa/source_line.h"
#include "sim/device.h"
#include "sim/hardware.h"
#include "sim/observer.h"
#include "warpsim/argument.h"
#include "warpsim/buffer.h"

/// All of the library. A buffer, module or kernel keeps its GPU alive, and its copies refer to the same thing.
namespace warpsim {

namespace detail {
struct Code;
}

/// Bad PTX, a bad launch or a bad call. A bug in the kernel is a finding, not an exception.
using Error = isa::InputError;
/// With its place, source line and help, as the command line prints it.
std::string describe(const Error& error);

struct LaunchConfig {
  sim::Dim3 grid{};
  sim::Dim3 block{32};
  std::uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;             ///< Allows grid-wide synchronisation.
  sim::Options options{};               ///< The warp model, checks, seed, profile and observers.
  std::vector<std::string> suppress{};  ///< Findings that are meant, each as `KIND[:FILE[:LINE]]`.
};

struct Result : sim::LaunchResult {
  std::string report;                    ///< The findings as the command line prints them; empty if there are none.
  std::string printed;                   ///< The kernel's printf, unless Options::print took it.
  std::vector<sim::Finding> suppressed;  ///< These are in neither `findings` nor `report`.

  /// Whether the kernel ran to its end with no error. There may be warnings.
  bool passed() const;
};

class Kernel {
 public:
  /// Runs to the end, with one argument for each parameter. Throws Error.
  template <class... Values>
  Result launch(const LaunchConfig& config, const Values&... values) const {
    return launch_with(config, std::array<Argument, sizeof...(Values)>{Argument(values)...});
  }
  /// For arguments whose number is known only at run time.
  Result launch_with(const LaunchConfig& config, std::span<const Argument> arguments) const;

 private:
  friend class Module;
  Kernel(std::shared_ptr<const detail::Code> code, std::uint32_t function)
      : code_(std::move(code)), function_(function) {}

  std::shared_ptr<const detail::Code> code_;
  std::uint32_t function_;
};

class Module {
 public:
  /// By its plain or mangled name; with none, the only kernel. Throws Error.
  Kernel kernel(std::string_view name = {}) const;

  /// A `__device__` or `__constant__` variable, by its plain or mangled name. Throws Error.
  template <Storable T>
  Buffer<T> variable(std::string_view name) const {
    return Buffer<T>(memory_of(name, sizeof(T)));
  }

  /// What the code points of findings, statistics and events refer to.
  const isa::Module& code() const;

 private:
  friend class Gpu;
  explicit Module(std::shared_ptr<const detail::Code> code) : code_(std::move(code)) {}
  std::shared_ptr<const detail::Memory> memory_of(std::string_view name, std::size_t element_bytes) const;

  std::shared_ptr<const detail::Code> code_;
};

/// A simulated GPU. One thread at a time may use it and what it made. Any number may exist at once.
class Gpu {
 public:
  /// Messages call the text `name`. Throws Error.
  Module load_ptx(std::string text, std::string name = "kernel.ptx");
  /// Compiles the kernels of CUDA source. Throws Error, whose help has the compiler's messages.
  Module load_cuda(const std::vector<std::string>& files, const CompilerOptions& options = {});
  /// Reads PTX, or compiles a .cu file. Throws Error.
  Module load_file(const std::filesystem::path& path);

  /// Uninitialised, so that a use before any write is found. Findings call it `name`. Throws std::bad_alloc.
  template <Storable T>
  Buffer<T> allocate(std::string name, std::size_t count) {
    return Buffer<T>(allocate_memory(std::move(name), count, sizeof(T)));
  }

  /// A buffer with a copy of `values`.
  template <std::ranges::contiguous_range Values>
  auto upload(std::string name, const Values& values) {
    auto buffer = allocate<std::ranges::range_value_t<Values>>(std::move(name), std::ranges::size(values));
    buffer.write(values);
    return buffer;
  }

  /// The layer below, for snapshots, mapped host memory and copies on the device.
  sim::Device& device() { return *device_; }

 private:
  Module load(isa::Module code);
  std::shared_ptr<const detail::Memory> allocate_memory(std::string name, std::size_t count, std::size_t element_bytes);

  std::shared_ptr<sim::Device> device_ = std::make_shared<sim::Device>();
};

}  // namespace warpsim
