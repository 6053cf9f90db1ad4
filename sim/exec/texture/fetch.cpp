// tex and tld4. The lanes of a chunk that use one object and one pair of levels go through the stages together: from
// coordinates to taps, from taps to texels, and from texels to values.
#include "isa/error.h"
#include "sim/base/vector_target.h"
#include "sim/exec/compute/half.h"
#include "sim/exec/texture/handlers.h"
#include "sim/exec/texture/levels.h"
#include "sim/exec/texture/objects.h"
#include "sim/exec/texture/texel_reader.h"
#include "sim/exec/texture/values.h"

namespace warpsim::sim::texture {
namespace {

using Channels = std::array<Words, 4>;

/// A fetch by some lanes of one chunk from one texture.
class Fetch {
 public:
  Fetch(const Step& step, std::byte* registers, TexelReader& reader, const Image& image, const Sampler& sampler,
        unsigned chunk)
      : step_(step),
        instruction_(*step.instruction),
        registers_(registers),
        reader_(reader),
        image_(image),
        sampler_(sampler),
        chunk_(chunk) {}

  /// Gives zero in every channel.
  void skip(ChunkMask lanes) const { write({}, lanes); }

  void run(ChunkMask lanes) const {
    const bool gathers = instruction_.is(Op::tld4), is_cube = image_.shape == Image::Shape::cube;
    if (instruction_.type() == isa::Type::s32 && !is_cube) return load(lanes);
    const Lanes<std::int32_t> levels = image_.level_count == 1 || gathers ? Lanes<std::int32_t>{} : fixed_levels(lanes);
    Position position = read_position();
    if (is_cube) project_on_faces(position, lanes);
    if (gathers) return gather(position, lanes);
    for_each_group(
        lanes, [&](unsigned lane) { return levels[lane] >> fraction_bits; },
        [&](ChunkMask group, unsigned leader) { sample(position, levels[leader] >> fraction_bits, levels, group); });
  }

 private:
  template <class T>
  ChunkReader<T> source(unsigned position) const {
    return {step_.in[position], registers_, chunk_};
  }

  Lanes<std::int32_t> layers() const {
    const auto given = source<std::uint32_t>(Source::layer);
    const std::uint32_t last = image_.layers() - 1;
    return by_lane([&](unsigned lane) { return static_cast<std::int32_t>(std::min(given[lane], last)); });
  }

  /// Only their low bits count: four, or six in a gather. A cube takes none.
  Lanes<std::int32_t> offsets(unsigned axis) const {
    const auto given = source<std::uint32_t>(Source::offsets + axis);
    const int spare = instruction_.is(Op::tld4) ? 26 : 28;
    const std::uint32_t used = image_.shape == Image::Shape::cube ? 0 : ~0U;
    return by_lane([&](unsigned lane) { return static_cast<std::int32_t>((given[lane] & used) << spare) >> spare; });
  }

  Position read_position() const {
    Position position;
    position.slice = layers();
    for (unsigned axis = 0; axis < (image_.shape >= Image::Shape::volume ? 3 : 2); ++axis) {
      const auto given = source<float>(Source::coordinates + axis);
      position.coordinates[axis] = by_lane([&](unsigned lane) { return given[lane]; });
      position.offsets[axis] = offsets(axis);
    }
    // A line is read as a plane at y = 0, where a border shows. Layers of lines have no such axis.
    if (image_.shape == Image::Shape::line && image_.is_layered) position.coordinates[1].fill(0.5F);
    return position;
  }

  [[gnu::noinline]] Lanes<std::int32_t> fixed_levels(ChunkMask lanes) const {
    Lanes<std::int32_t> levels{};
    for (const unsigned lane : SetBits{lanes}) {
      const auto vector = [&](unsigned first) {
        return Vector{source<float>(first)[lane], source<float>(first + 1)[lane], source<float>(first + 2)[lane]};
      };
      std::optional<float> level;
      if (instruction_.has(Modifier::level)) level = source<float>(Source::detail)[lane];
      if (instruction_.has(Modifier::grad))
        level =
            level_of_gradients(image_, vector(Source::coordinates), vector(Source::detail), vector(Source::detail + 3));
      const std::int32_t fixed = fixed_level(image_, sampler_, level);
      levels[lane] = blends_levels() ? fixed : (fixed + whole_weight / 2) / whole_weight * whole_weight;
    }
    return levels;
  }

