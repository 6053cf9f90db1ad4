#include "sim/texture.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstring>

#include "harness.h"
#include "isa/ptx/parser.h"

namespace warpsim::test {
namespace {

using sim::Cause;
using sim::Image;
using sim::TextureObject;
using AddressMode = sim::Sampler::AddressMode;
using Number = sim::TexelFormat::Number;
using Floats = std::vector<float>;

/// A device with one image. A kernel finds its texture in %rd1 and its surface in %rd2, and leaves its result in %f0.
class Rig {
 public:
  /// The image may have room for more than `texels`, which then stays uninitialised.
  template <class T = float>
  Rig(Image shape, const std::vector<T>& texels) : image(shape) {
    std::span<const std::byte> rest = std::as_bytes(std::span(texels));
    for (unsigned level = 0; level < image.level_count; ++level) {
      const std::uint32_t pitch = image.size_at(level, 0) * image.format.bytes();
      const std::size_t bytes = std::size_t{pitch} * image.size_at(level, 1) * image.size_at(level, 2);
      image.levels[level] = {device.allocate(bytes, "image"), pitch};
      const std::size_t given = std::min(bytes, rest.size());
      device.write(image.levels[level].texels, rest.first(given));
      rest = rest.subspan(given);
    }
  }

  Run run(const std::string& body, unsigned threads = 1, bool shortcuts = true) {
    const std::array<sim::Address, 2> handles{store(TextureObject::Kind::texture), store(TextureObject::Kind::surface)};
    const sim::Address data = device.allocate(16 + 4 * threads, "data");
    device.write(data, std::as_bytes(std::span(handles)));
    if (destroys_texture) device.free(handles[0]);
    const std::string ptx = kernel_around("ld.global.v2.u64 {%rd1, %rd2}, [%data]; cvt.rn.f32.u32 %f7, %t; " + body +
                                          "\nst.global.f32 [%mine+16], %f0;");
    const auto pointer = std::as_bytes(std::span(&data, 1));
    sim::Launch launch{.module = &device.load(std::make_shared<isa::Module>(isa::parse_ptx(ptx, "test.ptx")))};
    launch.block = {threads};
    launch.arguments.emplace_back(pointer.begin(), pointer.end());
    Run result{device.launch(launch, {.threads = 1, .shortcuts = shortcuts}), Words(threads)};
    std::memcpy(result.data.data(), device.read(data + 16, 4 * threads).data(), 4 * threads);
    return result;
  }

  Floats values(const std::string& body, unsigned threads = 1) {
    const Run result = run(body, threads);
    CHECK(result.summary() == "");
    CHECK(run(body, threads, false).data == result.data);
    Floats floats(threads);
    std::memcpy(floats.data(), result.data.data(), 4 * threads);
    return floats;
  }

  Cause cause(const std::string& body, unsigned threads = 1) {
    const Run result = run(body, threads);
    REQUIRE(result.findings.size() == 1);
    return result.findings[0].cause;
  }

  sim::Device device;
  Image image;
  sim::Sampler sampler;
  bool destroys_texture = false;

