// Gives a trace to every view of `warpsim view`.

#include "frontend/trace/counts.h"
#include "frontend/trace/diff.h"
#include "frontend/trace/listing.h"
#include "frontend/trace/perfetto.h"
#include "frontend/trace/touches.h"
#include "frontend/viewer/page.h"
#include "fuzz/mutate.h"

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::MemoryFile file(fuzz::text_of(data, size));
  const trace::Selection all{file.path()};
  sim::Stats stats;
  std::string place = "0x100";
  const auto count = [&](const trace::Event& event, const trace::Reader& reader) {
    trace::count_event(event, reader.launch(), stats);
    if (!event.accesses.empty()) place = event.accesses.front().name + "[0:4]";
  };
  if (!fuzz::accepts([&] { trace::for_each_event(all, count); })) return 0;

  const trace::Sink discard = [](std::string_view) {};
  trace::Selection some = all;
  some.filter.add(size % 2 == 0 ? "warp=0" : "lines=1-20");
  fuzz::accepts([&] { trace::write_listing(all, {.values = true, .interleaved = size % 2 == 0}, discard); });
  fuzz::accepts([&] { trace::write_listing(some, {.thread = sim::Dim3{1, 0, 0}, .colour = true}, discard); });
  fuzz::accepts([&] { trace::write_touches(all, place, discard); });
  fuzz::accepts([&] { trace::write_perfetto(all, discard); });
  fuzz::accepts([&] { viewer::page_of(size % 3 == 0 ? some : all); });

  // The other trace is this one without its middle line.
  std::string other(fuzz::text_of(data, size));
  const std::size_t start = other.rfind('\n', size / 2) + 1;
  const fuzz::MemoryFile other_file(other.erase(start, other.find('\n', start) - start));
  fuzz::accepts([&] { trace::compare(all, other_file.path()); });
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  fuzz::Random random(seed);
  if (random.one_in(5)) return LLVMFuzzerMutate(data, size, capacity);
  return fuzz::mutate_until(data, size, capacity,
                            [&](std::string text) { return fuzz::mutate_text(std::move(text), random); });
}
