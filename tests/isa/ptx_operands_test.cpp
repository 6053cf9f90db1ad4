#include "ptx_support.h"

using namespace warpsim::isa;
using namespace warpsim::isa::testing;
using Kind = Operand::Kind;

namespace {

/// The type of each leaf, with `=` before those that are written.
std::string leaves(const std::string& statement) {
  std::string text;
  for (const Operand& operand : first_instruction(statement).operands) {
    for_each_leaf(operand, [&](const Operand& leaf) {
      text += std::string(text.empty() ? "" : " ") + (leaf.written ? "=" : "") + std::string(name_of(leaf.type));
    });
  }
  return text;
}

std::uint64_t last_value(const std::string& statement) { return first_instruction(statement).operands.back().value; }

}  // namespace

TEST_CASE("leaves have the type that the instruction uses") {
  CHECK(leaves("shl.b64 %rd1, %rd2, 3;") == "=b64 b64 u32");
  CHECK(leaves("mad.wide.s32 %rd1, %r1, %r2, %rd2;") == "=s64 s32 s32 s64");
  CHECK(leaves("mov.b64 {%f1, _}, %rd1;") == "=b32 =b32 b64");
  CHECK(leaves("ld.global.v2.u8 {%r1, %r2}, [%u1];") == "=u8 =u8 u32");
  CHECK(leaves("st.v2.u32 [%rd1], {%f1, 0f3F800000};") == "b64 u32 u32");
  CHECK(leaves("setp.lt.and.f32 %p1|%p2, %f1, %r1, !%p3;") == "=pred =pred f32 f32 pred");
  CHECK(leaves("cvt.rn.f16x2.f32 %r1, %f1, %f2;") == "=f16x2 f32 f32");
  CHECK(leaves("bar.red.popc.u32 %r1, 0, %p1;") == "=u32 u32 pred");
  CHECK(leaves("bar.red.popc.u32 %r1, 0, 64, %p1;") == "=u32 u32 u32 pred");
  CHECK(leaves("cp.async.ca.shared.global.L2::cache_hint [%r1], [%rd1], 4, %p1, %rd2;") == "b32 b64 u32 pred b64");
  CHECK(leaves("vote.sync.ballot.b64 %rd1, %p1, %rd2;") == "=b64 pred b64");
  CHECK(leaves("bar.warp.sync -1;") == "b32");
}

TEST_CASE("immediates are converted to their type") {
  CHECK(last_value("mov.s16 %h1, -1;") == 0xffff);
  CHECK(last_value("mov.u32 %r1, 017;") == 15);
  CHECK(last_value("mov.u32 %r1, 0b101U;") == 5);
  CHECK(last_value("mov.u32 %r1, 0x1e+1;") == 31);
  CHECK(last_value("mov.u32 %r1, (1 << 4) + 2 * 3 - ~0;") == 23);
  CHECK(last_value("mov.s32 %r1, -7 / 2 < 0 ? -8 >> 1 : 1;") == 0xfffffffc);
  CHECK(last_value("mov.s64 %rd1, (.s64)0x8000000000000000 / -1;") == 0x8000000000000000);
  CHECK(last_value("mov.pred %p1, -1;") == 1);
  CHECK(last_value("mov.f32 %f1, -1.5e+0;") == 0xbfc00000);
  CHECK(last_value("mov.f32 %f1, 0f7FA00001;") == 0x7fa00001);
  CHECK(last_value("mov.f32 %f1, 0d3FF0000000000000;") == 0x3f800000);
  CHECK(last_value("mov.b32 %r1, -0f3F800000;") == 0xbf800000);
  CHECK(last_value("mov.f64 %rd1, .5;") == 0x3fe0000000000000);
}

TEST_CASE("an address is a base and a signed offset") {
  CHECK(last_value("ld.u32 %r1, [%r2+-4];") == std::uint64_t(-4));
  CHECK(last_value("ld.u32 %r1, [%rd1-4+1];") == std::uint64_t(-3));
  CHECK(last_value(".shared .u32 a[4]; ld.shared.u32 %r1, a[3];") == 12);
  CHECK(last_value(".shared .u32 a[4]; mov.u32 %r1, a+8;") == 8);
  const Operand named = first_instruction("ld.param.u32 %r1, [data+4];").operands[1];
  CHECK(named.value == 4);
  CHECK(named.parts[0].kind == Kind::variable);
  CHECK(named.parts[0].value == 0);
  CHECK(first_instruction("ld.local.u32 %r1, [64];").operands[1].parts[0].value == 64);
}

