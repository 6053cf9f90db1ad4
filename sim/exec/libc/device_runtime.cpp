#include "sim/exec/libc/device_runtime.h"

#include <algorithm>
#include <array>

#include "sim/exec/libc/call.h"
#include "sim/hardware.h"
#include "sim/parameters.h"

namespace warpsim::sim {
namespace {

constexpr int success = 0, invalid_value = 1, out_of_memory = 2, invalid_configuration = 9, invalid_function = 98;
constexpr Address tail_stream = 3, created_handle = 0x100;

/// Locks the launch's record of the device runtime for one call.
class RuntimeCall : public BuiltinCall {
 public:
  explicit RuntimeCall(const BuiltinCall& call)
      : BuiltinCall(call), runtime(block.context.device_runtime), lock_(runtime.mutex) {}

  /// Keeps an error for cudaGetLastError, and returns it.
  int fail(int error) const {
    if (!block.context.is_trial) runtime.last_errors[{block.index, thread}] = error;
    return error;
  }
  int request(decltype(DeviceRequest::work) work, Address stream = 0) const {
    if (!block.context.is_trial) runtime.requests.push_back({std::move(work), block.index, stream == tail_stream});
    return success;
  }
  /// The launcher frees it when the launch ends.
  Allocation& scratch(std::uint64_t bytes, const char* label) const {
    return block.context.memory.allocate(bytes, label, 0, Allocation::Owner::module);
  }
  Dim3 shape(unsigned position) const {
    const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
    return {low(argument(position)), low(argument(position) >> 32), low(argument(position + 1))};
  }
  /// What is stored where the first argument points.
  void give(std::uint64_t value) const { block.set_result(step, 1, thread, value); }

  DeviceRuntime& runtime;

