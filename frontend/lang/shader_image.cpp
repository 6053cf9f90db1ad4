#include "frontend/lang/shader_image.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "frontend/data/binary_files.h"
#include "frontend/data/elements.h"
#include "frontend/data/picture.h"
#include "frontend/data/values.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::lang {
namespace {

using isa::Type;

double number_at(Type type, std::span<const std::byte> bytes, std::uint64_t index) {
  double number = 0;
  data::convert_element(type, &bytes[index * isa::bytes_of(type)], Type::f64, reinterpret_cast<std::byte*>(&number));
  return number;
}

void set_number(Type type, std::span<std::byte> bytes, std::uint64_t index, double number) {
  data::convert_element(Type::f64, reinterpret_cast<const std::byte*>(&number), type,
                        &bytes[index * isa::bytes_of(type)]);
}

/// The integer that a float image shows as 1.0, if data of this type is normalised; otherwise 1.
double white_of(Type image, Type data) {
  return image != Type::f32 ? 1 : data == Type::u8 ? UINT8_MAX : data == Type::u16 ? UINT16_MAX : 1;
}

/// Rounds and clamps to the range of a narrow integer type. NaN becomes its lowest value.
double saturate(double number, Type type) {
  if (isa::is_float(type) || isa::bits_of(type) > 16) return number;
  const double span = std::exp2(isa::bits_of(type)), lowest = isa::is_signed(type) ? -span / 2 : 0;
  return std::fmin(std::fmax(std::nearbyint(number), lowest), lowest + span - 1);
}

void write_png(const data::Buffer& buffer, std::span<const std::byte> bytes, support::OutputFile& file) {
  data::Picture picture{static_cast<std::uint32_t>(buffer.shape.at(1)), static_cast<std::uint32_t>(buffer.shape[0]),
                        static_cast<std::uint32_t>(buffer.shape.size() == 3 ? buffer.shape[2] : 1)};
  for (std::uint64_t index = 0; index < buffer.count(); ++index) {
    picture.samples.push_back(
        saturate(number_at(buffer.type, bytes, index) * white_of(buffer.type, Type::u8), Type::u8));
  }
  file.write(data::encode_png(picture));
}

data::Buffer from_png(sim::Device& device, const shader::Resource& image, const std::string& path) {
  if (image.dimensions != 2) throw isa::InputError("a PNG file can fill only a 2D image");
  const data::Picture picture = data::read_png(path);
  std::vector<std::uint64_t> shape{picture.height, picture.width};
  if (image.channels > 1) shape.push_back(image.channels);
  data::Buffer buffer = data::allocate_buffer(device, image.names[0], image.scalar, shape);
  const std::span<std::byte> bytes = buffer.writable(device);
  const double white = image.scalar == Type::f32 ? picture.white : 1;
  for (std::uint64_t index = 0, count = buffer.count(); index < count; ++index) {
    set_number(buffer.type, bytes, index, picture.samples[index / image.channels * 4 + index % image.channels] / white);
  }
  return buffer;
}

// A .npy file is saved in the type that was given.
data::Buffer converted(sim::Device& device, const data::Buffer& data, Type type) {
  data::Buffer buffer = data::allocate_buffer(device, data.name, type, data.shape);
  const std::span<const std::byte> from = data.contents(device);
  const std::span<std::byte> to = buffer.writable(device);
  const double white = white_of(type, data.type);
  for (std::uint64_t index = 0, count = data.count(); index < count; ++index) {
    set_number(type, to, index, number_at(data.type, from, index) / white);
  }
  device.free(data.address);
  const auto write = [data, white](const data::Buffer& texels, std::span<const std::byte> bytes,
                                   support::OutputFile& file) {
    std::vector<std::byte> saved(data.bytes());
    for (std::uint64_t index = 0, count = std::min(data.count(), texels.count()); index < count; ++index) {
      set_number(data.type, saved, index, saturate(number_at(texels.type, bytes, index) * white, data.type));
    }
    data::write_npy(data, saved, file);
  };
  buffer.formats.push_back({".npy", write});
  return buffer;
}

data::Buffer from_array(sim::Device& device, const shader::Resource& image, const std::string& value) {
  data::Buffer data = data::make_buffer(device, image.names[0], value);
  const bool has_channels = data.shape.size() == image.dimensions + 1 && data.shape.back() <= 4;
  if ((data.shape.size() != image.dimensions && !has_channels) || data.count() == 0 || data.count() > UINT32_MAX) {
    constexpr std::array<std::string_view, 3> shapes{"width", "height,width", "depth,height,width"};
    throw isa::InputError(fmt::format("{} is not the shape of this {}", data.description(), image.image_type),
                          fmt::format("give `{0}[{1}]`, or `{0}[{1},channels]` with up to 4 channels",
                                      data::element_type_name(image.scalar), shapes.at(image.dimensions - 1)));
  }
  if (image.is_cube &&
      (data.shape[1] != data.shape[2] || (image.is_layered ? data.shape[0] % 6 : data.shape[0] - 6) != 0)) {
    throw isa::InputError(fmt::format("{} is not the shape of this {}", data.description(), image.image_type),
                          "a cube is six square faces: +x, -x, +y, -y, +z and -z");
  }
  const bool is_float = isa::is_float(image.scalar);
  if (isa::bits_of(data.type) == 32 && isa::is_float(data.type) == is_float) return data;
  if (isa::is_float(data.type) != is_float && white_of(image.scalar, data.type) == 1) {
    throw isa::InputError(
        fmt::format("it holds {}, but the image holds {}", data::element_type_name(data.type),
                    is_float ? "floats" : "integers"),
        fmt::format("to convert a file's numbers, write `{}@FILE`", data::element_type_name(image.scalar)));
  }
  return converted(device, data, image.scalar);
}

}  // namespace

data::Buffer make_image(sim::Device& device, const shader::Resource& image, const std::string& value) {
  const bool is_png = value.starts_with('@') && support::extension_of(value) == ".png";
  data::Buffer buffer = is_png ? from_png(device, image, value.substr(1)) : from_array(device, image, value);
  if (image.dimensions == 2) buffer.formats.push_back({".png", write_png});
  return buffer;
}

std::string texel_name(const shader::Resource& image, const data::Buffer& texels, const sim::MemoryPlace& place) {
  const std::uint64_t channels = image_extent(image, texels, shader::Parameter::Part::channels);
  const std::uint64_t scalar = place.offset / isa::bytes_of(texels.type);
  std::vector<std::uint64_t> coordinates;
  for (std::uint64_t axis = image.dimensions, rest = scalar / channels; axis-- > 0; rest /= texels.shape[axis]) {
    coordinates.push_back(rest % texels.shape[axis]);
  }
  const std::string texel = fmt::format("{}[({})]", texels.name, fmt::join(coordinates, ","));
  return channels == 1 ? texel : fmt::format("{}.{}", texel, "xyzw"[scalar % channels]);
}

std::uint32_t image_extent(const shader::Resource& image, const data::Buffer& texels, shader::Parameter::Part part) {
  const std::size_t from_end =
      static_cast<std::size_t>(part) - static_cast<std::size_t>(shader::Parameter::Part::channels);
  const std::size_t axis = image.dimensions - from_end;
  return axis < texels.shape.size() ? texels.shape[axis] : 1;
}

}  // namespace warpsim::lang
