#include <unistd.h>

#include "frontend/cli/commands.h"
#include "frontend/cli/options.h"
#include "frontend/report/statistics.h"
#include "frontend/session/outputs/paths.h"
#include "frontend/support/files.h"
#include "frontend/support/numbers.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"
#include "frontend/support/text.h"
#include "frontend/trace/counts.h"
#include "frontend/trace/diff.h"
#include "frontend/trace/listing.h"
#include "frontend/trace/perfetto.h"
#include "frontend/trace/touches.h"
#include "frontend/viewer/page.h"

namespace warpsim::cli {
namespace {

constexpr const char* view_usage = R"(Usage: warpsim view TRACE [options]

Shows, filters or converts a trace that `--trace` recorded: by default one row per instruction, with its lanes drawn.
)";

constexpr const char* view_examples = R"(Examples:
  warpsim view run.jsonl --block 0 --warp 1 --lines 10-20
  warpsim view run.jsonl --thread 5
  warpsim view run.jsonl --address 'tile[17]'
  warpsim view run.jsonl.zst --html run.html
  warpsim view stack.jsonl --diff independent.jsonl
)";

struct ViewOptions {
  trace::Selection selection;
  trace::ListingOptions listing;
  std::string address, other_trace, html_file, perfetto_file;
  bool stats = false;
};

CommandLine view_options(ViewOptions& options) {
  CommandLine line(view_usage, view_examples);
  line.section("Filters");
  line.option("launch", "LIST", "Only these launches, counted from 0.",
              [&](const std::string& list) { options.selection.launches.add(list); });
  add_filter_options(line, "", [&](const std::string& word) { options.selection.filter.add(word); });
  line.section("The listing");
  line.option("thread", "X[,Y[,Z]]", "Follow one thread, with its values. Its block is 0 unless --block is given.",
              [&](const std::string& index) { options.listing.thread = support::parse_dim3(index, 0); });
  line.flag("values", "Show what each instruction wrote and touched.", options.listing.values);
  line.flag("interleaved", "List in the order of the run, not warp by warp.", options.listing.interleaved);
  line.section("In place of the listing");
  line.option("address", "PLACE", "List who touched NAME, NAME[3], NAME[3:8] or 0xADDRESS.", options.address);
  line.flag("stats", "Print the statistics, counted from the trace.", options.stats);
  line.option("diff", "OTHER", "Name the first value that differs in another trace; exit 1 if one does.",
              options.other_trace);
  line.option("html", "FILE", "Write the one-file HTML view.", options.html_file);
  line.option("perfetto", "FILE", "Write trace JSON for Perfetto.", options.perfetto_file);
  return line;
}

bool print_stats(const trace::Selection& selection) {
  sim::Stats stats;
  unsigned warp_size = 32;
  const bool truncated = trace::for_each_event(selection, [&](const trace::Event& event, const trace::Reader& reader) {
    trace::count_event(event, reader.launch(), stats);
    warp_size = reader.launch().warp_size;
  });
  const std::string totals = report::render_totals(stats, warp_size);
  // Their first line is the wall time, which a trace does not hold.
  support::write_stdout(totals.substr(totals.find('\n') + 1));
  return truncated;
}

/// Each returns whether the trace was cut short.
std::vector<std::function<bool()>> views_of(const ViewOptions& options, bool& differs) {
  std::vector<std::function<bool()>> views;
  const auto add_if = [&](bool wanted, std::function<bool()> view) {
    if (wanted) views.push_back(std::move(view));
  };
  add_if(!options.address.empty(),
         [&] { return trace::write_touches(options.selection, options.address, support::write_stdout); });
  add_if(options.stats, [&] { return print_stats(options.selection); });
  add_if(!options.other_trace.empty(), [&] {
    support::require_regular_file(options.selection.path);
    support::require_regular_file(options.other_trace);
    const trace::Comparison comparison = trace::compare(options.selection, options.other_trace);
    support::write_stdout(comparison.text);
    differs = comparison.differs;
    return comparison.truncated;
  });
  add_if(!options.html_file.empty(), [&] {
    support::require_regular_file(options.selection.path);
    support::OutputFile file(options.html_file);
    const viewer::Page page = viewer::page_of(options.selection);
    file.write(page.html);
    file.commit();
    return page.truncated;
  });
  add_if(!options.perfetto_file.empty(), [&] {
    support::OutputFile file(options.perfetto_file);
    const bool truncated = trace::write_perfetto(options.selection, [&](std::string_view text) { file.write(text); });
    file.commit();
    return truncated;
  });
  const bool has_listing_option = options.listing.thread || options.listing.values || options.listing.interleaved;
  if (has_listing_option && !views.empty()) {
    throw isa::InputError("--thread, --values and --interleaved apply to the listing alone",
                          "narrow the other views with --block, --warp and --lines");
  }
  add_if(views.empty(),
         [&] { return trace::write_listing(options.selection, options.listing, support::write_stdout); });
  return views;
}

}  // namespace

Syntax view_syntax() {
  ViewOptions options;
  return view_options(options).syntax();
}

int view_command(const Words& words) {
  ViewOptions options;
  const std::optional<Operands> operands = view_options(options).parse(words);
  if (!operands) return 0;
  if (operands->files.size() != 1 || !operands->trailing.empty()) {
    throw isa::InputError("`view` takes one trace file", "record one with `warpsim run KERNEL --trace FILE`");
  }
  options.selection.path = operands->files.front();
  session::refuse_clashing_paths({options.selection.path, options.other_trace},
                                 {options.html_file, options.perfetto_file});
  options.listing.colour = support::wants_colour(STDOUT_FILENO);
  if (options.listing.thread && options.selection.filter.blocks.empty()) options.selection.filter.add("block=0");

  bool differs = false, truncated = false;
  const auto views = views_of(options, differs);
  // Each view reads the trace anew.
  if (views.size() > 1) support::require_regular_file(options.selection.path);
  for (const auto& view : views) truncated = view() || truncated;
  if (truncated) support::write_stderr("warning: the trace is truncated; it was read as far as it goes\n");
  return differs ? 1 : 0;
}

}  // namespace warpsim::cli