 private:
  sim::Address store(TextureObject::Kind kind) {
    const TextureObject object{kind, image, sampler};
    const sim::Address handle = device.allocate(sizeof object, "object");
    device.write(handle, std::as_bytes(std::span(&object, 1)));
    return handle;
  }
};

std::string fetch(std::string_view opcode, std::string_view coordinates, std::string_view rest = "") {
  return fmt::format("{} {{%f0, %f1, %f2, %f3}}, [%rd1, {{{}}}]{};", opcode, coordinates, rest);
}
std::string plane(std::string_view coordinates) { return fetch("tex.2d.v4.f32.f32", coordinates); }

TEST_CASE("each address mode places the texels beyond an edge") {
  Rig rig({.size = {4, 1, 1}}, Floats{1, 2, 3, 4});
  rig.sampler.normalised_coordinates = true;
  rig.sampler.border[0] = 9;
  const auto row = [&](AddressMode mode) {
    rig.sampler.address_modes[0] = mode;
    return rig.values("fma.rn.f32 %f6, %f7, 0.25, -0.375; " + plane("%f6, 0.5"), 8);
  };
  CHECK(row(AddressMode::wrap) == Floats{3, 4, 1, 2, 3, 4, 1, 2});
  CHECK(row(AddressMode::clamp) == Floats{1, 1, 1, 2, 3, 4, 4, 4});
  CHECK(row(AddressMode::mirror) == Floats{2, 1, 1, 2, 3, 4, 4, 3});
  CHECK(row(AddressMode::border) == Floats{9, 9, 1, 2, 3, 4, 9, 9});
  CHECK(rig.values("sub.s32 %r1, %t, 1; " + fetch("tex.2d.v4.f32.s32", "%r1, 0"), 6) == Floats{0, 1, 2, 3, 4, 0});
  CHECK(rig.values(fetch("tex.2d.v4.f32.f32", "0.1, 0.5", ", {2, 0}")) == Floats{3});
}

TEST_CASE("a linear filter has weights of whole 256ths, which are not the exact products") {
  Rig rig({.size = {2, 2, 1}}, Floats{0, 0, 0, 256});
  rig.sampler.blends_texels = true;
  CHECK(rig.values(plane("0.8, 1.5")) == Floats{77});
  CHECK(rig.values(plane("0.8, 0.8")) == Floats{23});
  Rig bytes({.format = {Number::signed_integer, 1}, .size = {2, 1, 1}}, std::vector<std::int8_t>{0, 127});
  bytes.sampler = {.blends_texels = true, .normalised_values = true};
  CHECK(bytes.values(plane("0.953125, 0.5")) == Floats{14847.0F / 32767});  // The nearest would be 14848.
}

TEST_CASE("levels are chosen by number or by gradients, and a gather gives four texels") {
  Rig rig({.size = {2, 2, 1}, .level_count = 2}, Floats{1, 2, 3, 4, 9});
  rig.sampler = {.normalised_coordinates = true, .blends_levels = true, .highest_level = 1};
  CHECK(rig.values("mul.f32 %f6, %f7, 0.5; " + fetch("tex.level.2d.v4.f32.f32", "0.0, 0.0", ", %f6"), 4) ==
        Floats{1, 5, 9, 9});
  CHECK(rig.values(fetch("tex.grad.2d.v4.f32.f32", "0.0, 0.0", ", {1.0, 0.0}, {0.0, 1.0}")) == Floats{9});
  CHECK(rig.values(fetch("tld4.r.2d.v4.f32.f32", "0.5, 0.5") +
                   "fma.rn.f32 %f0, %f0, 10.0, %f1; fma.rn.f32 %f0, %f0, 10.0, %f2; fma.rn.f32 %f0, %f0, 10.0, %f3;") ==
        Floats{3421});
  CHECK(rig.run("txq.level.width.b32 %f0, [%rd1], %t;", 3).data == Words{2, 1, 0});
  CHECK(rig.run("tex.2d.v2.f16x2.f32 {%f0, %f1}|%p1, [%rd1, {0.9, 0.0}]; @!%p1 trap;").data == Words{0x4000});
}

TEST_CASE("a seamless cube blends the faces that meet at an edge or a corner") {
  Rig rig({.shape = Image::Shape::cube, .size = {1, 1, 6}}, Floats{0, 0, 256, 0, 65536, 0});
  rig.sampler = {.blends_texels = true, .is_seamless = true};
  CHECK(rig.values(fetch("tex.cube.v4.f32.f32", "1.0, 0.932592, 0.949351, 0.0")) == Floats{81 + 84 * 256});
  rig.sampler.is_seamless = false;
  CHECK(rig.values(fetch("tex.cube.v4.f32.f32", "1.0, 0.932592, 0.949351, 0.0")) == Floats{0});
}

TEST_CASE("a surface access outside gives zero, is clamped or is a finding, by its mode") {
  Rig rig({.size = {2, 1, 1}}, Floats{5, 6});
  const auto load = [](std::string_view mode) {
    return fmt::format("mad.lo.s32 %r1, %t, 4, -4; suld.b.2d.b32.{} {{%f0}}, [%rd2, {{%r1, 0}}];", mode);
  };
  CHECK(rig.values(load("zero"), 4) == Floats{0, 5, 6, 0});
  CHECK(rig.values(load("clamp"), 4) == Floats{5, 5, 6, 6});
  CHECK(rig.cause(load("trap")) == Cause::outside_surface);
  CHECK(rig.cause("suld.b.2d.b32.zero {%f0}, [%rd2, {2, 0}];") == Cause::off_alignment);
  CHECK(rig.values("mov.f32 %f0, 7.0; setp.eq.u32 %p1, %t, 0; @%p1 suld.b.2d.b32.trap {%f0}, [%rd2, {%t, 0}];", 2) ==
        Floats{5, 7});
  CHECK(rig.run("sured.b.add.2d.u32.trap [%rd2, {0, 0}], 1; bar.sync 0; suld.b.2d.b32.trap {%f0}, [%rd2, {0, 0}];", 2)
            .data == Words(2, std::bit_cast<std::uint32_t>(5.0F) + 2));
}

TEST_CASE("a wrong handle, a wrong shape and freed texels are findings") {
  Rig rig({.size = {2, 1, 1}}, Floats{5, 6});
  for (const char* handle : {"0", "%rd2", "%data"})
    CHECK(rig.cause(fmt::format("mov.u64 %rd1, {}; ", handle) + plane("0.0, 0.0")) == Cause::invalid_object);
  CHECK(rig.cause(fetch("tex.3d.v4.f32.f32", "0.0, 0.0, 0.0, 0.0")) == Cause::wrong_geometry);
  rig.image.size[0] = 3;
  CHECK(rig.cause(plane("2.5, 0.0")) == Cause::outside_allocation);
  rig.device.free(rig.image.levels[0].texels);
  CHECK(rig.cause(plane("0.0, 0.0")) == Cause::freed_allocation);
  CHECK(rig.cause("sust.b.2d.b32.trap [%rd2, {0, 0}], {%t};") == Cause::freed_allocation);
  rig.destroys_texture = true;
  CHECK(rig.cause(plane("0.0, 0.0")) == Cause::invalid_object);
}

TEST_CASE("the checkers see the texels that have weight, and no others") {
  Rig rig({.size = {4, 1, 1}}, Floats{1, 2});
  rig.sampler.blends_texels = true;
  CHECK(rig.values("add.f32 %f6, %f7, 0.5; " + plane("%f6, 0.5"), 2) == Floats{1, 2});
  CHECK(rig.cause(plane("1.75, 0.5")) == Cause::stored_to_global);
  CHECK(rig.values(fetch("tld4.r.2d.v4.f32.f32", "2.0, 0.5")) == Floats{2});
  CHECK(rig.cause(fetch("tld4.r.2d.v4.f32.f32", "2.0, 0.5") + "mov.f32 %f0, %f1;") == Cause::stored_to_global);
  CHECK(rig.cause("suld.b.2d.b32.trap {%f6}, [%rd2, {12, 0}];" + plane("%f6, 0.5")) == Cause::forms_address);

  CHECK(rig.run("sust.b.2d.b32.trap [%rd2, {0, 0}], {%t};", 64).summary() == "error:race 1,1");
  const std::string store = "setp.eq.u32 %p1, %t, 0; @%p1 sust.b.2d.b32.trap [%rd2, {0, 0}], {%t};\nbar.sync 0;\n";
  CHECK(rig.cause(store + plane("0.5, 0.5"), 64) == Cause::read_only_path);
  CHECK(rig.values(store + plane("1.5, 0.5"), 64) == Floats(64, 2));
}

TEST_CASE("forms that do not run are refused by name") {
  Rig rig({}, Floats{1});
  CHECK_THROWS_WITH(rig.run(fetch("tex.2d.v4.f32.f32", "0.0, 0.0", ", %f7")),
                    "`tex.2d.v4.f32.f32 with a depth to compare` is not supported");
  CHECK_THROWS_WITH(rig.run("sust.p.2d.b32.trap [%rd2, {0, 0}], {%t};"), "`sust.p.2d.b32.trap` is not supported");
  rig.sampler.is_anisotropic = true;
  CHECK_THROWS_WITH(rig.run(fetch("tex.grad.1d.v4.f32.f32", "0.0", ", {1.0}, {1.0}")),
                    "anisotropic filtering is not supported");
}

}  // namespace
}  // namespace warpsim::test
