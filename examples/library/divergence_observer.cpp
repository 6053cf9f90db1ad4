// An observer that counts how often each branch splits a warp.
#include <warpsim/warpsim.h>

#include <iostream>
#include <map>

struct SplitCounter : warpsim::sim::Observer {
  std::map<unsigned, unsigned> splits;  // By line of PTX.

  void on_instruction(const warpsim::sim::WarpEvent& event) override {
    const bool some_but_not_all = event.executed != 0 && event.executed != event.active;
    if (event.instruction.is("bra") && some_but_not_all) ++splits[event.instruction.line];
  }
};

int main() try {
  SplitCounter counter;
  warpsim::LaunchConfig config{.block = {128}};
  config.options.observers = {&counter};

  warpsim::Gpu gpu;
  const warpsim::Kernel sum = gpu.load_file("sum.ptx").kernel();
  sum.launch(config, gpu.upload("values", std::vector<int>(128, 1)), gpu.allocate<int>("total", 1));

  for (const auto& [line, count] : counter.splits)
    std::cout << "line " << line << " split its warp " << count << " times\n";
} catch (const warpsim::Error& error) {
  std::cerr << warpsim::describe(error);
  return 2;
}
