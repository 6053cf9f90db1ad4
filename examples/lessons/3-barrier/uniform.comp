#version 450
layout(local_size_x = 8) in;
layout(binding = 0) coherent buffer Data { uint data[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  data[i] = i;
  memoryBarrierBuffer();
  if (gl_WorkGroupID.x == 0) {
    barrier();
    data[7 - i] += 10;
  }
}
