// A descriptor's handle may point to the program's own memory, so descriptors are kept by address, and not as Objects.
// That memory is never touched, so a wrong handle does no harm.
#include "frontend/host/libraries/lt/descriptor.h"

#include <fmt/core.h>

#include <cstring>

#include "frontend/host/libraries/blas/routine.h"

namespace warpsim::libraries::lt {
namespace {

#define WARPSIM_LT_ATTRIBUTE(name, number, Type, initial) {"CUBLASLT_" #name, number, sizeof(Type), initial},
constexpr Attribute layout_attributes[] = {WARPSIM_LT_LAYOUT_ATTRIBUTES};
constexpr Attribute matmul_attributes[] = {WARPSIM_LT_MATMUL_ATTRIBUTES};
constexpr Attribute transform_attributes[] = {WARPSIM_LT_TRANSFORM_ATTRIBUTES};
constexpr Attribute preference_attributes[] = {WARPSIM_LT_PREFERENCE_ATTRIBUTES};
#undef WARPSIM_LT_ATTRIBUTE

/// The attributes that a descriptor is made with.
using Values = std::map<int, std::int64_t>;

Values layout_values(cudaDataType type, Index rows, Index columns, Index leading) {
  return {{CUBLASLT_MATRIX_LAYOUT_TYPE, type},
          {CUBLASLT_MATRIX_LAYOUT_ROWS, rows},
          {CUBLASLT_MATRIX_LAYOUT_COLS, columns},
          {CUBLASLT_MATRIX_LAYOUT_LD, leading}};
}
Values matmul_values(cublasComputeType_t compute, cudaDataType scale) {
  return {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute}, {CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale}};
}
Values transform_values(cudaDataType scale) { return {{CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, scale}}; }

/// All the descriptors of one kind.
class Kind {
 public:
  Kind(const char* noun, std::size_t bytes, std::span<const Attribute> attributes)
      : noun_(noun), bytes_(bytes), attributes_(attributes) {}

  Descriptor& get(const void* handle) {
    const auto found = live_.find(handle);
    if (found != live_.end()) return found->second;
    throw CallFailure{Error::invalid_value, fmt::format("that {} was never created, or has been destroyed", noun_)};
  }

  Descriptor& initialise(const void* handle, std::size_t bytes, const Values& values) {
    require(handle != nullptr, "a pointer argument is null");
    require(bytes >= bytes_, "the descriptor's memory is too small", Error::out_of_memory);
    return live_.insert_or_assign(handle, Descriptor(attributes_, values)).first->second;
  }

  template <class Opaque>
  void create(Opaque** handle, const Values& values) {
    const auto storage = std::make_shared<Opaque>();
    pointee(handle) = storage.get();
    initialise(storage.get(), sizeof(Opaque), values).storage = storage;
  }

  void destroy(const void* handle) {
    if (handle == nullptr) return;
    get(handle);
    live_.erase(handle);
  }

 private:
  const char* noun_;
  std::size_t bytes_;
  std::span<const Attribute> attributes_;
  std::map<const void*, Descriptor> live_;
};

/// Never destroyed, since programs destroy descriptors from the destructors of their own globals.
template <class Opaque>
Kind& lasting_kind(const char* noun, std::span<const Attribute> attributes) {
  static Kind& kind = *new Kind(noun, sizeof(Opaque), attributes);
  return kind;
}

Kind& layouts() { return lasting_kind<cublasLtMatrixLayoutOpaque_t>("matrix layout", layout_attributes); }
Kind& matmuls() { return lasting_kind<cublasLtMatmulDescOpaque_t>("matmul descriptor", matmul_attributes); }
Kind& transforms() {
  return lasting_kind<cublasLtMatrixTransformDescOpaque_t>("transform descriptor", transform_attributes);
}
Kind& preferences() { return lasting_kind<cublasLtMatmulPreferenceOpaque_t>("preference", preference_attributes); }

}  // namespace

