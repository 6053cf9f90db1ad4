#include "frontend/host/last_checks.h"

#include "frontend/host/connection/connection.h"
#include "frontend/host/process.h"

namespace warpsim::host {

bool RefusedLaunches::Refusal::is_unread() const { return thread->errors_read == errors_read; }

void RefusedLaunches::add(const HostThread& thread, const CallStack& stack, std::string kernel, std::string cause,
                          bool is_returned) {
  if (const auto known = refusals_.find(stack); known != refusals_.end() && known->second.is_unread())
    return void(++known->second.count);
  refusals_.insert_or_assign(stack,
                             Refusal{&thread, thread.errors_read, std::move(kernel), std::move(cause), is_returned});
}

void RefusedLaunches::note_success() {
  std::erase_if(refusals_, [](const auto& entry) { return entry.second.is_returned; });
}

void RefusedLaunches::report(Process& process) {
  for (const auto& [stack, refusal] : std::exchange(refusals_, {})) {
    if (!refusal.is_unread()) continue;
    report::Diagnostic finding = process.findings.describe_failed_launch(refusal.kernel, stack, refusal.cause);
    finding.count = refusal.count;
    process.connection().tell(std::move(finding));
  }
}

void report_leaks(Context& context, bool at_reset) {
  // After a fault nothing can be freed.
  if (!context.process.settings().machine.checks.leak || context.sticky_error != Error::none) return;
  std::vector<const Block*> blocks;
  for (const auto& [start, block] : context.memory().blocks()) {
    if (block.owner == &context && !block.is_dormant &&
        (block.kind == MemoryKind::device || block.kind == MemoryKind::managed))
      blocks.push_back(&block);
  }
  for (report::Diagnostic& finding : context.process.findings.describe_leaks(blocks, at_reset))
    context.process.connection().tell(std::move(finding));
}

void end_process(Process& process) {
  if (!process.is_original()) return process.show_output();
  process.backlog.finish();
  process.show_output();
  process.order.report_repeats();
  process.refused_launches.report(process);
  for (Context& context : process.contexts()) report_leaks(context, /*at_reset=*/false);
}

}  // namespace warpsim::host
