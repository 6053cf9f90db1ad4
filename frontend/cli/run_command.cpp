#include "frontend/cli/commands.h"
#include "frontend/cli/config.h"
#include "frontend/cli/options.h"
#include "frontend/session/run.h"

namespace warpsim::cli {
namespace {

constexpr const char* run_usage = R"(Usage: warpsim run FILE [options] [-- ARGUMENTS]

Launches one kernel of a .ptx, .cu, .comp, .glsl, .hlsl, .compute or .spv file, and checks it.
A .cu file with main() is built and run whole, with ARGUMENTS.
If a .cu file shows no finding, try -G too: the optimiser may have removed or merged faulty accesses.
)";

constexpr const char* run_examples = R"(Values:
  1024  -3  0xff  2.5              a scalar, typed by the parameter
  i32:1024  f32:2.5                of a stated type: u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64
  bytes:0a000000                   a struct passed by value
  f32[1024]  f32[32,32]            a buffer, uninitialised
  f32[1024]:zeros                  filled; or :iota, :fill=1.5, :random=SEED
  i32[]:3,1,4                      of these values
  @x.npy  f32@x.csv  u8@x.bin      from a file

Examples:
  warpsim run scale.ptx --block 8 --arg 'data=f32[8]:iota' --arg factor=2.5 --print data
  warpsim run blur.cu --grid 8,8 --block 16,16 --arg in=@in.npy --arg 'out=f32[128,128]' --save out=out.npy
  warpsim run sum.ptx --block 64 --arg 'data=i32[64]:iota' --explore 8 --warp-size 32,64
  warpsim run --config scale.cfg --arg factor=3
  warpsim run main.cu --report report.json -- input.txt

Exit status: 0 if no error was found, 1 if one was, 2 if the command or an input is wrong.
)";

CommandLine run_options(Request& request) {
  CommandLine line(run_usage, run_examples);
  add_config_option(line, request.config_files);
  add_launch_options(line, request.launch);
  add_window_options(line, request.checked_launches);
  add_simulation_options(line, request, /*warp_size_list=*/true);
  add_compiler_options(line, request.compiler);
  line.section("Results");
  add_buffer_options(line, request);
  add_drawing_option(line, request.drawings);
  add_explore_option(line, request.explore);
  add_report_options(line, request.reporting);
  add_recording_options(line, request.recording);
  return line;
}

}  // namespace

Syntax run_syntax() {
  Request request;
  return run_options(request).syntax();
}

int with_run_request(const Words& words, const std::function<int(const Request&)>& body) {
  Request request;
  return run_with_config("run", run_options(request), words, [&](Operands operands) {
    request.launch.files = std::move(operands.files);
    request.program_arguments = std::move(operands.trailing);
    return body(request);
  });
}

Request run_request(const Words& words) {
  std::optional<Request> kept;
  with_run_request(words, [&](const Request& request) {
    kept = request;
    return 0;
  });
  if (!kept) throw isa::InputError("`--help` describes no launch");
  return *kept;
}

int run_command(const Words& words) { return with_run_request(words, session::run); }

}  // namespace warpsim::cli
