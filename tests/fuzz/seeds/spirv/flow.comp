#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x_id = 1) in;
layout(constant_id = 0) const uint laps = 3;
layout(binding = 0) buffer Data { uint total; uint values[]; };
shared uint tile[laps * 8];

uint step(inout uint n) { return n % 2 == 0 && n > 1 ? n /= 2 : n++; }

void main() {
  uint t = gl_LocalInvocationIndex, n = values[t], seen[4];
  for (uint lap = 0; lap < laps; ++lap) {
    switch (step(n)) {
      case 1: continue;
      case 2: return;
      default: seen[n & 3] = subgroupInclusiveAdd(n);
    }
  }
  tile[t] = subgroupBallotBitCount(subgroupBallot(n > 2));
  barrier();
  atomicMax(total, tile[0] + seen[1] + values.length());
}
