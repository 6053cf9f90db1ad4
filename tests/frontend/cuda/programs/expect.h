// The programs here check themselves, and print only what is wrong. They build with nvcc too.
#pragma once

#include <cstdio>

#define EXPECT(...) ((__VA_ARGS__) ? 0 : printf("line %d: not so: %s\n", __LINE__, #__VA_ARGS__))
#define OK(...) EXPECT((__VA_ARGS__) == cudaSuccess)