TEST_CASE("guards, special registers and one-element vectors") {
  const Instruction guarded = first_instruction("@!%p1 mov.u32 %r1, WARP_SZ;");
  CHECK(guarded.guard.value_or(Operand()).negated);
  CHECK(guarded.operands[1].index == static_cast<unsigned>(SpecialRegister::warp_size));
  CHECK(first_instruction("mov.u32 %r1, %ctaid.y;").operands[1].index ==
        static_cast<unsigned>(SpecialRegister::ctaid_y));
  CHECK(first_instruction("ld.global.b32 { %r1 }, [ %rd1 + 0 ];").operands[0].kind == Kind::vector);
  CHECK(first_instruction("ld .global .b32 %r1, [%rd1];").mnemonic->spelling == "ld.global.b32");
}

TEST_CASE("a vector register is a scalar register per element") {
  const Function function = parse(kernel(".reg .v4 .f32 v; mov.f32 v.z, v.r; st.v4.f32 [%rd1], v;")).functions[0];
  const std::vector<Operand>& whole = function.body[1].operands[1].parts;
  REQUIRE(whole.size() == 4);
  CHECK(function.body[0].operands[0].index == whole[2].index);
  CHECK(function.body[0].operands[1].index == whole[0].index);
  CHECK(function.registers.size() == 5);
}

TEST_CASE("real PTX that does not run is kept, with the name of what is refused") {
  const auto refused = [](const std::string& statement) {
    const Instruction instruction = parse(".global .texref image;" + kernel(statement)).functions[0].body[0];
    CHECK(instruction.category() == Category::unsupported);
    CHECK(instruction.operands.empty());
    return instruction.unsupported;
  };
  CHECK(refused("tex.2d.v4.f32.f32 {%f1,%f2,%f3,%f4}, [image, {%f5, %f6}];") == "image");
  CHECK(refused("mov.u64 %rd1, image;") == "image");
  CHECK(refused("{ .reg .b32 %r1; mov.u32 %r1, %aggr_smem_size; } mov.u32 %r1, 0;") == "%aggr_smem_size");
  CHECK(refused(".reg .b128 wide; atom.exch.b128 wide, [%rd1], wide;") == "atom.exch.b128");
  CHECK(refused("cvt.rn.satfinite.e2m3x2.f32 %h1, %f1, %f2;") == "cvt.rn.satfinite.e2m3x2.f32");
  CHECK(refused("tcgen05.fence::before_thread_sync;") == "tcgen05");
  CHECK(refused("cp.async.bulk.ignore_oob [%r1], [%rd1], %r2;") == "cp.async.bulk.ignore_oob");
}

TEST_CASE("sums, indices and selectors print as they were written") {
  for (const std::string statement :
       {"add.u32 %r1, %r2+4, %laneid+-1", "ld.shared.u32 %r1, [a[%r2]+4]", "mov.u64 %rd1, a[%rd2]+8",
        "vmad.s32.s32.u32 %r1, -%r2.b1, %r3.h0, %r4", "vadd4.u32.u32.u32 %r1.b310, %r2.b7654, %r3, %r4"}) {
    CHECK(print_instruction(parse(kernel(".shared .u32 a[8];" + statement + ";")), {0, 0}) == statement);
  }
}

TEST_CASE("sums, signs and selectors are errors where ptxas does not take them") {
  for (const char* statement :
       {"add.u32 %r1+1, %r2, 1;", "add.f32 %f1, %f2+4, %f1;", "add.u32 %r1, %r2*2, 1;", "add.u32 %r1, %r2.b0, 1;",
        "vadd.u32.u32.u32 %r1, -%r2, %r3;", "vadd.u32.u32.u32 %r1, %r2.h2, %r3;", "vadd.u32.u32.u32 %r1.b0, %r2, %r3;",
        "vadd2.u32.u32.u32 %r1, %r2.b10, %r3, %r4;", "vadd4.u32.u32.u32 %r1.b4, %r2, %r3, %r4;"}) {
    CAPTURE(statement);
    CHECK_THROWS_AS(parse(kernel(statement)), InputError);
  }
}

TEST_CASE("line markers are passed over, and a list of branch targets may be numbered") {
  const Module module =
      parse("# 5 \"a.ptx\"\n" + kernel("#line 7\n list: .branchtargets L<2>; brx.idx %r1, list; L0: ret; L1:"));
  const std::vector<Operand>& targets = module.at({0, 0}).operands[1].parts;
  REQUIRE(targets.size() == 2);
  CHECK(targets[1].index == 2);
}
