struct Node {
  int value;
  Node* next;
};

template <class T>
__device__ __forceinline__ T clamp(T value, T limit) {
  T result = value < limit ? value : limit;
  return result + value % 2;  // thread 6: limit; result; up; node->value; weight; up; depth; head->next->value
}

__device__ __forceinline__ int weigh(const Node* node, int weight) {
  int product = clamp(node->value * weight, 50);
  return product + node->value + weight;  // thread 9: product; node->next->value; (*node).value
}

__device__ __noinline__ int walk(const Node* head, int depth) {
  int sum = weigh(head, depth + 2);
  return sum + depth + head->value;  // thread 12: sum; depth; up; lane; nodes[lane].value; nodes[lane].next->next->value
}

__global__ void chain(Node* nodes, int* out) {
  int lane = threadIdx.x;
  nodes[lane] = {3 * lane + 1, &nodes[(lane + 1) % 32]};
  __syncthreads();
  int result = walk(&nodes[lane], lane % 4);
  out[lane] = result + nodes[lane].value;
}

int main() {
  Node* nodes;
  int* out;
  cudaMalloc(&nodes, 32 * sizeof(Node));
  cudaMalloc(&out, 32 * sizeof(int));
  chain<<<1, 32>>>(nodes, out);
  return cudaDeviceSynchronize();
}
