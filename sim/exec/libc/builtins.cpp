#include "sim/exec/libc/builtins.h"

#include "sim/block/block.h"
#include "sim/exec/libc/call.h"
#include "sim/exec/libc/device_runtime.h"
#include "sim/exec/libc/math_library.h"
#include "sim/exec/libc/printf.h"
#include "sim/exec/libc/source_checks.h"

namespace warpsim::sim {
namespace {

std::uint64_t print(const BuiltinCall& call) {
  if (call.argument(0) == 0) return -1;
  const Printed printed =
      format_printf(ThreadReader(call.step, call.block, call.thread), call.argument(0), call.argument(1));
  report_format(printed, call.step, call.block, call.thread);
  LaunchContext& context = call.block.context;
  if (context.options.print && !context.is_trial) {
    const std::scoped_lock lock(context.print_mutex);
    context.options.print(printed.text);
  }
  return printed.arguments;
}

std::uint64_t fail_assertion(const BuiltinCall& call) {
  Finding failure = call.finding(FindingKind::trap, Cause::failed_assert);
  failure.text = call.text(0);
  call.block.stop(std::move(failure));
}

Finding bad_index(const BuiltinCall& call) {
  Finding finding = call.finding(FindingKind::out_of_bounds, Cause::array_index);
  finding.place = {
      .name = call.text(0), .offset = static_cast<std::int64_t>(call.argument(1)), .size = call.argument(2)};
  return finding;
}

std::uint64_t fail_index(const BuiltinCall& call) { call.block.stop(bad_index(call)); }

std::uint64_t forgive_index(const BuiltinCall& call) {
  call.warn(Cause::array_index, [&] { return bad_index(call); });
  return 0;
}

std::uint64_t warn_of_stray_shuffle(const BuiltinCall& call) {
  call.warn(Cause::shuffle_range, [&] { return call.finding(FindingKind::undefined, Cause::shuffle_range); });
  return 0;
}

std::uint64_t allocate(const BuiltinCall& call) {
  GlobalMemory& memory = call.block.context.memory;
  const Address base = memory.heap_allocate(call.argument(0));
  if (base != 0) call.block.memory.note_use(*memory.find(base));
  return base;
}

// Otherwise it is kept until the launch ends: another block may be in the middle of a faulty access, and a journal
// reads what it has seen written.
void release_if_private(Block& block, Allocation& freed) {
  if (!block.memory.is_only_user(freed) || block.journals != 0) return;
  block.notify(&Monitor::on_release, freed);
  freed.release();
}

std::uint64_t release(const BuiltinCall& call) {
  if (call.argument(0) == 0) return 0;
  if (GlobalMemory& memory = call.block.context.memory; memory.heap_free(call.argument(0))) {
    release_if_private(call.block, *memory.find(call.argument(0)));
    return 0;
  }
  Finding failure = call.finding(FindingKind::out_of_bounds, Cause::invalid_free);
  failure.number = call.argument(0);
  call.block.stop(std::move(failure));
}

void call_math(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  const std::string& name = block.program.module->functions[step.instruction->operands[1].index].name;
  const std::optional<MathFunction> function = find_math_function(name);
  if (!function) return;
  threads.for_each([&](unsigned thread) {
    std::array<std::uint64_t, 4> arguments{};
    for (unsigned index = 0; index < step.sources.size(); ++index) arguments[index] = block.source(step, index, thread);
    block.set_result(step, 0, thread, function->call(arguments));
  });
  if (block.watch_steps)
    block.notify(&Monitor::on_math_call, step, threads, std::span<const isa::Type>(function->types));
}

}  // namespace

std::optional<Builtin> find_builtin(std::string_view name) {
  if (name == "vprintf") return Builtin{in_each_thread<print>, 2};
  if (name == "__assertfail") return Builtin{in_each_thread<fail_assertion>, 5};
  if (name == "__warpsim_bad_index") return Builtin{in_each_thread<fail_index>, 3};
  if (name == "__warpsim_forgiven_index") return Builtin{in_each_thread<forgive_index>, 3};
  if (name == "__warpsim_stray_shuffle") return Builtin{in_each_thread<warn_of_stray_shuffle>, 0};
  if (name == "malloc") return Builtin{in_each_thread<allocate>, 1};
  if (name == "free") return Builtin{in_each_thread<release>, 1};
  if (const auto function = find_math_function(name))
    return Builtin{call_math, function->argument_count, Step::Kind::compute};
  if (const auto handler = find_source_check_handler(name)) return handler;
  return find_device_runtime_function(name);
}

}  // namespace warpsim::sim
