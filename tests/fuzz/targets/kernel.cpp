// Runs the last kernel of a PTX file under both models with the checkers on, words its findings, and at times
// records it and reads the trace back. A first line such as `// launch 2 40 5 0` chooses the launch.

#include <cstdio>
#include <cstring>

#include "frontend/report/formats/json.h"
#include "frontend/report/render.h"
#include "frontend/report/statistics.h"
#include "frontend/trace/recorder.h"
#include "frontend/trace/selection.h"
#include "fuzz/mutate_ptx.h"
#include "isa/ptx/parser.h"

namespace warpsim::fuzz {
namespace {

constexpr std::uint64_t most_steps = 1500, most_variable_bytes = 1 << 16, buffer_words = 2048;

struct Choices {
  explicit Choices(const std::string& text) {
    std::sscanf(text.c_str(), "// launch %4u %4u %4u %4u", &blocks, &threads, &warp_size_exponent, &variant);
  }

  unsigned blocks = 2, threads = 64, warp_size_exponent = 5;
  unsigned variant = 0;  ///< 1: a seed; 2: the profile; 3: a trace; 4: no checks; 5: one resident block.
};

/// A pointer leads to small numbers, of which the last are uninitialised. Anything else is small too.
std::vector<std::byte> argument_for(const isa::Variable& parameter, sim::Device& device) {
  std::uint64_t value = 37;
  if (parameter.size == sizeof(sim::Address)) {
    value = device.allocate(4 * buffer_words, parameter.name, 4);
    std::vector<std::uint32_t> words(buffer_words - 64);
    for (std::size_t index = 0; index < words.size(); ++index) words[index] = index % 7;
    device.write(value, std::as_bytes(std::span(words)));
  }
  std::vector<std::byte> bytes(parameter.size);
  std::ranges::copy_n(std::as_bytes(std::span(&value, 1)).begin(), std::min(bytes.size(), sizeof value), bytes.begin());
  return bytes;
}

sim::Options options_for(const Choices& choices, sim::Model model) {
  sim::Options options{.model = model, .warp_size = 1U << choices.warp_size_exponent % 7, .threads = 1};
  options.max_steps = most_steps;
  options.print = [](std::string_view) {};
  if (choices.variant == 1) options.seed = choices.threads;
  options.profile = choices.variant == 2;
  if (choices.variant == 4) options.checks = {false, false, false};
  if (choices.variant == 5) options.resident_blocks = 1;
  return options;
}

void word(const sim::LaunchResult& result, const sim::Launch& launch, const sim::Options& options,
          const report::LaunchContext& context) {
  for (const sim::Finding& finding : result.findings) {
    const report::Diagnostic diagnostic = report::describe(finding, context);
    report::render(diagnostic, true);
    report::to_json(diagnostic);
  }
  if (options.profile) report::render_lines(result.stats, options.warp_size, launch.kernel, context);
}

void run(const std::shared_ptr<const isa::Module>& module, std::uint32_t kernel, sim::Model model) {
  const Choices choices(module->text);
  sim::Device device;
  sim::Launch launch{
      &device.load(module), kernel, {(choices.blocks - 1) % 4 + 1}, {(choices.threads - 1) % 130 + 1}, 1024};
  for (const isa::Operand& parameter : module->functions[kernel].parameters) {
    launch.arguments.push_back(argument_for(module->variables[parameter.index], device));
  }
  report::SourceFiles sources(*module);
  // A mutated `.file` must not lead to a real one.
  for (const std::string& file : module->files) sources.add(file, module->text);
  const report::LaunchContext context{*module, sources, model};

  sim::Options options = options_for(choices, model);
  std::string recorded;
  trace::Recorder recorder([&](std::string_view bytes) { recorded += bytes; }, trace::Compression::none);
  if (choices.variant == 3) options.observers = {&recorder.begin_launch(launch, options, context)};
  const sim::LaunchResult result = device.launch(launch, options);
  word(result, launch, options, context);
  if (options.observers.empty()) return;

  recorder.end_launch(result);
  const MemoryFile file(recorded);
  try {
    require(!trace::for_each_event({file.path()}, [](const auto&, const auto&) {}), "a recorded trace is whole");
  } catch (const isa::InputError& error) {
    require(false, std::string("a recorded trace can be read, but ") + error.what());
  }
}

void run_last_kernel(std::string text) {
  const auto module = std::make_shared<const isa::Module>(isa::parse_ptx(std::move(text), "input.ptx"));
  std::uint64_t bytes = 0;
  for (const isa::Variable& variable : module->variables) bytes += variable.size + variable.alignment;
  if (bytes > most_variable_bytes) return;
  for (auto kernel = static_cast<std::uint32_t>(module->functions.size()); kernel-- > 0;) {
    if (!module->functions[kernel].is_kernel) continue;
    for (const sim::Model model : {sim::Model::stack, sim::Model::independent}) run(module, kernel, model);
    return;
  }
}

}  // namespace
}  // namespace warpsim::fuzz

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::accepts([&] { fuzz::run_last_kernel(std::string(fuzz::text_of(data, size))); });
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  fuzz::Random random(seed);
  const auto mutate = [&](std::string text) {
    if (!random.one_in(8)) return fuzz::mutate_ptx(std::move(text), random);
    if (text.starts_with("// launch")) text.erase(0, text.find('\n') + 1);
    std::string line = "// launch";
    for (const std::size_t count : {4, 130, 7, 6}) line += ' ' + std::to_string(random.below(count));
    return line + '\n' + text;
  };
  const auto parses = [](const std::string& text) {
    return fuzz::accepts([&] { isa::parse_ptx(text, "mutant.ptx"); });
  };
  return fuzz::mutate_until(data, size, capacity, mutate, parses);
}
