#pragma once

#include <cublasLt.h>

#include <map>
#include <memory>
#include <span>

namespace warpsim::libraries::lt {

struct Attribute {
  const char* name;
  int number;
  std::size_t bytes;
  std::int64_t initial;
};

/// A layout, the description of a product or of a transform, or a preference: each is a set of attributes.
class Descriptor {
 public:
  Descriptor(std::span<const Attribute> attributes, std::map<int, std::int64_t> values)
      : attributes_(attributes), changed_(std::move(values)) {}

  /// These throw CallFailure for an attribute that it lacks, or the wrong size.
  void set(int number, const void* value, std::size_t bytes);
  void get(int number, void* value, std::size_t bytes, std::size_t* written) const;

  /// As a signed number, whatever its size.
  std::int64_t operator[](int number) const;
  const char* name_of(int number) const { return attribute(number).name; }

  /// What the handle points to, unless the program has supplied that itself.
  std::shared_ptr<void> storage;

 private:
  const Attribute& attribute(int number) const;
  void require_size(int number, const void* value, std::size_t bytes) const;

  std::span<const Attribute> attributes_;
  std::map<int, std::int64_t> changed_;
};

/// These throw CallFailure unless the handle is that of a live descriptor of their kind.
Descriptor& descriptor(cublasLtMatrixLayout_t handle);
Descriptor& descriptor(cublasLtMatmulDesc_t handle);
Descriptor& descriptor(cublasLtMatrixTransformDesc_t handle);
Descriptor& descriptor(cublasLtMatmulPreference_t handle);

}  // namespace warpsim::libraries::lt
