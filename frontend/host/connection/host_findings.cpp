#include "frontend/host/connection/host_findings.h"

#include <fmt/core.h>

#include "frontend/report/frames.h"
#include "frontend/report/report.h"
#include "frontend/support/text.h"
#include "isa/ptx/printer.h"
#include "isa/symbols/names.h"

namespace warpsim::host {
namespace {

constexpr const char* line_tables_note =
    "to see the host's lines here, build with `nvcc -g`, or run the build under `warpsim exec`";

std::string_view participle_of(const Deed& deed) {
  if (deed.kind != Deed::Kind::access) return deed.kind == Deed::Kind::allocation ? "allocated" : "freed";
  if (deed.site && deed.site->action == sim::Action::updates_atomically) return "updated atomically";
  return deed.use.writes ? "written" : "read";
}

/// "kernel `scale`"
std::string name_of(const Item& item) {
  if (item.module) return fmt::format("kernel `{}`", isa::shortened(isa::function_name(item.name)));
  if (item.kind == Item::Kind::device) return item.name;
  return item.kind == Item::Kind::host ? "the host" : "a host function";
}

std::string doer_of(const Item& item) {
  if (!item.stream) return name_of(item);
  return fmt::format("{}{} on {}", name_of(item), item.graph_launch != 0 ? " in a graph" : "", item.stream->text);
}

bool are_of_one_graph(const Item& first, const Item& second) {
  return first.graph_launch != 0 && first.graph_launch == second.graph_launch;
}

std::string_view parties_of(const Item& first, const Item& second) {
  if (!second.stream) return "by a stream and by the host, which has not waited for it";
  return are_of_one_graph(first, second) ? "by two nodes of a graph with no path between them"
                                         : "by two streams with no order between them";
}

}  // namespace

std::string HostFindings::where(const CallStack& stack) {
  const std::optional<CallSite> site = sites_.locate(stack);
  return site ? ' ' + site->phrase() : "";
}

std::optional<report::Label> HostFindings::label_at(const CallSite& site, std::string text) {
  if (site.line == 0) return std::nullopt;
  const isa::SourceLine source{site.file, site.line};
  const std::string quoted(sources_.line(site.file, site.line).value_or(""));
  return report::Label{{.source = source, .frames = {{"", source}}}, std::move(text), quoted, "", {quoted}};
}

// The site is the host's line, and the kernel's own lines are its inner frames.
void HostFindings::add_side(report::Diagnostic& diagnostic, const Deed& deed) {
  const Item& item = *deed.item;
  const std::string text = fmt::format("{} by {}", participle_of(deed), doer_of(item));
  std::optional<report::Label> label = label_at(sites_.locate(item.stack).value_or(CallSite()), text);
  if (!label) diagnostic.notes.push_back(fmt::format("it is {}{}", text, where(item.stack)));
  if (deed.site) {
    const sim::Site& site = *deed.site;
    report::Label inner{site, text, std::string(sources_.line(site.source.file, site.source.line).value_or("")),
                        isa::print_instruction(*item.module, site.code)};
    report::word_frames(inner, sources_);
    if (label) {
      inner.site.source = label->site.source;
      inner.site.frames.push_back(label->site.frames.front());
      inner.frame_texts.push_back(inner.source_text = label->source_text);
    }
    label = std::move(inner);
    if (diagnostic.kernel.empty()) diagnostic.kernel = isa::function_name(item.name);
  }
  if (!label) return;
  if (!deed.site) label->site.action = deed.use.writes ? sim::Action::writes : sim::Action::reads;
  diagnostic.labels.push_back(std::move(*label));
}

std::string HostFindings::element_of(const StreamRace& race, report::Diagnostic& diagnostic) {
  const Provenance provenance = memory_.provenance_of(memory_.label_at(race.allocation));
  diagnostic.memory = provenance.name;
  if (!provenance.sites.empty())
    diagnostic.notes.push_back(
        fmt::format("`{}` was allocated at {}", provenance.name, provenance.sites.front().text()));
  const unsigned bytes =
      provenance.element_bytes.value_or(std::max(race.first->element_bytes, race.second->element_bytes));
  if (bytes == 0) return fmt::format("byte {} of `{}`", race.offset, provenance.name);
  return fmt::format("`{}`", report::element_name({.name = provenance.name,
                                                   .offset = static_cast<std::int64_t>(race.offset),
                                                   .size = race.offset + bytes + 1,
                                                   .element_bytes = bytes}));
}

std::string HostFindings::advice_on(const Item& first, const Item& second) {
  const std::string earlier = name_of(first) + where(first.stack);
  if (!second.stream) {
    return fmt::format(
        "first wait for {}: with `cudaStreamSynchronize` on {}, or for an event that is recorded after it", earlier,
        first.stream->text);
  }
  if (are_of_one_graph(first, second))
    return fmt::format("add an edge between {} and {}{}; in a capture, an event gives one", earlier, name_of(second),
                       where(second.stack));
  return fmt::format("call `cudaEventRecord` on {} after {}, and then `cudaStreamWaitEvent` on {} before {}{}",
                     first.stream->text, earlier, second.stream->text, name_of(second), where(second.stack));
}

report::Diagnostic HostFindings::describe(const StreamRace& race) {
  const Item &first = *race.first->item, &second = *race.second->item;
  report::Diagnostic diagnostic{.kind = std::string(report::stream_race_kind), .help = advice_on(first, second)};
  add_side(diagnostic, *race.first);
  add_side(diagnostic, *race.second);
  const bool lacks_lines = !diagnostic.notes.empty();
  const std::string_view before = participle_of(*race.first), after = participle_of(*race.second);
  diagnostic.headline = fmt::format("{} is {} {}", element_of(race, diagnostic),
                                    before == after ? std::string(before) : fmt::format("{} and {}", before, after),
                                    parties_of(first, second));
  for (const StreamName* stream : {first.stream.get(), second.stream == first.stream ? nullptr : second.stream.get()}) {
    if (const std::string place = stream != nullptr && stream->creation ? where(*stream->creation) : ""; !place.empty())
      diagnostic.notes.push_back(fmt::format("{} was created{}", stream->text, place));
  }
  if (first.kind == Item::Kind::device && first.name == "cudaMemcpy")
    diagnostic.notes.emplace_back(
        "from pageable or device memory, `cudaMemcpy` may return before its target is written");
  if (lacks_lines) diagnostic.notes.emplace_back(line_tables_note);
  return diagnostic;
}

report::Diagnostic HostFindings::describe_failed_launch(const std::string& kernel, const CallStack& stack,
                                                        const std::string& cause) {
  report::Diagnostic diagnostic{
      .kind = std::string(report::failed_launch_kind),
      .kernel = kernel,
      .headline = fmt::format("a launch{} was refused, and the program never asked",
                              kernel.empty() ? "" : fmt::format(" of `{}`", isa::shortened(kernel))),
      .notes = {cause},
      .help = "mend the launch, and check `cudaGetLastError()` after each one"};
  if (const auto label = label_at(sites_.locate(stack).value_or(CallSite()), "this kernel never ran")) {
    diagnostic.labels.push_back(*label);
  } else {
    diagnostic.notes.insert(diagnostic.notes.end(), {"the launch is" + where(stack), line_tables_note});
  }
  return diagnostic;
}

std::vector<report::Diagnostic> HostFindings::describe_leaks(const std::vector<const Block*>& blocks, bool at_reset) {
  struct Leak {
    CallSite site;
    std::string name;
    std::uint64_t count = 0, bytes = 0;
  };
  std::map<std::string, Leak> by_line;
  for (const Block* block : blocks) {
    const std::string label = memory_.label_at(block->start);
    const CallSite site = sites_.locate(memory_.stack_of(label)).value_or(CallSite());
    Leak& leak = by_line.try_emplace(site.phrase(), Leak{site}).first->second;
    if (leak.count++ == 0) leak.name = memory_.provenance_of(label).name;
    leak.bytes += block->bytes;
  }
  std::vector<report::Diagnostic> diagnostics;
  for (const auto& [place, leak] : by_line) {
    const std::string what =
        leak.count == 1 ? fmt::format("`{}` is", leak.name) : support::counted(leak.count, "allocation") + " are";
    report::Diagnostic& diagnostic = diagnostics.emplace_back(report::Diagnostic{
        .kind = std::string(report::leak_kind),
        .count = leak.count,
        .headline = fmt::format("{} never freed: {}", what, support::counted(leak.bytes, "byte")),
        .notes = {at_reset ? "the memory was still allocated when its device was reset or its context destroyed"
                           : "the memory was still allocated when the program ended"},
        .help = "free each allocation of this line once it is no longer needed",
        .memory = leak.name});
    if (const auto label = label_at(leak.site, "allocated here")) {
      diagnostic.labels.push_back(*label);
    } else {
      if (!leak.site.function.empty()) diagnostic.headline += ", allocated " + place;
      diagnostic.notes.emplace_back(line_tables_note);
    }
  }
  return diagnostics;
}

}  // namespace warpsim::host
