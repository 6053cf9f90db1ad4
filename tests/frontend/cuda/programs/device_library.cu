// What the headers give to device code.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "expect.h"

namespace cg = cooperative_groups;

static_assert(alignof(char4) == 4 && alignof(short4) == 8 && alignof(float2) == 8 && alignof(int4) == 16);
static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(double2) == 16 && sizeof(half2) == 4);

__device__ bool near(double a, double b) { return fabs(a - b) <= 1e-5 * fabs(b); }

__device__ int cached;

// `one` comes from the host, so that the compiler folds nothing.
__global__ void integers(int one) {
  EXPECT(__popc(0xf0f0 * one) == 8 && __popcll(-1ll * one) == 64 && __ffs(8 * one) == 4 &&
         __ffsll(1ll * one << 40) == 41);
  EXPECT(__clz(one) == 31 && __clz(one - 1) == 32 && __clzll(one) == 63 && __brev(one) == 0x80000000);
  EXPECT(__byte_perm(0x33221100 * one, 0x77665544, 0x8173) == 0x00117733);
  EXPECT(__mulhi(one << 30, -8) == -2 && __umul64hi(1ull * one << 63, 6) == 3 && __mul24(0x1000003 * one, 5) == 15);
  EXPECT(__hadd(0x7fffffff * one, 0x7ffffffd) == 0x7ffffffe && __rhadd(one, 2) == 2 && __sad(one, 5, 10) == 14);
  EXPECT(__funnelshift_l(0x80000000u * one, 1u, 1) == 3 && __funnelshift_rc(0u, 7u * one, 40) == 7);
  EXPECT(__dp4a(0x01020304 * one, 0x010101ff, 10) == 12);
  __stcg(&cached, one + 1);
  EXPECT(__ldcg(&cached) == 2 && __ldcv(&cached) == 2);
  EXPECT(min(-one, 3) == -1 && max(-one, 3u) == ~0u && min(5ll * one, 4ll) == 4 && abs(-one) == 1 &&
         std::max(one, 2) == 2);
}

__global__ void reals(float one) {
  EXPECT(sqrtf(9 * one) == 3 && fmaf(one, 2, 3) == 5 && floorf(-1.5f * one) == -2 && rintf(2.5f * one) == 2);
  EXPECT(roundf(2.5f * one) == 3 && lroundf(-2.5f * one) == -3 && lrintf(3.5f * one) == 4 &&
         max(one, CUDART_NAN_F) == 1);
  EXPECT(near(sinf(one), 0.84147098) && near(std::exp(double(one)), M_E) && near(pow(2 * one, 10), 1024));
  EXPECT(near(__expf(one), M_E) && near(__logf(2 * one), M_LN2) && near(__powf(2 * one, 3), 8) &&
         near(rsqrtf(4 * one), 0.5));
  EXPECT(isnan(one * CUDART_NAN_F) && std::isinf(one / 0) && signbit(-0.0 * one) && __saturatef(3 * one) == 1);
  EXPECT(__fadd_ru(one, 1e-20f) > 1 && __fadd_rd(one, 1e-20f) == 1 && __fsub_rz(one, 1e-20f) < 1 &&
         __ddiv_ru(one, 3) > __ddiv_rd(one, 3));
  EXPECT(__float2int_rd(-0.5f * one) == -1 && __float2uint_ru(0.5f * one) == 1 && __float_as_int(one) == 0x3f800000);
  EXPECT(__double2hiint(one) == 0x3ff00000 && __hiloint2double(0x40000000, int(one) - 1) == 2);
  const float wide = one + 0x1p-12f;
  EXPECT(__fadd_rn(__fmul_rn(wide, wide), -1 - 0x1p-11f) == 0);  // Fused, it would be 2^-24.
  int exponent;
  float whole, sine, cosine;
  EXPECT(frexpf(12 * one, &exponent) == 0.75f && exponent == 4 && modff(-2.25f * one, &whole) == -0.25f && whole == -2);
  sincosf(one, &sine, &cosine);
  EXPECT(near(sine, 0.84147098) && near(cosine, 0.54030231));

  const half three = __float2half(3 * one);
  EXPECT(__half_as_ushort(three) == 0x4200 && float(three * three + half(1)) == 10 && __hgt(three, __hneg(three)));
  EXPECT(__high2float(__h2div(__half2half2(three), __floats2half2_rn(1, 2))) == 1.5f);
  const float2 pair = __half22float2(__hfma2(__floats2half2_rn(one, 2), __half2half2(three), __float2half2_rn(0.5f)));
  EXPECT(pair.x == 3.5f && pair.y == 6.5f);
}

