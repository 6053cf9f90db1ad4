// The programs here check themselves, and print only what is wrong. They build with nvcc and NVIDIA's libraries too.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

#define EXPECT(...) ((__VA_ARGS__) ? 0 : printf("line %d: not so: %s\n", __LINE__, #__VA_ARGS__))
#define GIVES(wanted, ...) expect_status(__LINE__, wanted, __VA_ARGS__)
#define OK(...) GIVES(0, __VA_ARGS__)

inline void expect_status(int line, int wanted, int status) {
  if (status != wanted) printf("line %d: status %d, not %d\n", line, status, wanted);
}

/// Device memory of exactly that size, so that any overrun shows.
template <class T>
class Buffer {
 public:
  explicit Buffer(size_t count) : count_(count) { OK(cudaMalloc(&start_, count * sizeof(T))); }
  Buffer(const std::vector<T>& values) : Buffer(values.size()) {
    OK(cudaMemcpy(start_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  Buffer(std::initializer_list<T> values) : Buffer(std::vector<T>(values)) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(start_); }

  operator T*() const { return start_; }
  std::vector<T> values() const {
    std::vector<T> copy(count_);
    OK(cudaMemcpy(copy.data(), start_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
  }
  bool holds(const std::vector<T>& wanted) const { return values() == wanted; }

 private:
  T* start_ = nullptr;
  size_t count_;
};
