#include "frontend/lang/shader_textures.h"

#include <fmt/format.h>

#include "frontend/lang/shader_image.h"
#include "frontend/lang/shader_sampler.h"
#include "isa/error.h"

namespace warpsim::lang {
namespace {

/// One level.
sim::Image image_of(const shader::Resource& texture, const data::Buffer& texels) {
  using enum sim::Image::Shape;
  using enum sim::TexelFormat::Number;
  using Part = shader::Parameter::Part;
  const unsigned axes = texture.dimensions - (texture.is_layered ? 1 : 0);
  sim::Image image{.shape = texture.is_cube ? cube : std::array{line, plane, volume}.at(axes - 1),
                   .is_layered = texture.is_layered,
                   .format = {.number = isa::is_float(texture.scalar) ? real : unsigned_integer,
                              .channels = static_cast<std::uint8_t>(image_extent(texture, texels, Part::channels))},
                   .size = {image_extent(texture, texels, Part::width), 1, 1}};
  if (texture.dimensions > 1) image.size[image.shape == line ? 2 : 1] = image_extent(texture, texels, Part::height);
  if (texture.dimensions > 2) image.size[2] = image_extent(texture, texels, Part::depth);
  constexpr std::uint32_t largest = 1 << 17;
  if (std::ranges::max(image.size) > largest)
    throw isa::InputError(fmt::format("`{}` is too large to sample: the limit of an axis is {}", texels.name, largest));
  image.levels[0] = {texels.address, image.size[0] * image.format.bytes()};
  return image;
}

}  // namespace

bool TextureBinder::take(const Assignment& argument) {
  return std::ranges::any_of(shader_.resources, [&](const shader::Resource& resource) {
    const std::string& name = resource.names[0];
    return argument.name.starts_with(name) && take_for(resource, argument.name.substr(name.size()), argument);
  });
}

bool TextureBinder::take_for(const shader::Resource& resource, std::string_view suffix, const Assignment& argument) {
  const auto require_new = [&](bool is_new) {
    if (!is_new) throw isa::InputError(fmt::format("`{}` is given twice", argument.name));
    return true;
  };
  if (resource.kind == shader::Resource::Kind::sampler ? suffix.empty() : resource.has_sampler && suffix == ".sampler")
    return require_new(samplers_.emplace(&resource, parse_sampler(argument.value)).second);
  for (std::uint32_t level = 1; level < sim::Image::most_levels && resource.is_texture; ++level) {
    if (suffix != fmt::format(".mip{}", level)) continue;
    shader::Resource named = resource;
    named.names = {argument.name};
    return require_new(
        levels_.emplace(std::pair(&resource, level), make_image(*prepared_.device, named, argument.value)).second);
  }
  return false;
}

std::uint32_t TextureBinder::count_levels(const shader::Resource& texture) const {
  std::uint32_t count = 1;
  while (levels_.contains({&texture, count})) ++count;
  if (const auto later = levels_.upper_bound({&texture, count});
      later != levels_.end() && later->first.first == &texture)
    throw isa::InputError(
        fmt::format("`{}` is given, but `{}.mip{}` is not", later->second.name, texture.names[0], count));
  return count;
}

sim::Address TextureBinder::make_texture(const shader::Resource& texture, const data::Buffer& texels) {
  sim::Image image = image_of(texture, texels);
  image.level_count = count_levels(texture);
  for (unsigned level = 1; level < image.level_count; ++level) {
    const data::Buffer& given = levels_.at({&texture, level});
    const sim::Image smaller = image_of(texture, given);
    const std::array size{image.size_at(level, 0), image.size_at(level, 1), image.size_at(level, 2)};
    if (smaller.size != size || smaller.format != image.format) {
      throw isa::InputError(
          fmt::format("{} is not the shape of `{}`", given.description(), given.name),
          "a level has half the size of the one before, rounded down, and the same layers and channels");
    }
    image.levels[level] = smaller.levels[0];
  }
  return store(texture, {sim::TextureObject::Kind::texture, image, sampler_of(texture)});
}

sim::Address TextureBinder::make_sampler(const shader::Resource& sampler) {
  return store(sampler, {.kind = sim::TextureObject::Kind::sampler, .sampler = sampler_of(sampler)});
}

sim::Sampler TextureBinder::sampler_of(const shader::Resource& resource) const {
  const auto given = samplers_.find(&resource);
  const bool name_may_tell = resource.kind == shader::Resource::Kind::sampler;
  sim::Sampler sampler =
      given != samplers_.end() ? given->second : default_sampler(name_may_tell ? resource.names[0] : "");
  sampler.normalised_coordinates = !resource.is_rectangle;
  return sampler;
}

sim::Address TextureBinder::store(const shader::Resource& resource, const sim::TextureObject& object) {
  const sim::Address handle = prepared_.device->allocate(sizeof object, resource.names[0] + ".object");
  prepared_.device->write(handle, std::as_bytes(std::span(&object, 1)));
  return handle;
}

}  // namespace warpsim::lang
