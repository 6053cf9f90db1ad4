#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Sum { uint sum; };
shared uint part[32];
void main() {
  uint i = gl_LocalInvocationIndex;
  part[i] = i;
  for (uint s = 16; s > 0; s /= 2)
    if (i < s) part[i] += part[i + s];
  if (i == 0) sum = part[0];
}
