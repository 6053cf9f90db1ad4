// Arrays, textures and surfaces through the runtime API. With an argument, it makes that mistake.
#include <cstring>
#include <numeric>
#include <vector>

#include "expect.h"

struct Objects {
  cudaTextureObject_t linear, pitched, layers, volume, cube, levels;
  cudaSurfaceObject_t surface;
};

__global__ void paint(cudaSurfaceObject_t surface, int step) {
  surf2DLayeredwrite(make_uchar4(threadIdx.x, 255, 51, threadIdx.y), surface, threadIdx.x * step, 0, threadIdx.y);
}

__global__ void look(Objects objects, float* out) {
  *out++ = tex1Dfetch<float2>(objects.linear, 3).y;
  *out++ = tex1Dfetch<float2>(objects.linear, 1000).x;
  *out++ = tex2D<float>(objects.pitched, 2.0f, 1.5f);
  *out++ = tex2Dgather<float4>(objects.pitched, 1, 1).y;
  *out++ = 255 * tex2DLayered<float4>(objects.layers, 2.5f, 0, 0).w;
  *out++ = surf2DLayeredread<uchar4>(objects.surface, 400, 0, 0, cudaBoundaryModeClamp).x;
  *out++ = surf2DLayeredread<unsigned char>(objects.surface, 2, 0, 1);
  *out++ = tex3D<float>(objects.volume, 1, 1, 1);
  *out++ = texCubemap<float>(objects.cube, 0, 0, -1);
  *out++ = tex1DLod<float>(objects.levels, 0.9f, 1);
  tex1DGrad(out, objects.levels, 0.9f, 0.25f, 0);
}

static std::vector<float> counting(size_t count) {
  std::vector<float> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0.0f);
  return numbers;
}

static void fill(cudaArray_t array) {
  cudaMemcpy3DParms copy{};
  EXPECT(cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array) == cudaSuccess);
  copy.extent.height += copy.extent.height == 0;
  copy.extent.depth += copy.extent.depth == 0;
  std::vector<float> texels = counting(64);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), 4 * copy.extent.width, copy.extent.width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT(cudaMemcpy3D(&copy) == cudaSuccess);
}

static cudaResourceDesc array_of(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags) {
  cudaResourceDesc resource{};
  EXPECT(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags) == cudaSuccess);
  return resource;
}

static cudaTextureObject_t texture_on(const cudaResourceDesc& resource, cudaTextureFilterMode filter,
                                      cudaTextureReadMode read = cudaReadModeElementType,
                                      const cudaResourceViewDesc* view = nullptr) {
  cudaTextureDesc sampling{};
  sampling.filterMode = filter;
  sampling.readMode = read;
  sampling.maxMipmapLevelClamp = 9;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, view);
  return texture;
}

static void check_refusals(float* memory) {
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>(), three = cudaCreateChannelDesc<float3>();
  cudaArray_t array;
  EXPECT(cudaMallocArray(&array, &three, 4) == cudaErrorInvalidChannelDescriptor);
  EXPECT(cudaMallocArray(&array, &real, 0) == cudaErrorInvalidValue);
  EXPECT(cudaMallocArray(&array, &real, 4, 65537) == cudaErrorInvalidValue);
  EXPECT(cudaMalloc3DArray(&array, &real, make_cudaExtent(4, 5, 6), cudaArrayCubemap) == cudaErrorInvalidValue);
  EXPECT(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr) == cudaErrorInvalidResourceHandle);
  const cudaResourceDesc integers = array_of(cudaCreateChannelDesc<int>(), make_cudaExtent(4, 0, 0), 0);
  texture_on(integers, cudaFilterModeLinear);
  EXPECT(cudaGetLastError() == cudaErrorInvalidFilterSetting);
  texture_on(integers, cudaFilterModePoint, cudaReadModeNormalizedFloat);
  EXPECT(cudaGetLastError() == cudaErrorInvalidNormSetting);
  cudaResourceDesc crooked{cudaResourceTypeLinear};
  crooked.res.linear = {memory + 1, real, 16};
  texture_on(crooked, cudaFilterModePoint);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  EXPECT(cudaGetTextureObjectResourceDesc(&crooked, 12345) == cudaErrorInvalidValue);
}

