#version 450
layout(local_size_x = 8) in;
layout(binding = 0) coherent buffer Data { uint data[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  if (i < 3)
    data[i] = 1;
  memoryBarrierBuffer();
  barrier();
  data[7 - i] += 10;
}
