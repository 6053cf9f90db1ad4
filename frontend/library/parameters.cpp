#include "frontend/library/parameters.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "frontend/report/kernels.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::detail {
namespace {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes low_bytes(T value, std::size_t count = sizeof(T)) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.begin() + count};
}

/// Turns each kind of Argument::Value into the bytes of one parameter.
struct Binder {
  const sim::Device& device;
  const isa::Module& module;
  std::uint32_t kernel;
  const report::Parameter& parameter;
  std::size_t number;

  Bytes operator()(double value) const {
    if (!is_real() && !may_be_real()) refuse(fmt::format("the floating-point number {}", value));
    if (parameter.size == sizeof value) return low_bytes(value);
    const auto narrow = static_cast<float>(value);
    if (std::isinf(narrow) && !std::isinf(value)) refuse(fmt::format("{}, which is out of its range", value));
    return low_bytes(narrow);
  }

  Bytes operator()(std::integral auto value) const {
    if (is_real()) return (*this)(static_cast<double>(value));
    if (parameter.is_struct || isa::is_float(parameter.type)) refuse(fmt::format("the integer {}", value));
    // Compilers declare an `int` as `.u32`, so the type does not tell which values are meant.
    const unsigned bits = 8 * parameter.size;
    const bool fits = bits == 64 || (std::cmp_greater_equal(value, -(std::int64_t{1} << (bits - 1))) &&
                                     std::cmp_less(value, std::int64_t{1} << bits));
    if (!fits) refuse(fmt::format("{}, which is out of its range", value));
    return low_bytes(value, parameter.size);
  }

  Bytes operator()(const std::shared_ptr<const Memory>& memory) const {
    const std::string buffer = fmt::format("the buffer `{}`", memory->name);
    if (memory->device.get() != &device) refuse(buffer + ", which belongs to another GPU");
    if (parameter.size != sizeof(sim::Address) || is_real()) refuse(buffer);
    return low_bytes(memory->address);
  }

  Bytes operator()(const Bytes& bytes) const {
    if (bytes.size() != parameter.size) refuse("a value of " + support::counted(bytes.size(), "byte"));
    return bytes;
  }

  bool is_real() const {
    return !parameter.is_struct && (parameter.type == isa::Type::f32 || parameter.type == isa::Type::f64);
  }

  /// Plain bits, of which neither the kernel's name nor its code tells more.
  bool may_be_real() const {
    return !parameter.is_struct && parameter.source_type.empty() &&
           (parameter.type == isa::Type::b32 || parameter.type == isa::Type::b64);
  }

  [[noreturn]] void refuse(const std::string& what) const {
    throw isa::InputError(fmt::format("parameter {} of `{}` cannot take {}", number,
                                      isa::function_name(module.functions[kernel].name), what),
                          "the kernel is " + report::signature_of(module, kernel));
  }
};

}  // namespace

std::vector<Bytes> bind_parameters(const sim::Device& device, const isa::Module& module, std::uint32_t kernel,
                                   std::span<const Argument> arguments) {
  const std::vector<report::Parameter> parameters = report::parameters_of(module, kernel);
  if (arguments.size() != parameters.size()) {
    throw isa::InputError(fmt::format("`{}` takes {}, not {}", isa::function_name(module.functions[kernel].name),
                                      support::counted(parameters.size(), "argument"), arguments.size()),
                          "the kernel is " + report::signature_of(module, kernel));
  }
  std::vector<Bytes> bound(parameters.size());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    bound[index] = std::visit(Binder{device, module, kernel, parameters[index], index + 1}, arguments[index].value());
  }
  return bound;
}

}  // namespace warpsim::detail