  Encoding encoding(unsigned channel) const { return encoding_of(image_.format, sampler_, channel); }
  bool may_blend() const { return encoding(0) != Encoding::integer; }
  bool blends_levels() const { return may_blend() && sampler_.blends_levels && image_.level_count > 1; }

  std::uint32_t absent_channel(unsigned channel) const {
    if (channel != 3 || !sampler_.is_opaque) return 0;
    return encoding(0) == Encoding::integer ? 1 : to_word(1.0F);
  }

  /// Writes `value(channel)` for the channels that the format has.
  template <class Value>
  void write_texel(ChunkMask lanes, Value&& value) const {
    Channels values;
    for (unsigned channel = 0; channel < values.size(); ++channel) {
      if (channel < image_.format.channels) {
        values[channel] = value(channel);
      } else {
        values[channel].fill(absent_channel(channel));
      }
    }
    write(values, lanes);
  }

  /// `levels` has the fractions by which the lanes lie between `level` and the next.
  void sample(const Position& position, unsigned level, const Lanes<std::int32_t>& levels, ChunkMask lanes) const {
    const Filter filter = may_blend() && sampler_.blends_texels ? Filter::linear : Filter::nearest;
    const auto upper = by_lane([&](unsigned lane) { return levels[lane] % whole_weight; });
    const auto lower = by_lane([&](unsigned lane) { return whole_weight - upper[lane]; });
    Taps taps;
    for (unsigned next = 0; next < (blends_levels() && level + 1 < image_.level_count ? 2 : 1); ++next)
      add_taps(taps, image_, sampler_, filter, level + next, position, next == 0 ? lower : upper, lanes);
    for (Tap& tap : taps) {
      const ChunkMask weighty = lanes & lanes_where([&](unsigned lane) { return tap.weights[lane] != 0; });
      reader_.read(tap, image_, sampler_, {.count = image_.format.channels}, chunk_, weighty);
    }
    write_texel(lanes, [&](unsigned channel) {
      return filter == Filter::linear || blends_levels() ? blend(encoding(channel), {taps.data(), taps.size()}, channel)
                                                         : decode(encoding(channel), taps[0].channels[channel]);
    });
  }

  [[gnu::noinline]] void gather(const Position& position, ChunkMask lanes) const {
    const unsigned channel = instruction_.has(Modifier::g)   ? 1
                             : instruction_.has(Modifier::b) ? 2
                             : instruction_.has(Modifier::a) ? 3
                                                             : 0;
    constexpr std::array corners{2, 3, 1, 0};
    Taps taps;
    add_taps(taps, image_, sampler_, Filter::gather, 0, position, by_lane([](unsigned) { return whole_weight; }),
             lanes);
    Channels values;
    if (channel >= image_.format.channels) {
      for (Words& words : values) words.fill(absent_channel(channel));
      return write(values, lanes);
    }
    for (unsigned result = 0; result < values.size(); ++result) {
      Tap& tap = taps[corners[result]];
      reader_.read(tap, image_, sampler_, {channel, 1, result}, chunk_, lanes);
      values[result] = decode(encoding(channel), tap.channels[channel]);
    }
    if (image_.shape == Image::Shape::cube && encoding(channel) != Encoding::integer) {
      // A texel that a cube's corner lacks has lent its weight to the other three, and is their blend.
      Taps loans = taps;
      for (Tap& tap : loans)
        tap.weights = by_lane([&](unsigned lane) { return std::max(tap.weights[lane] - whole_weight, 0); });
      const Words blended = blend(encoding(channel), {loans.data(), loans.size()}, channel);
      for (unsigned result = 0; result < values.size(); ++result) {
        const ChunkMask lacking = lanes_where([&](unsigned lane) { return taps[corners[result]].weights[lane] == 0; });
        write_lanes(values[result].data(), lacking, [&](unsigned lane) { return blended[lane]; });
      }
    }
    write(values, lanes);
  }

