#include "frontend/session/core/registers.h"

#include <fmt/core.h>
#include <charconv>
#include <fstream>

#include "frontend/support/process.h"
#include "frontend/support/streams.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"
#include "sim/bits.h"

namespace warpsim::session {

unsigned count_registers(const RegisterQuestion& question) {
  if (!support::find_on_path("ptxas")) return 0;
  const support::TemporaryFolder folder;
  const std::string file = folder.path() / "kernel.ptx";
  // ptxas takes only ASCII, even in the names of source files.
  std::string ptx = question.ptx;
  std::ranges::replace_if(
      ptx, [](unsigned char byte) { return byte > 127; }, '_');
  std::ofstream(file) << ptx;
  support::Command command{
      "ptxas", "-v", "-arch=" + question.architecture, "--entry=" + question.kernel, file, "-o", file + ".cubin"};
  if (question.most_registers != 0) command.push_back(fmt::format("-maxrregcount={}", question.most_registers));
  const support::Finished finished = support::run_to_end(command);
  const std::string& output = finished.output;
  constexpr std::string_view lead = ": Used ";
  const std::size_t at = output.find(lead);
  if (finished.status != 0 || at == std::string::npos) {
    support::write_stderr(fmt::format("warpsim: the registers of `{}` are not checked, since ptxas says: {}\n",
                                      isa::function_name(question.kernel),
                                      support::terminal_safe(output.substr(0, output.find('\n')))));
    return 0;
  }
  unsigned registers = 0;
  std::from_chars(&output[at + lead.size()], output.data() + output.size(), registers);
  return registers;
}

// Each quarter of a multiprocessor has its own registers, and gives them to warps in steps of eight for each thread.
unsigned threads_that_fit(unsigned registers) {
  constexpr unsigned quarters = 4, registers_of_quarter = 16384, lanes = 32;
  return registers_of_quarter / (sim::round_up(std::max(registers, 1U), 8) * lanes) * quarters * lanes;
}

std::string register_shortage(unsigned registers, std::uint64_t block_threads) {
  return fmt::format("ptxas gives each thread {} registers, so a block can have {} threads, not {}", registers,
                     threads_that_fit(registers), block_threads);
}

}  // namespace warpsim::session
