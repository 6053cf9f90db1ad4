#include "frontend/host/connection/program_findings.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frontend/report/elements.h"
#include "frontend/report/kernels.h"
#include "frontend/report/wording.h"

namespace warpsim::host {
namespace {

constexpr std::size_t most_sites_shown = 3;
/// How far an index may lead from a pointer that is still held to blame.
constexpr sim::Address farthest_index = sim::Address{1} << 32;

bool is_pageable(sim::Address address, const Memory& memory) {
  const auto page = static_cast<sim::Address>(getpagesize());
  unsigned char is_resident = 0;
  return !memory.is_reachable(pointer_to(address)) &&
         mincore(pointer_to(address - address % page), 1, &is_resident) == 0;
}

/// The size of what the kernel's parameters that point into an allocation are declared to point to.
std::optional<unsigned> parameter_element(const std::string& label, const sim::Launch& launch,
                                          const isa::Module& module, const Memory& memory) {
  const std::vector<report::Parameter> parameters = report::parameters_of(module, launch.kernel);
  std::optional<unsigned> smallest;
  for_each_pointer(launch, [&](std::size_t index, sim::Address word) {
    const std::string_view type = parameters[index].source_type;
    if (!type.ends_with('*') || memory.label_at(word) != label) return;
    if (const std::optional<unsigned> bytes = report::bytes_of_type(type.substr(0, type.size() - 1)))
      smallest = std::min(smallest.value_or(*bytes), *bytes);
  });
  return smallest;
}

/// An ordinary host buffer may lie so soon after a pinned or managed one that an access to it looks like an overrun.
void blame_host_neighbour(sim::Finding& finding, const sim::Launch& launch, const Memory& memory) {
  if (finding.cause != sim::Cause::outside_allocation || !finding.place) return;
  for_each_pointer(launch, [&](std::size_t, sim::Address word) {
    // A pointer just past the end is still that buffer's own.
    if (!finding.place || word > finding.number || memory.label_at(word) != finding.place->name ||
        !is_pageable(word, memory) || !is_pageable(word - 1, memory)) {
      return;
    }
    finding.cause = sim::Cause::wild_address;
    finding.place.reset();
  });
}

void word_host_pointer(report::Diagnostic& diagnostic, const sim::Finding& finding, const sim::Launch& launch,
                       const Memory& memory) {
  std::optional<std::size_t> argument;
  sim::Address nearest = farthest_index;
  for_each_pointer(launch, [&](std::size_t index, sim::Address word) {
    if (finding.number - word >= nearest || !is_pageable(word, memory)) return;
    nearest = finding.number - word;
    argument = index;
  });
  if (!argument && !is_pageable(finding.number, memory)) return;
  diagnostic.headline =
      fmt::format("the host's memory is {} through a host pointer", report::participle(finding.sites[0].action));
  diagnostic.notes.push_back(
      argument ? fmt::format("argument {} of the launch {} a host pointer, {:#x}", *argument + 1,
                             launch.arguments[*argument].size() == sizeof(sim::Address) ? "is" : "holds",
                             finding.number - nearest)
               : fmt::format("{:#x} is an address of the host's; copying a struct or table to the device does not copy "
                             "what it points to",
                             finding.number));
  diagnostic.help = "pass a pointer from `cudaMalloc` and copy the data there, or allocate it with `cudaMallocManaged`";
}

void word_other_device(report::Diagnostic& diagnostic, const sim::Finding& finding, const Block& block,
                       Memory& memory) {
  diagnostic.headline = fmt::format("`{}` of device {} is {} by a device that has no access to it",
                                    memory.provenance_of(memory.label_at(block.start)).name, block.device,
                                    report::participle(finding.sites[0].action));
  const char* const grant = block.access ? "cuMemSetAccess"
                            : block.pool ? "cudaMemPoolSetAccess"
                                         : "cudaDeviceEnablePeerAccess";
  diagnostic.help = fmt::format("launch on that device, copy the data across, or call `{}` first", grant);
}

/// Python knows an array by the kernel's parameter. Of several views of one allocation, that is the last to start at or
/// before the place.
bool name_after_parameter(sim::MemoryPlace& place, const sim::Launch& launch, const Memory& memory,
                          const KernelNotes& notes) {
  const KernelNotes::Parameter* chosen = nullptr;
  std::int64_t start = 0;
  for_each_pointer(launch, [&](std::size_t index, sim::Address word) {
    const Block* const block = memory.block_at(pointer_to(word));
    if (index >= notes.parameters.size() || notes.parameters[index].name.empty() || block == nullptr ||
        memory.label_at(word) != place.name)
      return;
    const auto offset = static_cast<std::int64_t>(word - block->start);
    if (chosen == nullptr || (start > place.offset ? offset < start : offset > start && offset <= place.offset)) {
      chosen = &notes.parameters[index];
      start = offset;
    }
  });
  if (chosen == nullptr) return false;
  place.name = chosen->name;
  place.offset -= start;
  place.size -= start;
  if (chosen->element_bytes != 0) {
    place.element_bytes = chosen->element_bytes;
    place.element_is_guessed = false;
  }
  return true;
}

std::string allocation_note(const Provenance& provenance) {
  std::string note = fmt::format("`{}` was allocated at {}", provenance.name, provenance.sites[0].text());
  for (std::size_t level = 1; level < std::min(provenance.sites.size(), most_sites_shown); ++level)
    note += ", called from " + provenance.sites[level].text();
  return note;
}

}  // namespace

report::Diagnostic describe_in_program(sim::Finding finding, const sim::Launch& launch,
                                       const report::LaunchContext& context, Memory& memory, const KernelNotes& notes) {
  blame_host_neighbour(finding, launch, memory);
  Provenance provenance = finding.place ? memory.provenance_of(finding.place->name) : Provenance{};
  if (finding.place && name_after_parameter(*finding.place, launch, memory, notes)) {
    provenance.name = finding.place->name;
    provenance.element_bytes.reset();
  }
  if (finding.place && finding.place->space == isa::Space::global && finding.place->element_is_guessed) {
    const std::optional<unsigned> bytes = provenance.element_bytes
                                              ? provenance.element_bytes
                                              : parameter_element(finding.place->name, launch, context.module, memory);
    if (bytes) finding.place->element_bytes = *bytes;
    finding.place->element_is_guessed = !bytes;
  }
  const std::string label = finding.place ? finding.place->name : "";
  if (finding.place && !provenance.sites.empty()) finding.place->name = provenance.name;
  report::LaunchContext naming = context;
  naming.name_place = [&](const sim::MemoryPlace& place) {
    std::optional<std::string> name;
    for_each_pointer(launch, [&](std::size_t index, sim::Address word) {
      const Block* const block = memory.block_at(pointer_to(word));
      if (!name && block != nullptr && block->start == word && memory.label_at(word) == label)
        name = report::name_through_parameter(context.debug_info(), launch.kernel, index, place);
    });
    return name;
  };
  report::Diagnostic diagnostic = report::describe(finding, naming);
  if (finding.cause == sim::Cause::wild_address) {
    if (const Block* const block = memory.block_at(pointer_to(finding.number))) {
      word_other_device(diagnostic, finding, *block, memory);
    } else {
      word_host_pointer(diagnostic, finding, launch, memory);
    }
  }
  if (!provenance.sites.empty()) diagnostic.notes.push_back(allocation_note(provenance));
  if (context.module.files.empty())
    diagnostic.notes.emplace_back(
        "to see source lines here, build with `nvcc -lineinfo -g`, or run the build under `warpsim exec`");
  return diagnostic;
}

}  // namespace warpsim::host
