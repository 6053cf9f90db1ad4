#include <cuda_runtime.h>

#include <initializer_list>

#include "expect.h"

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

int take(int* number) {
  int value = -1;
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost));
  OK(cudaMemset(number, 0, sizeof value));
  return value;
}

struct Appending {
  int *number, digit;
  void* arguments[2] = {&number, &digit};
  cudaKernelNodeParams parameters{(void*)append, 1, 1, 0, arguments};
};

void by_nodes(int* number, cudaStream_t stream) {
  Appending one{number, 1}, two{number, 2}, nine{number, 9};
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphExec_t executable;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&second, graph, nullptr, 0, &two.parameters));
  OK(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &one.parameters));
  OK(cudaGraphAddDependencies(graph, &first, &second, 1));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
  EXPECT(take(number) == 12);

  OK(cudaGraphKernelNodeSetParams(first, &nine.parameters));
  OK(cudaGraphLaunch(executable, stream));
  EXPECT(take(number) == 12);
  cudaGraphExecUpdateResultInfo update;
  OK(cudaGraphExecUpdate(executable, graph, &update));
  OK(cudaGraphLaunch(executable, stream));
  EXPECT(take(number) == 92);
  OK(cudaGraphNodeSetEnabled(executable, second, 0));
  OK(cudaGraphLaunch(executable, stream));
  EXPECT(take(number) == 9);

  OK(cudaGraphDestroyNode(second));
  EXPECT(cudaGraphExecUpdate(executable, graph, &update) == cudaErrorGraphExecUpdateFailure);
  EXPECT(update.result == cudaGraphExecUpdateErrorTopologyChanged);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  EXPECT(cudaGraphLaunch(executable, stream) != cudaSuccess);
  EXPECT(cudaGraphDestroy(graph) != cudaSuccess);
  cudaGetLastError();
}

void by_capture(int* number, cudaStream_t stream) {
  cudaStream_t side;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int* scratch;
  OK(cudaStreamCreate(&side));
  OK(cudaEventCreate(&event));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync((void**)&scratch, sizeof(int), stream));
  OK(cudaMemcpyAsync(scratch, number, sizeof(int), cudaMemcpyDeviceToDevice, stream));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  append<<<1, 1, 0, side>>>(scratch, 7);
  OK(cudaEventRecord(event, side));
  OK(cudaStreamWaitEvent(stream, event));
  OK(cudaMemcpyAsync(number, scratch, sizeof(int), cudaMemcpyDeviceToDevice, stream));
  OK(cudaFreeAsync(scratch, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  EXPECT(take(number) == 0);
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (int i = 0; i < 3; ++i) OK(cudaGraphLaunch(executable, stream));
  EXPECT(take(number) == 777);

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cudaStreamCaptureStatus status;
  EXPECT(cudaStreamIsCapturing(nullptr, &status) == cudaErrorStreamCaptureImplicit);
  OK(cudaStreamIsCapturing(stream, &status));
  EXPECT(status == cudaStreamCaptureStatusActive);
  EXPECT(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
  cudaGetLastError();
}

void with_condition(int* number, cudaStream_t stream, unsigned condition) {
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaGraphNodeParams choice{cudaGraphNodeTypeConditional};
  choice.conditional.type = cudaGraphCondTypeIf;
  choice.conditional.size = 2;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphConditionalHandleCreate(&choice.conditional.handle, graph, condition, cudaGraphCondAssignDefault));
  OK(cudaGraphAddNode(&node, graph, nullptr, 0, &choice));
  for (int body = 0; body < 2; ++body) {
    Appending digit{number, body + 3};
    OK(cudaGraphAddKernelNode(&node, choice.conditional.phGraph_out[body], nullptr, 0, &digit.parameters));
  }
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
  EXPECT(take(number) == (condition ? 3 : 4));
}

void pools(cudaStream_t stream) {
  cudaMemPool_t pool;
  cudaMemPoolProps properties{cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
  void* memory;
  unsigned long long used = 1;
  OK(cudaMemPoolCreate(&pool, &properties));
  OK(cudaMallocFromPoolAsync(&memory, 4096, pool, stream));
  OK(cudaFreeAsync(memory, stream));
  OK(cudaStreamSynchronize(stream));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(used == 0);
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &used));
  EXPECT(used == 4096);
  OK(cudaMemPoolDestroy(pool));
  EXPECT(cudaMallocFromPoolAsync(&memory, 4096, pool, stream) != cudaSuccess);
}

int main() {
  int* number;
  cudaStream_t stream;
  OK(cudaMalloc(&number, sizeof *number));
  OK(cudaMemset(number, 0, sizeof *number));
  OK(cudaStreamCreate(&stream));
  by_nodes(number, stream);
  by_capture(number, stream);
  for (unsigned condition : {0, 1}) with_condition(number, stream, condition);
  pools(stream);
  printf("done\n");
}
