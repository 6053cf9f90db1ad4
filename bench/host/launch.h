// What a workload's scalar.cpp uses to describe its launch, make its inputs and time its plain loop.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bench {

struct Extent {
  int x = 1;
  int y = 1;
};

// The type's name on warpsim's command line.
template <class T>
inline constexpr const char* type_name = nullptr;
template <>
inline constexpr const char* type_name<std::uint8_t> = "u8";
template <>
inline constexpr const char* type_name<std::int32_t> = "i32";
template <>
inline constexpr const char* type_name<std::uint32_t> = "u32";
template <>
inline constexpr const char* type_name<float> = "f32";
template <>
inline constexpr const char* type_name<double> = "f64";

enum class Use { input, output, update };

void* add_buffer(const char* name, const char* type, std::size_t count, std::size_t item_bytes, Use use);

// Kernel arguments. Declare them in the kernel's order; the caller fills all but `output` buffers.
int value(const char* name, int number);
float value(const char* name, float number);
template <class T>
T* buffer(const char* name, std::size_t count, Use use) {
  return static_cast<T*>(add_buffer(name, type_name<T>, count, sizeof(T), use));
}

void shape(Extent grid, Extent block);

// How much there is to do, in any unit. Needed only where that is not proportional to the size.
void work(double amount);

// A repeatable pseudo-random number in [0, limit).
int random_below(int limit);

// Times the body of `while (bench::repeat()) ...`, with the `update` buffers restored before each pass.
bool repeat();

// Defined by each workload.
void run_workload(int size);

}  // namespace bench
