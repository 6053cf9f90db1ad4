#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "isa/type.h"

namespace warpsim::shader {

/// One scalar of a uniform.
struct Slot {
  std::uint64_t offset = 0;  ///< In the block.
  isa::Type type = isa::Type::u32;
  bool is_bool = false;
  std::optional<std::uint64_t> default_bits;
};

/// A member of a block.
struct Field {
  std::string name, type;
  std::uint64_t offset = 0, size = 0;
  std::string strides;        ///< In words; empty if it is neither an array nor a matrix.
  std::vector<Field> fields;  ///< Of a struct, or of the first element of an array of structs.
  std::vector<Slot> slots;    ///< Of a uniform, in the order of a constructor's arguments.
  bool used = false;
};

struct Resource {
  enum class Kind : std::uint8_t { storage_buffer, uniform_block, push_constants, sampler, image };

  Kind kind = Kind::storage_buffer;
  std::vector<std::string> names;  ///< Never empty. Findings use the first.
  std::optional<std::uint32_t> binding;
  std::uint32_t set = 0;
  bool used = false;    ///< By the entry point.
  bool hidden = false;  ///< The compiler made the block, and the user knows only its members.

  /// Compilers lay it out differently, so the bytes that an application pushes would be misread.
  bool has_disputed_layout = false;

  std::vector<Field> fields;
  std::uint64_t size = 0;          ///< Without the runtime array, which starts there.
  std::uint64_t array_stride = 0;  ///< Of the runtime array, if there is one.
  isa::Type scalar = isa::Type::u32;

  // An image is an array of shape ([depth,] [height,] width, channels) of 32-bit scalars.
  std::string image_type;
  unsigned dimensions = 0;
  unsigned channels = 4;  ///< The most that its format has.
  bool is_cube = false;   ///< Its depth counts faces.
  bool is_layered = false;
  bool is_texture = false;    ///< It is only read, and may have mip levels.
  bool has_sampler = false;   ///< One of its own, as GLSL's `sampler2D` has.
  bool is_rectangle = false;  ///< It is sampled at coordinates that count texels.

  /// An earlier resource with the same binding. The two are views of the same memory.
  std::optional<std::size_t> view_of;

  bool is_uniform() const { return kind == Kind::uniform_block || kind == Kind::push_constants; }
};

/// What the launch must pass for one parameter of the kernel. An `object` is the handle of a sim::TextureObject.
struct Parameter {
  enum class Part : std::uint8_t { address, contents, length, channels, width, height, depth, bytes, levels, object };

  std::size_t resource = 0;
  Part part = Part::address;

  static bool is_wide(Part part) { return part == Part::address || part == Part::object; }
};

struct SpecConstant {
  std::vector<std::string> names;
  Slot slot;
};

/// A shader as a PTX kernel, and how to call it.
struct Lowered {
  std::string ptx;
  std::array<std::uint32_t, 3> workgroup_size{};
  std::vector<Resource> resources;
  std::vector<Parameter> parameters;
  std::vector<SpecConstant> spec_constants;
  report::PlaceNamer
      name_place;  ///< For shared and local variables, and storage buffers labelled with their first name.
  std::vector<std::string> warnings;
  isa::debug::Info debug_info;
};

/// The first line of a resource's description, such as "storage buffer `sums` (block Sums, binding 1)".
std::string title_of(const Resource& resource);
/// The workgroup size, and every resource and specialisation constant with its layout.
std::string describe(const Lowered& shader);

}  // namespace warpsim::shader
