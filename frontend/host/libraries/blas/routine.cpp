#include "frontend/host/libraries/blas/routine.h"

namespace warpsim::libraries::blas {
namespace {

Status status_of(Error error) {
  // clang-format off
  switch (error) {
    case Error::none: return CUBLAS_STATUS_SUCCESS;
    case Error::invalid_value: case Error::invalid_pitch: return CUBLAS_STATUS_INVALID_VALUE;
    case Error::invalid_handle: return CUBLAS_STATUS_NOT_INITIALIZED;
    case Error::out_of_memory: return CUBLAS_STATUS_ALLOC_FAILED;
    case Error::not_supported: return CUBLAS_STATUS_NOT_SUPPORTED;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
  }
  // clang-format on
}

const char* name_of(Error error) { return cublasGetStatusName(status_of(error)); }

}  // namespace

Status blas_call(const std::function<void(host::Context&)>& work, const char* name) {
  return status_of(enter({name, name_of}, work));
}

void check_workspace(host::Context& context, const void* workspace, std::size_t bytes) {
  if (workspace == nullptr) return;
  DeviceMemory(context.memory()).check(vector_at("workspace", {workspace, CUDA_R_8U}, static_cast<Index>(bytes)));
}

bool Call::allows_tf32() const {
  const int mode = settings_.math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  return mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH;
}

Factor Call::factor(const char* name, Pointer pointer) const {
  return factor_at(context_, name, pointer, scalars_are_on_host());
}

Operand Call::result(const char* name, Pointer pointer, Index count) const {
  Operand operand = vector_at(name, pointer, count);
  operand.is_on_host = scalars_are_on_host();
  return operand;
}

void Call::submit(Work work) const { libraries::submit(context_, settings_.stream, name_, std::move(work)); }

void Call::submit(Product product) const {
  submit([product = std::move(product)](Device& device) { product.run(device); });
}

void Call::submit(Solution solution) const {
  submit([solution = std::move(solution)](Device& device) { solution.run(device); });
}

void Call::submit_for_result(Work work) const {
  if (!scalars_are_on_host()) return submit(std::move(work));
  submit_and_wait(context_, settings_.stream, name_, std::move(work));
}

Status Routine::enter(const std::function<void(const Call&)>& work) const {
  return blas_call(
      [&](host::Context& context) {
        work({context, name, context.objects().get<Settings>(handle)});
      },
      name);
}

}  // namespace warpsim::libraries::blas
