enum Colour { red, green = 5, blue };
struct Pair {
  int low;
  float high;
};
struct Body : Pair {
  double mass;
  short path[3];
  Colour colour;
  unsigned flag : 1, level : 4;
};

__global__ void weigh(Body* bodies, Pair bias, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  Pair pair = {index - 40, index * 0.25f};
  Body body = bodies[index];
  body.low = pair.low + bias.low;
  body.high = pair.high - bias.high;
  body.mass = count * 1.5;
  for (int step = 0; step < 3; ++step) body.path[step] = short(step - index);
  body.colour = index % 2 == 0 ? red : blue;
  body.flag = 1;
  body.level = index % 16;
  bodies[index] = body;  // thread 37: index; count; pair; pair.high; bias; body.mass; body.path; body.colour; body.level
  Body& stored = bodies[index];
  stored.mass += pair.high + bias.low;  // thread 39: stored.mass; bodies[index].path[2]; bodies[38].colour; pair.low * 2 + 1; threadIdx.x
}

int main() {
  Body* bodies;
  cudaMalloc(&bodies, 64 * sizeof(Body));
  cudaMemset(bodies, 0, 64 * sizeof(Body));
  weigh<<<1, 64>>>(bodies, {7, 0.5f}, 3);
  return cudaDeviceSynchronize();
}
