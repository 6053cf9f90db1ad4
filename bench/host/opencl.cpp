// Usage: PROGRAM PLATFORM [FILE.cl LAUNCHES OPTIONS]. Launches a kernel on the OpenCL platform whose name contains
// PLATFORM and prints the least CPU time of a launch. OPTIONS are those of options.h.
// With PLATFORM alone, the exit status says whether that platform exists.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "cpu_time.h"
#include "options.h"

namespace {

struct Buffer : Contents {
  cl_mem memory = nullptr;
};

void require(cl_int status, const std::string& action) {
  if (status != CL_SUCCESS) throw std::runtime_error("cannot " + action + ": OpenCL error " + std::to_string(status));
}

cl_device_id find_device(const std::string& wanted) {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  require(clGetPlatformIDs(platforms.size(), platforms.data(), &count), "list the platforms");
  for (std::size_t i = 0; i < std::min<std::size_t>(count, platforms.size()); ++i) {
    std::array<char, 256> name{};
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr);
    if (std::string(name.data()).find(wanted) == std::string::npos) continue;
    cl_device_id device = nullptr;
    require(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "find a CPU device");
    return device;
  }
  throw std::runtime_error("no OpenCL platform named " + wanted);
}

cl_kernel build_kernel(cl_context context, cl_device_id device, const std::string& path, const std::string& name) {
  const std::string source = read_file(path);
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
  require(status, "load " + path);
  require(clBuildProgram(program, 1, &device, "", nullptr, nullptr), "build " + path);
  cl_kernel kernel = clCreateKernel(program, name.c_str(), &status);
  require(status, "find kernel " + name);
  return kernel;
}

Buffer make_buffer(cl_context context, const std::string& text) {
  Buffer buffer{parse_contents(text)};
  cl_int status = CL_SUCCESS;
  buffer.memory = clCreateBuffer(context, CL_MEM_READ_WRITE, buffer.bytes, nullptr, &status);
  require(status, "allocate " + text);
  return buffer;
}

std::map<std::string, Buffer> bind_args(cl_context context, cl_kernel kernel, const std::vector<Named>& args) {
  std::map<std::string, Buffer> buffers;
  cl_uint index = 0;
  const auto bind = [&](const auto& value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle, which is a pointer.
    require(clSetKernelArg(kernel, index++, sizeof value, &value), "pass an argument");
  };
  for (const auto& [name, text] : args) {
    if (text.starts_with("i32:"))
      bind(std::stoi(split(text, ':').second));
    else if (text.starts_with("f32:"))
      bind(std::stof(split(text, ':').second));
    else
      bind((buffers[name] = make_buffer(context, text)).memory);
  }
  return buffers;
}

void save(cl_command_queue queue, const Buffer& buffer, const std::string& path) {
  std::string bytes(buffer.bytes, '\0');
  require(clEnqueueReadBuffer(queue, buffer.memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr),
          "read a result");
  write_file(path, bytes);
}

double best_launch(cl_device_id device, const std::string& path, int launches, const Options& options) {
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  require(status, "create a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "create a queue");
  cl_kernel kernel = build_kernel(context, device, path, options.kernel);
  const std::map<std::string, Buffer> buffers = bind_args(context, kernel, options.args);
  const Extent threads{options.grid[0] * options.block[0], options.grid[1] * options.block[1]};

  double best = std::numeric_limits<double>::infinity();
  for (int launch = 0; launch < launches; ++launch) {
    for (const auto& [name, buffer] : buffers) {
      if (buffer.initial.empty()) continue;
      require(clEnqueueWriteBuffer(queue, buffer.memory, CL_TRUE, 0, buffer.bytes, buffer.initial.data(), 0, nullptr,
                                   nullptr),
              "fill " + name);
    }
    const double started = cpu_seconds();
    require(
        clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, threads.data(), options.block.data(), 0, nullptr, nullptr),
        "launch");
    require(clFinish(queue), "finish the launch");
    best = std::min(best, cpu_seconds() - started);
  }
  for (const auto& [name, file] : options.saves) save(queue, buffers.at(name), file);
  return best;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  cl_device_id device = find_device(words.at(0));
  if (words.size() == 1) return 0;
  const int launches = std::stoi(words.at(2));
  std::printf("%.9f\n", best_launch(device, words[1], launches, parse_options({words.begin() + 3, words.end()})));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
