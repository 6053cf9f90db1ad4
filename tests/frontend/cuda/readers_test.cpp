#include <doctest/doctest.h>
#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "frontend/host/code/fat_binary.h"
#include "frontend/lang/cuda/build_cache.h"
#include "frontend/lang/cuda/source_scan.h"
#include "isa/ptx/printer.h"
#include "isa/symbols/link.h"

namespace warpsim::cuda {
namespace {

constexpr std::uint64_t lz4 = 0x2000, zstd = 0x8000;

template <class Number>
void put(std::string& bytes, std::size_t offset, Number value) {
  std::memcpy(bytes.data() + offset, &value, sizeof value);
}

std::string entry(std::uint16_t kind, std::uint32_t architecture, const std::string& text, std::uint64_t flags = 0) {
  std::string payload = text;
  payload.resize(text.size() + 100);
  std::uint32_t size = text.size();
  if (flags == zstd) size = ZSTD_compress(payload.data(), payload.size(), text.data(), text.size(), 1);
  if (flags == lz4) size = LZ4_compress_default(text.data(), payload.data(), text.size(), payload.size());
  std::string header(80, '\0');
  put(header, 0, kind);
  put<std::uint32_t>(header, 4, header.size());
  put<std::uint64_t>(header, 8, payload.size());
  put(header, 16, size);
  put(header, 28, architecture);
  put(header, 40, flags);
  put<std::uint64_t>(header, 56, text.size());
  return header + payload;
}

std::string container(const std::string& entries) {
  std::string header(16, '\0');
  put<std::uint32_t>(header, 0, 0xba55ed50);
  put<std::uint16_t>(header, 6, header.size());
  put<std::uint64_t>(header, 8, entries.size());
  return header + entries;
}

TEST_CASE("a fat binary gives its PTX, however that is compressed") {
  const std::string text = ".version 8.0 " + std::string(300, '/');
  for (const std::uint64_t flags : {std::uint64_t{0}, lz4, zstd}) {
    const std::string bytes = container(entry(2, 80, "machine code") + entry(1, 80, text, flags));
    CHECK(host::fat_binary::at(bytes.c_str()) == bytes);
    CHECK(host::fat_binary::extract_ptx(bytes).value().text == text);
  }
  CHECK(!host::fat_binary::at("//"));
}

TEST_CASE("the PTX nearest to sm_80 is taken, and from below if possible") {
  CHECK(host::fat_binary::extract_ptx(container(entry(1, 52, "52") + entry(1, 86, "86") + entry(1, 75, "75")))
            .value()
            .text == "75");
  CHECK(host::fat_binary::extract_ptx(container(entry(1, 100, "100") + entry(1, 90, "90"))).value().text == "90");
  CHECK(!host::fat_binary::extract_ptx(container(entry(2, 80, "machine code"))));
  CHECK(!host::fat_binary::extract_ptx(container("")));
}

TEST_CASE("a damaged fat binary is refused") {
  const std::string whole = container(entry(1, 80, std::string(300, 'x'), zstd));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK_THROWS_AS(host::fat_binary::extract_ptx(whole.substr(0, size)), isa::InputError);
  }
  // The header's size, the payload's, the compressed and decompressed sizes, and the frame itself.
  for (const std::size_t offset : {20, 24, 32, 72, 96}) {
    std::string damaged = whole;
    put<std::uint32_t>(damaged, offset, 0xfffffff0);
    CHECK_THROWS_AS(host::fat_binary::extract_ptx(damaged), isa::InputError);
  }
}

TEST_CASE("main() is found only where it is code") {
  CHECK(defines_main("int main(){}"));
  CHECK(defines_main("#include <a>\r\nint n = 1'000; char c = '\"';\r\nint /* x */\r\nmain (void) {}"));
  CHECK(!defines_main("// int main() \\\r\n int main()\n/* int main() */"));
  CHECK(!defines_main("auto a = \"\\\"int main()\", b = R\"x()\" int main() )x\";"));
  CHECK(!defines_main("#define MAIN int main()\n__global__ void main(); int domain(); /*"));
}

TEST_CASE("an allocation is named after the pointer that it sets") {
  using Names = std::vector<std::string>;
  CHECK(allocated_variables("  CHECK(cudaMalloc((void **)&d_out, n));") == Names{"d_out"});
  CHECK(allocated_variables("cudaMallocManaged(reinterpret_cast<void**>(&(grid->cells)), n)") == Names{"grid->cells"});
  CHECK(allocated_variables("if (a && cudaHostAlloc(& rows[2] , n, 0))") == Names{"rows[2]"});
  CHECK(allocated_variables("/* cudaMalloc(&old, n); */ cudaMalloc(&a, n); cudaMalloc(&b, n);") == Names{"a", "b"});
  CHECK(allocated_variables("if (x) cudaMalloc(&a, n); else cudaMalloc(&b, n);") == Names{"", ""});
  CHECK(allocated_variables("cudaMalloc(&rows[i], n)") == Names{""});
  CHECK(allocated_variables("cudaMalloc(slot, n & ~7)") == Names{""});
  CHECK(allocated_variables("upload(&values, n);").empty());
}

TEST_CASE("a pointer is followed out of a wrapper") {
  CHECK(is_returned("p", "cudaMalloc(&p, n);\n  return static_cast<T*>(p);\n}"));
  CHECK(!is_returned("p", "cudaMalloc(&p, n);\n  return 0;\n}\nint f(int p) { return p; }"));
  CHECK(receiving_variable("float* out = make<float>(n * sizeof(float));") == "out");
  CHECK(receiving_variable("make(&out, n);") == "out");
  CHECK(receiving_variable("a = make(n), b = make(n);").empty());
  CHECK(receiving_variable("sum = reduce(make(n));").empty());
}

TEST_CASE("a make rule's file names may be escaped") {
  CHECK(parse_dependencies("a\\ b.o : x\\ y.cu \\\n  h\\#$$.h\n") == std::vector<std::string>{"x y.cu", "h#$.h"});
}

TEST_CASE("a statement that is refused keeps its variables through linking") {
  const isa::LinkedModule linked = isa::link_ptx(
      {".global .u32 first;", ".global .u32 second; .entry k() { st.u32 [second], %aggr_smem_size; }"}, "both.ptx");
  CHECK(isa::print_instruction(linked.module, {0, 0}) == "st.u32 [second], %aggr_smem_size");
}

TEST_CASE("linking joins external names and keeps private ones apart") {
  const std::string start =
      ".version 7.8\n.target sm_80\n.address_size 64\n.global .u32 own;\n.weak .global .u32 one;\n";
  const isa::LinkedModule linked = isa::link_ptx(
      {start +
           ".extern .func f();\n.extern .global .u32 g;\n.visible .entry k() { call f; st.global.u32 [g], 1; ret; }",
       start + ".visible .global .u32 g;\n.visible .func f() { st.global.u32 [own], 1; ret; }\n"},
      "both.ptx");
  const isa::UnitSymbols &first = linked.units[0], &second = linked.units[1];
  CHECK(first.variables.at("own") != second.variables.at("own"));
  CHECK(first.variables.at("one") == second.variables.at("one"));
  const isa::Function& kernel = linked.module.functions[first.functions.at("k")];
  CHECK(kernel.body[0].operands[1].index == second.functions.at("f"));
  CHECK(!linked.module.variables[kernel.body[1].operands[0].parts[0].index].is_extern);
  const isa::Instruction& store = linked.module.functions[second.functions.at("f")].body[0];
  CHECK(store.operands[0].parts[0].index == second.variables.at("own"));
  CHECK(linked.module.position(store.line).line_text.starts_with(".visible .func f()"));
}

}  // namespace
}  // namespace warpsim::cuda
