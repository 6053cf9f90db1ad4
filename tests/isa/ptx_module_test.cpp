#include "ptx_support.h"

using namespace warpsim::isa;
using namespace warpsim::isa::testing;
using Kind = Operand::Kind;

namespace {

std::vector<int> bytes_in(const Variable& variable) {
  std::vector<int> bytes;
  bytes.reserve(variable.initialiser.size());
  for (const std::byte byte : variable.initialiser) bytes.push_back(std::to_integer<int>(byte));
  return bytes;
}

}  // namespace

TEST_CASE("a file reads the same however it was saved") {
  const std::string plain = print_ptx(parse(".entry k {\nexit;\n}"));
  CHECK(print_ptx(parse("\xEF\xBB\xBF// gr\xC3\xB6\xC3\x9F"
                        "er }\r\n.entry k()\r\n{ /* \" } */\r\n\texit ;\r\n}\r\n")) == plain);
  CHECK(print_ptx(parse(std::string(".entry k{exit;}") + '\0')) == plain);
  CHECK(print_ptx(parse(".entry k{exit;} .section .debug_str { $L: .b8 95,0 // }\n }")) == plain);
  CHECK(parse("").functions.empty());
}

TEST_CASE("the header and a kernel's directives") {
  const Module module = parse(R"(.version 8.4 .target sm_75, debug .address_size 64
    .visible .entry k(.param .u64 .ptr .global .align 1 p, .param .align 16 .b8 s[32])
    .reqntid 128 .maxntid 16, 8 .minnctapersm 2 { .pragma "nounroll"; })");
  CHECK(module.version == "8.4");
  CHECK(module.target == "sm_75, debug");
  const Function& function = module.functions[0];
  CHECK(function.required_block == std::array<std::uint32_t, 3>{128, 1, 1});
  CHECK(function.largest_block == std::array<std::uint32_t, 3>{16, 8, 1});
  CHECK(module.variables[function.parameters[0].index].alignment == 8);
  CHECK(module.variables[function.parameters[1].index].size == 32);
}

TEST_CASE("variables and their initialisers") {
  const Module module = parse(R"(
    .global .s16 grid[][2] = {{1}, {-1, 3}}, one = 7;
    .const .v2 .u8 pair = {4, 5};
    .extern .shared .align 16 .b8 dynamic[];
    .global .attribute(.managed) .u64 table[3] = {f, generic(one)+2, 9};
    .global .u8 packed[] = {0xff00(grid), 0xff00(0x1234)};
    .func f {})");
  CHECK(module.variables[0].size == 8);
  CHECK(bytes_in(module.variables[0]) == std::vector{1, 0, 0, 0, 255, 255, 3, 0});
  CHECK(bytes_in(module.variables[1]) == std::vector{7, 0});
  CHECK(bytes_in(module.variables[2]) == std::vector{4, 5});
  CHECK(module.variables[3].is_extern);
  CHECK(module.variables[3].size == 0);
  const std::vector<Relocation>& table = module.variables[4].relocations;
  REQUIRE(table.size() == 2);
  CHECK(table[0].target.kind == Kind::function);
  CHECK((table[1].generic && table[1].offset == 8 && table[1].target.index == 1 && table[1].target.value == 2));
  const Variable& packed = module.variables[5];
  CHECK((packed.relocations[0].first_byte == 1 && packed.relocations[0].bytes == 1));
  CHECK(bytes_in(packed) == std::vector{0, 0x12});
}

