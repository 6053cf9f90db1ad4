#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Sum { uint sum; };
void main() {
  uint part = subgroupAdd(gl_LocalInvocationIndex);
  if (subgroupElect()) atomicAdd(sum, part);
}
