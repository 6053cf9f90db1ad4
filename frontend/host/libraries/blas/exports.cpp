// Defines each routine of cublas_routines.def as a call of its family's function.
#include <boost/mp11/algorithm.hpp>
#include <boost/preprocessor/repetition/enum_trailing.hpp>
#include <boost/preprocessor/variadic/size.hpp>

#include "frontend/host/libraries/blas/families.h"

namespace warpsim::libraries::blas {
namespace {

template <class Element>
constexpr Type type_of = Element::unknown;
// clang-format off
template <> constexpr Type type_of<__half> = CUDA_R_16F;
template <> constexpr Type type_of<__nv_bfloat16> = CUDA_R_16BF;
template <> constexpr Type type_of<float> = CUDA_R_32F;
template <> constexpr Type type_of<double> = CUDA_R_64F;
template <> constexpr Type type_of<cuComplex> = CUDA_C_32F;
template <> constexpr Type type_of<cuDoubleComplex> = CUDA_C_64F;
template <> constexpr Type type_of<std::int32_t> = CUDA_R_32I;
template <> constexpr Type type_of<std::int64_t> = CUDA_R_64I;
// clang-format on

/// A pointer that says what it points to becomes a Pointer. Any other argument stays as it is.
template <class Argument>
auto passed(Argument argument) {
  using Target = std::remove_cv_t<std::remove_pointer_t<Argument>>;
  using Element = std::remove_cv_t<std::remove_pointer_t<Target>>;
  if constexpr (std::is_pointer_v<Argument> && !std::is_void_v<Element>) {
    return Pointer{argument, type_of<Element>, std::is_pointer_v<Target>};
  } else {
    return argument;
  }
}

/// Those after the handle.
template <class... Parameters>
boost::mp11::mp_list<Parameters...> parameters_of(Status (*)(cublasHandle_t, Parameters...));

}  // namespace
}  // namespace warpsim::libraries::blas

#define WARPSIM_PARAMETER(z, index, symbol) boost::mp11::mp_at_c<symbol##_parameters, index> argument##index
#define WARPSIM_ARGUMENT(z, index, unused) blas::passed(argument##index)
#define WARPSIM_BLAS(scope, name, symbol, family, ...)                                                    \
  namespace warpsim_blas::scope {                                                                         \
  using symbol##_parameters = decltype(blas::parameters_of(symbol));                                      \
  cublasStatus_t symbol(cublasHandle_t handle BOOST_PP_ENUM_TRAILING(BOOST_PP_VARIADIC_SIZE(__VA_ARGS__), \
                                                                     WARPSIM_PARAMETER, symbol)) {        \
    return blas::family(                                                                                  \
        {#name, handle} BOOST_PP_ENUM_TRAILING(BOOST_PP_VARIADIC_SIZE(__VA_ARGS__), WARPSIM_ARGUMENT, )); \
  }                                                                                                       \
  }

namespace warpsim_blas {
namespace blas = warpsim::libraries::blas;
}
#include <warpsim/cublas_routines.def>
