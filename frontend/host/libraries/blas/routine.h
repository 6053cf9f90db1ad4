#pragma once

#include <cublas_v2.h>

#include <functional>

#include "frontend/host/libraries/blas/arguments.h"
#include "frontend/host/libraries/blas/product.h"
#include "frontend/host/libraries/call.h"

namespace warpsim::libraries::blas {

using Status = cublasStatus_t;

/// host::enter for cuBLAS and cuBLASLt.
Status blas_call(const std::function<void(host::Context&)>& work, const char* name = __builtin_FUNCTION());

inline constexpr Version version{13, 1, 0};

/// No routine here needs a workspace, but a GPU's would write all over one.
void check_workspace(host::Context& context, const void* workspace, std::size_t bytes);

/// What a cublasHandle_t stands for.
struct Settings {
  static constexpr const char* noun = "cuBLAS handle";

  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  /// These only tune a GPU's speed, and are kept to be asked for.
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int multiprocessors = 0;
};

/// One call of a routine, with a handle that is known to be good.
class Call {
 public:
  Call(host::Context& context, const char* name, const Settings& settings)
      : context_(context), name_(name), settings_(settings) {}

  /// Whether the math mode lets products of f32 round their factors to tf32.
  bool allows_tf32() const;

  /// A scalar argument, wherever the pointer mode says that it is.
  Factor factor(const char* name, Pointer pointer) const;
  /// Likewise, for scalars that the routine writes. It must use `submit_for_result`.
  Operand result(const char* name, Pointer pointer, Index count = 1) const;

  void submit(Work work) const;
  void submit(Product product) const;
  void submit(Solution solution) const;
  /// The host waits, if the results are to be in its memory.
  void submit_for_result(Work work) const;

 private:
  bool scalars_are_on_host() const { return settings_.pointer_mode == CUBLAS_POINTER_MODE_HOST; }

  host::Context& context_;
  const char* name_;
  const Settings& settings_;
};

/// The function that the program has called, and the handle that it gave.
struct Routine {
  const char* name;
  cublasHandle_t handle;

  Status enter(const std::function<void(const Call&)>& work) const;
};

}  // namespace warpsim::libraries::blas