int main(int argc, char** argv) {
  const auto errs = [&](const char* mistake) { return argc > 1 && strcmp(argv[1], mistake) == 0; };
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
  float *memory, *out;
  cudaMalloc(&memory, 64 * sizeof(float));
  cudaMallocManaged(&out, 11 * sizeof(float));
  cudaMemcpy(memory, counting(64).data(), 64 * sizeof(float), cudaMemcpyHostToDevice);

  cudaResourceDesc linear{cudaResourceTypeLinear}, pitched{cudaResourceTypePitch2D};
  linear.res.linear = {memory, cudaCreateChannelDesc<float2>(), 64 * sizeof(float)};
  pitched.res.pitch2D = {memory, real, 4, 4, 32};
  const cudaResourceDesc layers =
      array_of(cudaCreateChannelDesc<uchar4>(), make_cudaExtent(3, 1, 2), cudaArrayLayered | cudaArraySurfaceLoadStore);
  const cudaResourceDesc volume = array_of(real, make_cudaExtent(2, 2, 2), 0);
  const cudaResourceDesc cube = array_of(real, make_cudaExtent(1, 1, 6), cudaArrayCubemap);
  if (!errs("unfilled")) fill(volume.res.array.array);
  fill(cube.res.array.array);
  cudaResourceDesc levels{cudaResourceTypeMipmappedArray};
  cudaMallocMipmappedArray(&levels.res.mipmap.mipmap, &real, make_cudaExtent(16, 0, 0), 3);
  for (unsigned level = 0; level < 3; ++level) {
    cudaArray_t array;
    EXPECT(cudaGetMipmappedArrayLevel(&array, levels.res.mipmap.mipmap, level) == cudaSuccess);
    fill(array);
  }

  const cudaResourceViewDesc second_layer{cudaResViewFormatUnsignedChar4, 3, 1, 2, 0, 0, 1, 1};
  Objects objects{texture_on(linear, cudaFilterModePoint),
                  texture_on(pitched, cudaFilterModeLinear),
                  texture_on(layers, cudaFilterModePoint, cudaReadModeNormalizedFloat, &second_layer),
                  texture_on(volume, cudaFilterModeLinear),
                  texture_on(cube, cudaFilterModePoint),
                  texture_on(levels, cudaFilterModePoint)};
  cudaCreateSurfaceObject(&objects.surface, &layers);
  EXPECT(cudaGetLastError() == cudaSuccess);
  cudaResourceDesc asked;
  EXPECT(cudaGetTextureObjectResourceDesc(&asked, objects.pitched) == cudaSuccess &&
         asked.res.pitch2D.pitchInBytes == 32);

  if (errs("destroyed")) cudaDestroyTextureObject(objects.cube);
  if (errs("freed")) cudaFreeArray(cube.res.array.array);
  if (errs("shape")) objects.cube = objects.volume;
  paint<<<1, dim3(3, 2)>>>(objects.surface, errs("outside") ? 8 : errs("columns") ? 1 : 4);
  look<<<1, 1>>>(objects, out);
  if (cudaDeviceSynchronize() != cudaSuccess || argc > 1) return 0;
  const float wanted[] = {7, 0, 9.5f, 9, 1, 2, 51, 3.5f, 5, 7, 3};
  for (int index = 0; index < 11; ++index) EXPECT(out[index] == wanted[index]);

  check_refusals(memory);
  EXPECT(cudaFreeMipmappedArray(levels.res.mipmap.mipmap) == cudaSuccess);
  EXPECT(cudaDeviceReset() == cudaSuccess);
  puts("done");
}
