#pragma once

#include <map>

#include "frontend/lang/prepared_launch.h"
#include "frontend/lang/shader/lower/interface.h"
#include "sim/texture.h"

namespace warpsim::lang {

/// Collects the arguments that give samplers and mip levels, and makes the objects that a shader samples through.
/// Throws isa::InputError.
class TextureBinder {
 public:
  TextureBinder(PreparedLaunch& prepared, const shader::Lowered& shader) : prepared_(prepared), shader_(shader) {}

  /// False unless its name is `SAMPLER`, `TEXTURE.sampler` or `TEXTURE.mipN`.
  bool take(const Assignment& argument);

  std::uint32_t count_levels(const shader::Resource& texture) const;
  sim::Address make_texture(const shader::Resource& texture, const data::Buffer& texels);
  sim::Address make_sampler(const shader::Resource& sampler);

 private:
  bool take_for(const shader::Resource& resource, std::string_view suffix, const Assignment& argument);
  sim::Sampler sampler_of(const shader::Resource& resource) const;
  sim::Address store(const shader::Resource& resource, const sim::TextureObject& object);

  PreparedLaunch& prepared_;
  const shader::Lowered& shader_;
  std::map<const shader::Resource*, sim::Sampler> samplers_;
  std::map<std::pair<const shader::Resource*, std::uint32_t>, data::Buffer> levels_;  // From level 1 on.
};

}  // namespace warpsim::lang