const Attribute& Descriptor::attribute(int number) const {
  const auto found = std::ranges::find(attributes_, number, &Attribute::number);
  if (found != attributes_.end()) return *found;
  throw CallFailure{Error::invalid_value, fmt::format("that descriptor has no attribute {}", number)};
}

std::int64_t Descriptor::operator[](int number) const {
  const auto found = changed_.find(number);
  return found == changed_.end() ? attribute(number).initial : found->second;
}

void Descriptor::require_size(int number, const void* value, std::size_t bytes) const {
  const Attribute& known = attribute(number);
  require(value != nullptr, "a pointer argument is null");
  if (bytes != known.bytes)
    throw CallFailure{Error::invalid_value, fmt::format("{} has {} bytes, not {}", known.name, known.bytes, bytes)};
}

void Descriptor::set(int number, const void* value, std::size_t bytes) {
  require_size(number, value, bytes);
  std::int64_t bits = 0;
  std::memcpy(&bits, value, bytes);
  changed_[number] = bytes == sizeof(std::int32_t) ? static_cast<std::int32_t>(bits) : bits;
}

void Descriptor::get(int number, void* value, std::size_t bytes, std::size_t* written) const {
  if (bytes == 0) {
    pointee(written) = attribute(number).bytes;
    return;
  }
  require_size(number, value, bytes);
  const std::int64_t bits = (*this)[number];
  std::memcpy(value, &bits, bytes);
  host::give_if_wanted(written, bytes);
}

}  // namespace warpsim::libraries::lt

using namespace warpsim;
using namespace warpsim::libraries::blas;
using namespace warpsim::libraries::lt;

#define WARPSIM_DESCRIPTOR(Name, Attribute, kind)                                                               \
  Descriptor& libraries::lt::descriptor(Name##_t handle) { return kind().get(handle); }                         \
  Status Name##Destroy(Name##_t handle) {                                                                       \
    return blas_call([&](host::Context&) { kind().destroy(handle); });                                          \
  }                                                                                                             \
  Status Name##SetAttribute(Name##_t handle, Attribute attribute, const void* value, size_t bytes) {            \
    return blas_call([&](host::Context&) { descriptor(handle).set(attribute, value, bytes); });                 \
  }                                                                                                             \
  Status Name##GetAttribute(Name##_t handle, Attribute attribute, void* value, size_t bytes, size_t* written) { \
    return blas_call([&](host::Context&) { descriptor(handle).get(attribute, value, bytes, written); });        \
  }
WARPSIM_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, layouts)
WARPSIM_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, matmuls)
WARPSIM_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t, transforms)
WARPSIM_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, preferences)
#undef WARPSIM_DESCRIPTOR

Status cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows, uint64_t columns,
                                  int64_t ld) {
  return blas_call([&](host::Context&) { layouts().create(layout, layout_values(type, rows, columns, ld)); });
}

Status cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t bytes, cudaDataType type, uint64_t rows,
                                         uint64_t columns, int64_t ld) {
  return blas_call(
      [&](host::Context&) { layouts().initialise(layout, bytes, layout_values(type, rows, columns, ld)); });
}

Status cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* matmul, cublasComputeType_t compute, cudaDataType scale) {
  return blas_call([&](host::Context&) { matmuls().create(matmul, matmul_values(compute, scale)); });
}

Status cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t matmul, size_t bytes, cublasComputeType_t compute,
                                       cudaDataType scale) {
  return blas_call([&](host::Context&) { matmuls().initialise(matmul, bytes, matmul_values(compute, scale)); });
}

Status cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t* transform, cudaDataType scale) {
  return blas_call([&](host::Context&) { transforms().create(transform, transform_values(scale)); });
}

Status cublasLtMatrixTransformDescInit_internal(cublasLtMatrixTransformDesc_t transform, size_t bytes,
                                                cudaDataType scale) {
  return blas_call([&](host::Context&) { transforms().initialise(transform, bytes, transform_values(scale)); });
}

Status cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return blas_call([&](host::Context&) { preferences().create(preference, {}); });
}

Status cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference, size_t bytes) {
  return blas_call([&](host::Context&) { preferences().initialise(preference, bytes, {}); });
}
