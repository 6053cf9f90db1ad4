#include <cstdio>

#include "shared.h"

int main(int, char** argv) { std::printf("%s %d %s\n", GREETING, run_both(dim3(1)), argv[1]); }
