// Usage: PROGRAM SIZE SECONDS. Repeats one workload's scalar loop for SECONDS, at least once. Writes NAME.bin (inputs)
// and want-NAME.bin (results) in the current folder, and prints the launch and the best time as JSON.
#include "launch.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "cpu_time.h"

namespace bench {
namespace {

struct Buffer {
  std::string name;
  Use use;
  std::vector<char> bytes;
  std::vector<char> initial;
};

struct State {
  std::deque<Buffer> buffers;
  std::string args;
  Extent grid;
  Extent block;
  double work = 0;
  std::uint64_t random = 1;
  int passes = 0;
  double budget = 0;
  double deadline = 0;
  double started = 0;
  double best = std::numeric_limits<double>::infinity();
} state;

void add_arg(const std::string& name, const std::string& text) {
  state.args += (state.args.empty() ? "\"" : ", \"") + name + "=" + text + "\"";
}

void save(const std::string& path, const std::vector<char>& bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
    std::fprintf(stderr, "cannot write %s\n", path.c_str());
    std::exit(1);
  }
}

}  // namespace

void* add_buffer(const char* name, const char* type, std::size_t count, std::size_t item_bytes, Use use) {
  const std::string contents =
      use == Use::output ? "[" + std::to_string(count) + "]" : "@" + std::string(name) + ".bin";
  add_arg(name, type + contents);
  state.buffers.push_back({name, use, std::vector<char>(count * item_bytes), {}});
  return state.buffers.back().bytes.data();
}

int value(const char* name, int number) {
  add_arg(name, "i32:" + std::to_string(number));
  return number;
}

float value(const char* name, float number) {
  char text[32];
  std::snprintf(text, sizeof text, "f32:%.9g", number);
  add_arg(name, text);
  return number;
}

void shape(Extent grid, Extent block) {
  state.grid = grid;
  state.block = block;
}

void work(double amount) { state.work = amount; }

int random_below(int limit) {
  state.random = state.random * 6364136223846793005U + 1442695040888963407U;
  return static_cast<int>((state.random >> 32) * static_cast<std::uint64_t>(limit) >> 32);
}

bool repeat() {
  const double now = cpu_seconds();
  if (state.passes == 0) {
    state.deadline = now + state.budget;
  } else {
    state.best = std::min(state.best, now - state.started);
    if (now >= state.deadline) return false;
  }
  for (Buffer& buffer : state.buffers) {
    if (buffer.use != Use::update) continue;
    if (state.passes == 0) buffer.initial = buffer.bytes;
    std::copy(buffer.initial.begin(), buffer.initial.end(), buffer.bytes.begin());
  }
  ++state.passes;
  state.started = cpu_seconds();
  return true;
}

}  // namespace bench

int main(int argc, char** argv) {
  using bench::state;
  using bench::Use;
  if (argc != 3) {
    std::fprintf(stderr, "usage: %s SIZE SECONDS\n", argv[0]);
    return 2;
  }
  const int size = std::stoi(argv[1]);
  state.budget = std::stod(argv[2]);
  state.work = size;
  bench::run_workload(size);
  for (const bench::Buffer& buffer : state.buffers) {
    if (buffer.use != Use::output) {
      bench::save(buffer.name + ".bin", buffer.use == Use::update ? buffer.initial : buffer.bytes);
    }
    if (buffer.use != Use::input) bench::save("want-" + buffer.name + ".bin", buffer.bytes);
  }
  std::printf(R"({"grid": "%d,%d", "block": "%d,%d", "args": [%s], "work": %.17g, "seconds": %.9f})"
              "\n",
              state.grid.x, state.grid.y, state.block.x, state.block.y, state.args.c_str(), state.work, state.best);
}
