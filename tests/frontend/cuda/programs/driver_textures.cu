// The driver API's arrays, textures and surfaces, with the toolkit's own layouts. It needs nvcc.
#include <cuda.h>

#include <cstring>

#include "expect.h"

#define DONE(...) EXPECT((__VA_ARGS__) == CUDA_SUCCESS)

__global__ void paint(CUsurfObject surface) { surf1Dwrite<unsigned char>(51 * threadIdx.x, surface, threadIdx.x); }

__global__ void look(CUtexObject level, CUtexObject pitched, float* out) {
  out[0] = tex1DLod<float>(level, 0.5f, 1);
  out[1] = tex2D<float>(pitched, -1, 0.5f);
}

int main() {
  float* out;
  OK(cudaMallocManaged(&out, 1024));
  const CUDA_ARRAY3D_DESCRIPTOR shape{8, 0, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, CUDA_ARRAY3D_SURFACE_LDST};
  CUDA_RESOURCE_DESC levels{CU_RESOURCE_TYPE_MIPMAPPED_ARRAY}, level{CU_RESOURCE_TYPE_ARRAY};
  DONE(cuMipmappedArrayCreate(&levels.res.mipmap.hMipmappedArray, &shape, 2));
  DONE(cuMipmappedArrayGetLevel(&level.res.array.hArray, levels.res.mipmap.hMipmappedArray, 1));
  CUDA_ARRAY3D_DESCRIPTOR asked_shape;
  DONE(cuArray3DGetDescriptor(&asked_shape, level.res.array.hArray));
  EXPECT(asked_shape.Width == 4 && asked_shape.Format == shape.Format && asked_shape.Flags == shape.Flags);

  CUDA_RESOURCE_DESC pitched{CU_RESOURCE_TYPE_PITCH2D};
  pitched.res.pitch2D = {reinterpret_cast<CUdeviceptr>(out) + 512, CU_AD_FORMAT_FLOAT, 2, 3, 5, 32};
  const CUDA_TEXTURE_DESC sampling{{CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_CLAMP},
                                   CU_TR_FILTER_MODE_LINEAR,
                                   CU_TRSF_NORMALIZED_COORDINATES,
                                   0,
                                   CU_TR_FILTER_MODE_POINT,
                                   0,
                                   0,
                                   1,
                                   {7}};
  CUtexObject textures[2];
  CUsurfObject surface;
  DONE(cuTexObjectCreate(&textures[0], &levels, &sampling, nullptr));
  DONE(cuTexObjectCreate(&textures[1], &pitched, &sampling, nullptr));
  DONE(cuSurfObjectCreate(&surface, &level));
  paint<<<1, 4>>>(surface);
  look<<<1, 1>>>(textures[0], textures[1], out);
  OK(cudaDeviceSynchronize());
  EXPECT(out[0] == 19661 / 65535.0f && out[1] == 7);

  CUDA_RESOURCE_DESC asked{};
  CUDA_TEXTURE_DESC asked_sampling{};
  DONE(cuTexObjectGetResourceDesc(&asked, textures[1]));
  DONE(cuTexObjectGetTextureDesc(&asked_sampling, textures[1]));
  EXPECT(memcmp(&asked.res.pitch2D, &pitched.res.pitch2D, sizeof asked.res.pitch2D) == 0);
  EXPECT(memcmp(&asked_sampling, &sampling, sizeof sampling) == 0);

  CUarray array;
  const CUDA_ARRAY_DESCRIPTOR three_channels{4, 4, CU_AD_FORMAT_FLOAT, 3};
  EXPECT(cuArrayCreate(&array, &three_channels) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(cuArrayDestroy(nullptr) == CUDA_ERROR_INVALID_HANDLE);
  DONE(cuSurfObjectDestroy(surface));
  DONE(cuTexObjectDestroy(textures[0]));
  DONE(cuMipmappedArrayDestroy(levels.res.mipmap.hMipmappedArray));
  puts("done");
}
