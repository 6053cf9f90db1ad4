// A 16-byte load starts 4 bytes into a buffer.
//
// $ warpsim run misaligned.cu --kernel faulty --block 1 --arg 'in=f32[8]:iota' --arg 'out=f32[4]'
//   error[misaligned]
// $ warpsim run misaligned.cu --kernel repaired --block 1 --arg 'in=f32[8]:iota' --arg 'out=f32[4]'
//   warpsim: no findings

__global__ void faulty(const float* in, float4* out) {
  *out = *reinterpret_cast<const float4*>(in + 1);
}

__global__ void repaired(const float* in, float4* out) {
  *out = make_float4(in[1], in[2], in[3], in[4]);
}