  /// With whole numbers for coordinates there is no filter and no address mode: outside the image lies zero.
  void load(ChunkMask lanes) const {
    const auto levels = source<std::uint32_t>(instruction_.has(Modifier::level) ? Source::detail : Source::layer);
    const auto level_of = [&](unsigned lane) { return instruction_.has(Modifier::level) ? levels[lane] : 0; };
    for_each_group(lanes, level_of, [&](ChunkMask group, unsigned leader) {
      Tap tap;
      tap.level = level_of(leader);
      if (tap.level >= image_.level_count) return skip(group);
      ChunkMask inside = group;
      const auto texels_on = [&](unsigned axis) {
        const auto given = source<std::uint32_t>(Source::coordinates + axis);
        const Lanes<std::int32_t> moves = offsets(axis);
        const auto texels =
            by_lane([&](unsigned lane) { return static_cast<std::int32_t>(given[lane] + moves[lane]); });
        const std::uint32_t size = image_.size_at(tap.level, axis);
        inside &= lanes_where([&](unsigned lane) { return static_cast<std::uint32_t>(texels[lane]) < size; });
        return texels;
      };
      tap.x = texels_on(0);
      tap.y = texels_on(1);
      tap.z = image_.shape == Image::Shape::volume ? texels_on(2) : layers();
      reader_.read(tap, image_, sampler_, {.count = image_.format.channels}, chunk_, inside);
      write_texel(group, [&](unsigned channel) { return decode(encoding(channel), tap.channels[channel]); });
    });
  }

  void write(const Channels& values, ChunkMask lanes) const {
    const isa::Type type = instruction_.mnemonic->types.front();
    if (type == isa::Type::f16 || type == isa::Type::f16x2) return write_halves(values, lanes);
    for (unsigned result = 0; result < values.size(); ++result) {
      write_lanes(step_.out[result].in<std::uint32_t>(registers_, chunk_), lanes,
                  [&](unsigned lane) { return values[result][lane]; });
    }
  }

  [[gnu::noinline]] void write_halves(const Channels& values, ChunkMask lanes) const {
    const auto half = [&](unsigned channel, unsigned lane) {
      return compute::F16::from_float(from_word<float>(values[channel][lane]));
    };
    const bool are_paired = step_.results.size() == 2;
    for (unsigned result = 0; result < step_.results.size(); ++result) {
      write_lanes(step_.out[result].in<std::uint32_t>(registers_, chunk_), lanes, [&](unsigned lane) {
        return are_paired ? half(2 * result, lane) | half(2 * result + 1, lane) << 16 : half(result, lane);
      });
    }
  }

  const Step& step_;
  const isa::Instruction& instruction_;
  std::byte* registers_;
  TexelReader& reader_;
  const Image& image_;
  const Sampler& sampler_;
  unsigned chunk_;
};

[[noreturn, gnu::noinline]] void refuse_anisotropy(const Step& step, const Block& block) {
  throw isa::InputError("anisotropic filtering is not supported", "leave the texture's `maxAnisotropy` at 0 or 1",
                        block.program.module->position(step.instruction->line));
}

void fetch(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  ObjectReader textures(step, block, TextureObject::Kind::texture), samplers(step, block, TextureObject::Kind::sampler);
  TexelReader reader(step, block);
  const bool has_own_sampler = step.instruction->operands[1].parts.size() > 2;
  for (const unsigned chunk : threads.chunks()) {
    const ChunkReader<Address> texture_of(step.in[Source::object], registers, chunk);
    const ChunkReader<Address> sampler_of(step.in[Source::sampler], registers, chunk);
    const auto objects_of = [&](unsigned lane) { return std::pair(texture_of[lane], sampler_of[lane]); };
    const bool are_shared = step.in[Source::object].step == 0 && step.in[Source::sampler].step == 0;
    for (ChunkMask rest = threads.masks[chunk]; rest != 0;) {
      const unsigned leader = std::countr_zero(rest), thread = chunk * chunk_lanes + leader;
      const ChunkMask lanes =
          are_shared ? rest : rest & lanes_where([&](unsigned lane) { return objects_of(lane) == objects_of(leader); });
      rest &= ~lanes;
      const TextureObject& texture = textures.read(texture_of[leader], thread);
      const Sampler& sampler = (has_own_sampler ? samplers.read(sampler_of[leader], thread) : texture).sampler;
      if (sampler.is_anisotropic && step.instruction->has(Modifier::grad)) refuse_anisotropy(step, block);
      const Fetch group(step, registers, reader, texture.image, sampler, chunk);
      if (check_geometry(step, thread, lane_count(lanes), block, texture.image)) {
        group.run(lanes);
      } else {
        group.skip(lanes);
      }
    }
  }
}

}  // namespace

Handler fetch_handler() { return vector_code<fetch>(); }

}  // namespace warpsim::sim::texture
