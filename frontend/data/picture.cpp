#include "frontend/data/picture.h"

#include <fmt/format.h>
#include <png.h>

#include <cstring>

#include "frontend/support/files.h"
#include "isa/error.h"

namespace warpsim::data {
namespace {

/// Direct3D's limit for a 2D texture.
constexpr std::uint32_t longest_side = 16384;

// libpng's simple interface converts 16-bit and gamma-tagged files, so reading takes the full one.
struct PngReader {
  explicit PngReader(std::string_view bytes) : rest(bytes) {
    png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
  }
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error = message;
    png_longjmp(png, 1);
  }

  static void supply(png_structp png, png_bytep to, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest;
    if (count > rest.size()) png_error(png, "the file is cut short");
    std::memcpy(to, rest.data(), count);
    rest.remove_prefix(count);
  }

  bool read() {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_read_fn(png, this, supply);
    png_set_user_limits(png, longest_side, longest_side);
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
    return true;
  }

  std::string_view rest;
  std::string error;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

}  // namespace

Picture read_png(const std::string& path) {
  const std::string bytes = support::read_file(path);
  PngReader reader(bytes);
  if (!reader.read()) throw isa::InputError(fmt::format("cannot read {} as a PNG file: {}", path, reader.error));
  const bool is_deep = png_get_bit_depth(reader.png, reader.info) == 16;
  const unsigned channels = png_get_channels(reader.png, reader.info);
  Picture picture{png_get_image_width(reader.png, reader.info), png_get_image_height(reader.png, reader.info)};
  picture.white = is_deep ? UINT16_MAX : UINT8_MAX;
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    const png_byte* row = png_get_rows(reader.png, reader.info)[y];
    for (std::size_t at = 0; at < std::size_t{picture.width} * channels; ++at) {
      picture.samples.push_back(is_deep ? row[2 * at] << 8 | row[2 * at + 1] : row[at]);
      if (channels == 3 && at % 3 == 2) picture.samples.push_back(picture.white);
    }
  }
  return picture;
}

std::string encode_png(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height};
  image.format = picture.channels == 1 ? PNG_FORMAT_GRAY : picture.channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  std::vector<png_byte> samples;
  for (std::size_t at = 0; at < picture.samples.size(); ++at) {
    samples.push_back(picture.samples[at]);
    if (picture.channels == 2 && at % 2 == 1) samples.push_back(0);
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
    throw isa::InputError(fmt::format("cannot make a PNG file: {}", image.message));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace warpsim::data