TEST_CASE("blocks have their own registers and labels") {
  const Function function = parse(kernel(R"(
    { .reg .b32 t; again: mov.b32 t, 1; @%p1 bra again; }
    { .reg .b32 t; @%p1 bra again; mov.b32 t, 2; again: bra done; }
    done:)"))
                                .functions[0];
  CHECK(function.body[1].operands[0].index == 0);
  CHECK(function.body[2].operands[0].index == 4);
  CHECK(function.body[4].operands[0].index == 5);
  CHECK(function.body[5].is("ret"));
  CHECK(function.registers[function.body[0].operands[0].index].name !=
        function.registers[function.body[3].operands[0].index].name);
  CHECK(function.labels[0].name != function.labels[1].name);
}

TEST_CASE("a `ret` is added only where control could run off the end") {
  CHECK(parse(kernel("")).functions[0].body.size() == 1);
  CHECK(parse(kernel("exit;")).functions[0].body.size() == 1);
  CHECK(parse(kernel("@%p1 ret;")).functions[0].body.size() == 2);
}

TEST_CASE("only the registers that are used exist") {
  CHECK(parse(kernel(".reg .b32 x1<2000000000>; mov.b32 x11999999999, x10;")).functions[0].registers.size() == 2);
}

TEST_CASE("calls: declared, forward, aliased and indirect") {
  const Module module =
      parse(".func (.param .b32 r) twice(.param .b32 a); .func (.param .b32 r) other(.param .b32 a);" + kernel(R"(
    .param .b32 in, out;
    call.uni (out), other, (in);
    call (%f1), later, (1.0, %r1);
    shape: .callprototype (.param .b32 _) _ (.param .s16 _);
    call (out), %rd1, (-1), shape;
    list: .calltargets twice;
    call (%r1), %rd1, (in), list;)") +
            R"(
    .func (.reg .f32 r) later(.reg .f32 x, .reg .b32 y) { mov.f32 r, x; }
    .func (.param .b32 result) twice(.param .b32 x) { call (result), twice, (x); }
    .alias other, twice;)");
  REQUIRE(module.functions.size() == 4);
  CHECK(module.functions[0].is_defined);
  CHECK(module.variables[module.functions[0].parameters[0].index].name == "x");
  const std::vector<Instruction>& body = module.functions[2].body;
  CHECK(body[0].operands[1].index == 0);
  CHECK(body[0].operands[0].parts[0].written);
  CHECK(body[1].operands[2].parts[0].value == 0x3f800000);
  CHECK(body[2].operands[2].parts[0].value == 0xffff);
  CHECK(print_instruction(module, {2, 3}) == "call (%r1), %rd1, (in)");
  CHECK(module.functions[3].body[0].operands[1].index == module.functions[3].parameters[0].index);
}

TEST_CASE("brx.idx holds its labels") {
  const Operand list = first_instruction("t: .branchtargets b, a; brx.idx %r1, t; a: exit; b: exit;").operands[1];
  REQUIRE(list.parts.size() == 2);
  CHECK(list.parts[0].index == 2);
  CHECK(list.parts[1].index == 1);
}

TEST_CASE("source locations chain through inlining and end with their function") {
  const Module module = parse(kernel(R"(
    .loc 7 10 3
    .loc 2 20 5, function_name $L__info0, inlined_at 7 10 3
    .loc 2 30 1, function_name $L__info1+4, inlined_at 2 20 5
    trap; trap;
    .loc 9 1 1
    trap;)") + R"(.func f { ret; }
    .file 7 "C:\\src\\caf\303\251.cu", 1700000000, 512
    .file 2 "include" "util.h")");
  CHECK(module.files == std::vector<std::string>{"C:\\src\\caf\xC3\xA9.cu", "include/util.h"});
  const Location inner = module.locations[module.at({0, 1}).location];
  const Location middle = module.locations[inner.inlined_at];
  const Location outer = module.locations[middle.inlined_at];
  CHECK((inner.file == 1 && inner.line == 30 && middle.line == 20));
  CHECK((outer.file == 0 && outer.line == 10 && outer.column == 3 && outer.inlined_at == 0));
  CHECK(module.at({0, 2}).location == 0);
  CHECK(module.at({1, 0}).location == 0);
}

TEST_CASE("a statement that is refused is printed with the new names of what it uses") {
  const auto printed = [](const std::string& body) {
    return doctest::String(print_ptx(parse(".global .texref x; .global .u32 y;" + kernel(body))).c_str());
  };
  CHECK(printed("{ .reg .b32 x; mov.u32 x, %aggr_smem_size; } mov.u64 %rd1, x;") ==
        doctest::Contains("mov.u32 x_1, %aggr_smem_size;\n  mov.u64 %rd1, x;"));
  CHECK(printed("mov.u32 t, %aggr_smem_size; { .reg .b32 u, t; mov.u32 u, t; }") ==
        doctest::Contains("mov.u32 u, t_1;"));
  CHECK(printed("{ .local .u32 y; st.u32 [y], %aggr_smem_size; } st.u32 [y], %aggr_smem_size;") ==
        doctest::Contains("[y_1], %aggr_smem_size;\n  st.u32 [y], %aggr_smem_size;"));
}

TEST_CASE("printing keeps apart a local name and the global that it hides") {
  const Module original = parse(".global .u32 x;" + kernel("{ .local .u32 x; mov.u64 %rd1, x; } mov.u64 %rd1, x;"));
  const Module printed = parse(print_ptx(original));
  CHECK(printed.variables[printed.at({0, 0}).operands[1].index].space == Space::local);
  CHECK(printed.variables[printed.at({0, 1}).operands[1].index].space == Space::global);
}
