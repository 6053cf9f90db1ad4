// Usage: PROGRAM FILE.ptx ROUNDS OPTIONS. In each round, launches a kernel on two streams, each with buffers of its
// own, and prints the least CPU time of a launch. OPTIONS are those of options.h.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <map>

#include "cpu_time.h"
#include "options.h"

namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

class Stream {
 public:
  explicit Stream(const Options& options) : options_(options) {
    require(cudaStreamCreate(&stream_));
    for (const auto& [name, text] : options.args) arguments_.push_back(bind(name, text));
  }

  void fill() {
    for (const auto& [name, buffer] : buffers_)
      if (!buffer.initial.empty())
        require(cudaMemcpy(buffer.address, buffer.initial.data(), buffer.bytes, cudaMemcpyHostToDevice));
  }

  void launch(cudaKernel_t kernel) {
    std::vector<void*> pointers(arguments_.size());
    std::ranges::transform(arguments_, pointers.begin(), [](std::uint64_t& argument) { return &argument; });
    const auto [grid, block] = std::pair(options_.grid, options_.block);
    require(cudaLaunchKernel(kernel, dim3(grid[0], grid[1]), dim3(block[0], block[1]), pointers.data(), 0, stream_));
  }

  void save() const {
    for (const auto& [name, path] : options_.saves) {
      const Buffer& buffer = buffers_.at(name);
      std::string bytes(buffer.bytes, '\0');
      require(cudaMemcpy(bytes.data(), buffer.address, bytes.size(), cudaMemcpyDeviceToHost));
      write_file(path, bytes);
    }
  }

 private:
  struct Buffer : Contents {
    void* address = nullptr;
  };

  std::uint64_t bind(const std::string& name, const std::string& text) {
    if (text.starts_with("i32:")) return std::stoi(split(text, ':').second);
    if (text.starts_with("f32:")) return std::bit_cast<std::uint32_t>(std::stof(split(text, ':').second));
    Buffer& buffer = buffers_[name] = {parse_contents(text)};
    require(cudaMalloc(&buffer.address, buffer.bytes));
    return std::bit_cast<std::uint64_t>(buffer.address);
  }

  const Options& options_;
  cudaStream_t stream_ = nullptr;
  std::map<std::string, Buffer> buffers_;
  std::vector<std::uint64_t> arguments_;
};

cudaKernel_t load_kernel(const std::string& path, const std::string& name) {
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  require(cudaLibraryLoadFromFile(&library, path.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  require(cudaLibraryGetKernel(&kernel, library, name.c_str()));
  return kernel;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const int rounds = std::stoi(words.at(1));
  const Options options = parse_options({words.begin() + 2, words.end()});
  cudaKernel_t kernel = load_kernel(words[0], options.kernel);
  std::array streams{Stream(options), Stream(options)};

  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds; ++round) {
    for (Stream& stream : streams) stream.fill();
    const double started = cpu_seconds();
    for (Stream& stream : streams) stream.launch(kernel);
    require(cudaDeviceSynchronize());
    best = std::min(best, (cpu_seconds() - started) / streams.size());
  }
  streams.back().save();
  std::printf("%.9f\n", best);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
