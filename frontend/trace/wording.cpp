#include "frontend/trace/wording.h"

#include <fmt/core.h>

#include "frontend/support/text.h"

namespace warpsim::trace {

std::string describe_launch(const Launch& launch) {
  return fmt::format("kernel {}: grid {}, block {}, warps of {}, {} model{}", launch.kernel,
                     support::coordinates(launch.grid), support::coordinates(launch.block),
                     support::counted(launch.warp_size, "lane"), word_for(model_names, launch.model),
                     launch.filtered ? ", recorded with a filter" : "");
}

std::string describe_warp(const Launch& launch, std::uint64_t block, std::uint32_t warp) {
  return fmt::format("block {}, warp {}", support::coordinates(launch.grid.coordinates(block)), warp);
}

std::string describe_thread(const Launch& launch, std::uint64_t block, std::uint32_t thread) {
  return fmt::format("block {}, thread {}", support::coordinates(launch.grid.coordinates(block)),
                     support::coordinates(launch.block.coordinates(thread)));
}

std::string describe_line(const Program& program, Pc pc) {
  const std::string& path = program.files[program.code[pc].file].name;
  return fmt::format("{}:{}", support::base_name(path), program.code[pc].line);
}

std::string describe_result(const Result& result, const std::string& value) {
  if (result.is_stored()) return "stores " + value;
  return result.variable.empty() ? fmt::format("{} = {}", result.name, value)
                                 : fmt::format("{} ({}) = {}", result.variable, result.name, value);
}

SourceText::SourceText(const Program& program) : program_(program) {
  // Every file is supplied, so that a trace never makes this machine's files be read.
  for (const SourceFile& file : program.files) files_.add(file.name, file.text.value_or(""));
}

std::string_view SourceText::at(Pc pc) {
  const CodeLine& code = program_.code[pc];
  return support::trim(files_.line(program_.files[code.file].name, code.line).value_or(""));
}

}  // namespace warpsim::trace
