#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { int data[]; };
void main() {
  if (gl_LocalInvocationID.x > 4)
    return;
  data[gl_LocalInvocationID.x] = 1;
}