__global__ void warps() {
  const int lane = threadIdx.x;
  EXPECT(__shfl_sync(~0u, lane, 5) == 5 && __shfl_sync(~0u, lane, 1, 8) == lane / 8 * 8 + 1);
  EXPECT(__shfl_up_sync(~0u, lane * 1.5, 2) == (lane < 2 ? lane : lane - 2) * 1.5);
  EXPECT(__shfl_down_sync(~0u, 1ll * lane << 33 | lane, 1, 16) >> 33 == (lane % 16 == 15 ? lane : lane + 1));
  EXPECT(__shfl_xor_sync(~0u, float(lane), 1) == (lane ^ 1));
  EXPECT(__ballot_sync(~0u, lane < 4) == 15 && __any_sync(~0u, lane == 9) && !__all_sync(~0u, lane));
  EXPECT(__match_any_sync(~0u, lane / 16) == (lane < 16 ? 0xffffu : 0xffff0000u));
  EXPECT(__reduce_add_sync(~0u, lane) == 496 && __reduce_min_sync(~0u, lane - 3) == -3 &&
         __reduce_max_sync(~0u, lane - 3u) == ~0u);
  EXPECT(__syncthreads_count(lane % 4 == 0) == 8);
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  EXPECT(tile.shfl(lane, 2) == lane / 8 * 8 + 2 && tile.ballot(lane % 8 == 1) == 2 &&
         tile.meta_group_rank() == lane / 8);
}

struct Totals {
  int sum, least, bits, exchanged;
  unsigned ring, left;
  unsigned long long wide;
  long long most;
  float single;
  double twice;
  half small;
};
__managed__ Totals totals = {.least = 99, .left = 64};

__global__ void atomics() {
  __shared__ int in_block;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  const int id = cg::this_grid().thread_rank();
  atomicAdd_block(&in_block, 1);
  atomicAdd_system(&totals.sum, id);
  atomicMin(&totals.least, id - 5);
  atomicOr(&totals.bits, 1 << id % 8);
  atomicCAS(&totals.exchanged, 0, 7);
  atomicInc(&totals.ring, 9);
  atomicSub(&totals.left, 1);
  atomicAdd(&totals.wide, 1ull << 32);
  atomicMax(&totals.most, 1ll * id << 32);
  atomicAdd(&totals.single, 0.5f);
  atomicAdd(&totals.twice, 0.25);
  atomicAdd(&totals.small, half(1));
  cg::this_grid().sync();
  EXPECT(in_block == 32 && totals.sum == 2016);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__global__ void heap(int count) {
  Shape* shape = threadIdx.x % 2 ? new Square : new Shape;
  EXPECT(shape->corners() == threadIdx.x % 2 * 4);
  delete shape;
  char* text = static_cast<char*>(malloc(count));
  assert(text != nullptr);
  memset(text, 0, count);
  memcpy(text, "done", 4);
  if (threadIdx.x == 0) printf("%s\n", text);
  free(text);
}

int main() {
  integers<<<1, 1>>>(1);
  reals<<<1, 1>>>(1);
  warps<<<1, 32>>>();
  EXPECT(totals.least == 99);
  OK(cudaLaunchCooperativeKernel((void*)atomics, 2, 32, nullptr, 0, nullptr));
  OK(cudaDeviceSynchronize());
  EXPECT(totals.least == -5 && totals.bits == 255 && totals.exchanged == 7 && totals.ring == 4 && totals.left == 0);
  EXPECT(totals.wide == 64ull << 32 && totals.most == 63ll << 32 && totals.single == 32 && totals.twice == 16);
  EXPECT(__half2float(totals.small) == 64);
  heap<<<1, 4>>>(8);
  OK(cudaDeviceSynchronize());
}