 private:
  std::scoped_lock<std::mutex> lock_;
};

template <std::uint64_t (*Function)(const RuntimeCall&)>
std::uint64_t locked(const BuiltinCall& call) {
  return Function(RuntimeCall(call));
}

std::uint64_t prepare_launch(const RuntimeCall& call) {
  const isa::Module& module = *call.block.program.module;
  const std::uint64_t kernel = (call.argument(0) - address::first_function) / address::function_spacing;
  if (kernel >= module.functions.size() || !module.functions[kernel].is_kernel) {
    call.fail(invalid_function);
    return 0;
  }
  const Address buffer = call.scratch(lay_out_parameters(module, kernel).bytes, "launch arguments").region.base;
  call.runtime.prepared[buffer] = {.module = call.block.context.launch.module,
                                   .kernel = static_cast<std::uint32_t>(kernel),
                                   .grid = call.shape(1),
                                   .block = call.shape(3),
                                   .dynamic_shared_bytes = static_cast<std::uint32_t>(call.argument(5))};
  return buffer;
}

bool lies_within(Dim3 shape, Dim3 largest) {
  return shape.volume() != 0 && shape.x <= largest.x && shape.y <= largest.y && shape.z <= largest.z;
}

std::uint64_t launch_child(const RuntimeCall& call) {
  const auto prepared = call.runtime.prepared.find(call.argument(0));
  if (prepared == call.runtime.prepared.end()) return call.fail(invalid_value);
  Launch launch = prepared->second;
  if (!lies_within(launch.grid, hardware::largest_grid) || !lies_within(launch.block, hardware::largest_block) ||
      launch.block.volume() > hardware::threads_per_block) {
    return call.fail(invalid_configuration);
  }
  const std::byte* const buffer = call.block.context.memory.find(prepared->first)->region.bytes;
  launch.arguments = lay_out_parameters(launch.module->module(), launch.kernel).split(buffer);
  return call.request(std::move(launch), call.argument(1));
}

std::uint64_t copy_later(const RuntimeCall& call) {
  return call.request(DeviceRequest::Copy{call.argument(0), call.argument(1), call.argument(2)}, call.argument(4));
}

std::uint64_t fill_later(const RuntimeCall& call) {
  return call.request(DeviceRequest::Fill{call.argument(0), call.argument(1) & 0xff, call.argument(2)},
                      call.argument(3));
}

std::uint64_t set_condition(const RuntimeCall& call) {
  return call.request(DeviceRequest::SetCondition{call.argument(0), static_cast<std::uint32_t>(call.argument(1))});
}

// A block's requests are carried out in the order of its calls, which satisfies all its streams and events.
std::uint64_t create_handle(const RuntimeCall& call) {
  call.give(created_handle);
  return success;
}

std::uint64_t succeed(const BuiltinCall& /*call*/) { return success; }

std::uint64_t allocate_on_heap(const RuntimeCall& call) {
  const Address base = call.block.context.memory.heap_allocate(call.argument(1));
  if (base != 0) call.block.memory.note_use(*call.block.context.memory.find(base));
  call.give(base);
  return base != 0 ? success : call.fail(out_of_memory);
}

std::uint64_t free_on_heap(const RuntimeCall& call) {
  const bool is_valid = call.argument(0) == 0 || call.block.context.memory.heap_free(call.argument(0));
  return is_valid ? success : call.fail(invalid_value);
}

std::uint64_t peek_at_error(const RuntimeCall& call) {
  const auto known = call.runtime.last_errors.find({call.block.index, call.thread});
  return known == call.runtime.last_errors.end() ? success : known->second;
}

std::uint64_t take_error(const RuntimeCall& call) {
  const std::uint64_t error = peek_at_error(call);
  if (!call.block.context.is_trial) call.runtime.last_errors.erase({call.block.index, call.thread});
  return error;
}

struct ErrorWords {
  int error;
  std::string_view name, text;
};

template <std::string_view ErrorWords::*Field>
std::uint64_t word_error(const RuntimeCall& call) {
  constexpr std::array<ErrorWords, 5> known{
      {{success, "cudaSuccess", "no error"},
       {invalid_value, "cudaErrorInvalidValue", "invalid argument"},
       {out_of_memory, "cudaErrorMemoryAllocation", "out of memory"},
       {invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
       {invalid_function, "cudaErrorInvalidDeviceFunction", "invalid device function"}}};
  const auto* const found = std::ranges::find(known, static_cast<int>(call.argument(0)), &ErrorWords::error);
  const std::string text(found == known.end() ? "unrecognized error code" : found->*Field);
  Address& address = call.runtime.texts[text];
  if (address != 0) return address;
  Allocation& stored = call.scratch(text.size() + 1, "error text");
  std::ranges::copy(std::as_bytes(std::span(text)), stored.region.bytes);
  stored.definedness.define_all();
  return address = stored.region.base;
}

template <std::uint64_t (*Function)(const RuntimeCall&)>
Builtin taking(std::size_t words, std::optional<isa::Type> output = {}) {
  return {.handler = in_each_thread<locked<Function>>, .argument_count = words, .output = output};
}

}  // namespace

std::optional<Builtin> find_device_runtime_function(std::string_view name) {
  if (name == "cudaGraphSetConditional") return taking<set_condition>(2);
  constexpr std::string_view prefix = "__cudaCDP2", per_thread_suffix = "_ptsz";
  if (!name.starts_with(prefix)) return std::nullopt;
  name.remove_prefix(prefix.size());
  if (name.ends_with(per_thread_suffix)) name.remove_suffix(per_thread_suffix.size());

  if (name == "GetParameterBufferV2") return taking<prepare_launch>(6);
  if (name == "LaunchDeviceV2") return taking<launch_child>(2);
  if (name == "MemcpyAsync") return taking<copy_later>(5);
  if (name == "MemsetAsync") return taking<fill_later>(4);
  if (name == "StreamCreateWithFlags" || name == "EventCreateWithFlags")
    return taking<create_handle>(2, isa::Type::b64);
  if (name == "StreamDestroy" || name == "EventDestroy") return Builtin{in_each_thread<succeed>, 1};
  if (name == "EventRecord") return Builtin{in_each_thread<succeed>, 2};
  if (name == "EventRecordWithFlags" || name == "StreamWaitEvent") return Builtin{in_each_thread<succeed>, 3};
  if (name == "Malloc") return taking<allocate_on_heap>(2, isa::Type::b64);
  if (name == "Free") return taking<free_on_heap>(1);
  if (name == "PeekAtLastError") return taking<peek_at_error>(0);
  if (name == "GetLastError") return taking<take_error>(0);
  if (name == "GetErrorName") return taking<word_error<&ErrorWords::name>>(1);
  if (name == "GetErrorString") return taking<word_error<&ErrorWords::text>>(1);
  return std::nullopt;
}

}  // namespace warpsim::sim
