// All that differs in WebAssembly. A web page has one thread, no virtual memory, no rounding modes and no processes.
// Each part below stands in for the native file that it names.

#include <bit>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>

#include "frontend/cli/commands.h"
#include "frontend/data/picture.h"
#include "frontend/dwarf/dwarf.h"
#include "frontend/lang/language.h"
#include "frontend/session/attended/editor.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/process.h"
#include "sim/base/host_rounding.h"
#include "sim/memory/pages.h"
#include "sim/workers.h"

/// In imports.js. Takes a command as JSON, and gives its status and output as JSON, for the caller to free.
extern "C" char* warpsim_run_tool(const char* command);

namespace warpsim {
namespace {

[[noreturn]] void refuse_in_page(const std::string& what) {
  throw isa::InputError("the playground cannot " + what, "warpsim on Linux can");
}

}  // namespace

// sim/run/workers.cpp and thread_limit.cpp

unsigned sim::most_threads() { return 1; }
unsigned sim::thread_count(unsigned /*threads*/) { return 1; }
void sim::run_workers(unsigned /*count*/, const std::function<void()>& work) { work(); }
void sim::start_workers(unsigned /*threads*/) {}

// sim/memory/pages.cpp

sim::Pages::Pages(std::uint64_t size, Use use) : use_(use) {
  constexpr std::size_t cache_line = 64;
  if (size > std::numeric_limits<std::int32_t>::max()) throw std::bad_alloc();
  std::size_t space = size + cache_line;
  block_ = {std::calloc(space, 1), Release{0}};
  if (!block_) throw std::bad_alloc();
  void* start = block_.get();
  bytes_ = static_cast<std::byte*>(std::align(cache_line, size, start, space));
}

void sim::Pages::clear(std::size_t size) {
  static_cast<void>(use_);  // No page can be given back here, so sparse memory is written too.
  std::memset(bytes_, 0, size);
}

void sim::Pages::Release::operator()(void* block) const { std::free(block); }
void sim::PageWarming::add(std::byte* /*bytes*/, std::size_t /*size*/) {}
void sim::PageWarming::share() {}

// The processor's rounding modes. A long double has 113 bits here, so it holds the product of two doubles exactly.

namespace sim::host::software {
namespace {

using Quad = long double;

int compare(Quad a, Quad b) { return static_cast<int>(a > b) - static_cast<int>(a < b); }

/// The sign of what `a + b` rounds off, by Knuth's TwoSum.
template <class T>
int sum_error(T a, T b) {
  const T sum = a + b, part_of_b = sum - a, error = (a - (sum - part_of_b)) + (b - part_of_b);
  return static_cast<int>(error > 0) - static_cast<int>(error < 0);
}

/// `a + b`, with its last bit set if it is inexact. Narrowing that rounds as narrowing the exact sum would.
template <class Bits, class T>
T sum_rounded_to_odd(T a, T b) {
  const T sum = a + b;
  const int error = sum_error(a, b);
  if (error == 0 || std::bit_cast<Bits>(sum) % 2 != 0) return sum;
  return std::nextafter(sum, static_cast<T>(error) * std::numeric_limits<T>::infinity());
}

template <class T>
T step_in_direction(T nearest, int error) {
  const bool goes_up = direction == FE_UPWARD || (direction == FE_TOWARDZERO && std::signbit(nearest));
  constexpr T infinity = std::numeric_limits<T>::infinity();
  return error == (goes_up ? 1 : -1) ? std::nextafter(nearest, goes_up ? infinity : -infinity) : nearest;
}

}  // namespace

int direction = FE_TONEAREST;

int fma_error(double nearest, double a, double b, double c) {
  const Quad product = Quad{a} * b, sum = product + c;
  return sum != nearest ? compare(sum, nearest) : sum_error(product, Quad{c});
}

int quotient_error(double nearest, double a, double b) { return compare(a, Quad{nearest} * b) * compare(b, 0); }
int root_error(double nearest, double a) { return compare(a, Quad{nearest} * nearest); }
int conversion_error(double nearest, long double a) { return compare(a, nearest); }

float directed(float nearest, int error) { return step_in_direction(nearest, error); }
double directed(double nearest, int error) { return step_in_direction(nearest, error); }

double whole(double a) {
  if (direction == FE_TOWARDZERO) return std::trunc(a);
  if (direction == FE_DOWNWARD) return std::floor(a);
  return direction == FE_UPWARD ? std::ceil(a) : std::nearbyint(a);
}

// These take the place of the C library's, whose fma loses the sign of a product that underflows.
double exact_fma(double a, double b, double c) __asm__("fma");
float exact_fmaf(float a, float b, float c) __asm__("fmaf");

double exact_fma(double a, double b, double c) {
  return static_cast<double>(sum_rounded_to_odd<__uint128_t>(Quad{a} * b, Quad{c}));
}

float exact_fmaf(float a, float b, float c) {
  return static_cast<float>(sum_rounded_to_odd<std::uint64_t>(double{a} * b, double{c}));
}

}  // namespace sim::host::software

// frontend/support/process.cpp. The page knows what glslang has said of each shader that comes with it.

int support::checked(int result, std::string_view action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + std::string(action));
  return result;
}

std::optional<std::filesystem::path> support::find_on_path(std::string_view name) {
  if (name == "ptxas") return std::nullopt;  // Registers are then not counted, as where CUDA is not installed.
  return name;
}

support::Finished support::run_to_end(const Command& command, const Environment& /*environment*/) {
  const std::unique_ptr<char, void (*)(void*)> text(warpsim_run_tool(nlohmann::json(command).dump().c_str()),
                                                    std::free);
  const nlohmann::json finished = nlohmann::json::parse(text.get());
  if (finished.is_null()) refuse_in_page("compile a shader that did not come with it");
  return {finished["status"], finished["output"]};
}

// frontend/lang/cuda_language.cpp. The CUDA files that come with the page are there as PTX.

const lang::Language& lang::cuda_language() {
  static const struct : Language {
    bool reads(const std::string& file) const override { return support::is_cuda_source(file); }
    Code compile(const LaunchRequest& /*request*/, const CompilerOptions& /*options*/) const override {
      refuse_in_page("compile CUDA source, but it runs the PTX of `nvcc -ptx -lineinfo`");
    }
  } language{};
  return language;
}

// frontend/cli/commands.cpp. The reader of config files asks it for each command's options.

std::span<const cli::Command> cli::commands() {
  static constexpr Command run{.name = "run", .syntax = run_syntax};
  return {&run, 1};
}

// frontend/data/picture.cpp

data::Picture data::read_png(const std::string& /*path*/) { refuse_in_page("read a PNG file"); }
std::string data::encode_png(const Picture& /*picture*/) { refuse_in_page("write a PNG file"); }

// frontend/dwarf. Without it, a finding in code built with -G names bytes and not the members of a struct.

isa::debug::Info dwarf::read_or_warn(const isa::Module& /*module*/) { return {}; }

// frontend/debugger. `run` has no option that asks for it.

struct debugger::Workspace {};

debugger::Debugger::Debugger(const Settings& /*settings*/) { refuse_in_page("debug"); }
debugger::Debugger::~Debugger() = default;
sim::LaunchResult debugger::Debugger::debug(const Target& /*target*/) { refuse_in_page("debug"); }
bool debugger::Debugger::script_failed() const { return false; }
std::optional<debugger::EditorLink> session::connect_to_editor(const std::string& /*address*/) { return std::nullopt; }

}  // namespace warpsim
