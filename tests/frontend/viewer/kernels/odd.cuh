__device__ __noinline__ void double_if_odd(int* value) {
  if (*value % 2 != 0) {
    *value *= 2;
    __threadfence();
  }
}
