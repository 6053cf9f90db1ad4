#include "frontend/data/values.h"

#include "frontend/data/binary_files.h"
#include "frontend/data/csv.h"
#include "frontend/data/elements.h"
#include "frontend/support/files.h"
#include "workspace.h"

namespace warpsim::cli {
namespace {

using isa::Type;

/// The buffer's type, shape and numbers, or the message that refuses it.
std::string shown(const std::string& value) {
  try {
    sim::Device device;
    const data::Buffer buffer = data::make_buffer(device, "x", value);
    std::string text = buffer.description();
    for (std::uint64_t at = 0; at < buffer.bytes(); at += isa::bytes_of(buffer.type)) {
      text += ' ' + data::format_element(buffer.type, &buffer.contents(device)[at]);
    }
    return text;
  } catch (const isa::InputError& error) {
    return (error.position().line == 0 ? "" : "line " + std::to_string(error.position().line) + ": ") + error.what();
  }
}

std::uint64_t bits_of(std::string_view value, Type type) {
  const std::vector<std::byte> bytes = data::make_scalar(value, type, isa::bytes_of(type));
  std::uint64_t bits = 0;
  std::ranges::copy(bytes, reinterpret_cast<std::byte*>(&bits));
  return bits;
}

std::string npy(char version, const std::string& header, const std::string& data) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return std::string("\x93NUMPY") + version + '\0' + length + header + data;
}

}  // namespace

TEST_CASE("a scalar takes the parameter's type") {
  CHECK(bits_of("-3", Type::u32) == 0xfffffffd);
  CHECK(bits_of("0xff", Type::s8) == 0xff);
  CHECK(bits_of("18446744073709551615", Type::u64) == ~0ULL);
  CHECK(bits_of("-9223372036854775808", Type::u64) == 1ULL << 63);
  CHECK(bits_of("1e3", Type::u32) == 1000);
  CHECK(bits_of("2", Type::f32) == 0x40000000);
  CHECK(bits_of("2.5f", Type::b32) == 0x40200000);
  CHECK(bits_of("f32:2", Type::b32) == 0x40000000);
  CHECK(bits_of("f16:65504", Type::b16) == 0x7bff);
  CHECK(bits_of("f16:6e-8", Type::b16) == 1);
  CHECK(bits_of("bytes:0a0000FF", Type::u32) == 0xff00000a);
  for (const char* value :
       {"2.5", "4294967296", "-2147483649", "f32:1", "i64:1", "u32:-1", "bytes:0a", "bytes:0g000000", "ten", "1,5"}) {
    CAPTURE(std::string(value));
    CHECK_THROWS_AS(bits_of(value, Type::u32), isa::InputError);
  }
  CHECK_THROWS_AS(bits_of("1e39", Type::f32), isa::InputError);
  CHECK_THROWS_AS(bits_of("f16:65520", Type::b16), isa::InputError);
}

TEST_CASE("every half reads back from its text") {
  for (unsigned bits = 0; bits <= 0xfc00; bits += 7) {
    if ((bits & 0x7fff) > 0x7c00) continue;
    REQUIRE(bits_of(data::format_element(Type::f16, reinterpret_cast<const std::byte*>(&bits)), Type::f16) == bits);
  }
}

TEST_CASE("buffers are filled as written") {
  CHECK(shown("f32[2]:zeros") == "f32[2] 0 0");
  CHECK(shown("F16[2, 2]:IOTA") == "f16[2,2] 0 1 2 3");
  CHECK(shown("f64[2]:fill=0.1") == "f64[2] 0.1 0.1");
  CHECK(shown("i8[]:3, -1,4,") == "i8[3] 3 -1 4");
  CHECK(shown("u8[0]:zeros") == "u8[0]");
  // The standard gives this as the engine's ten-thousandth number.
  CHECK(shown("u64[10000]:random=5489").ends_with(" 9981545732273789042"));
  CHECK(shown("f32[4]:random=1") != shown("f32[4]:random=2"));
  CHECK(shown("i32[3]:1,2") == "it lists 2 values for 3 elements");
  CHECK(shown("float[3]") == "`float` is not a type");
  CHECK(shown("f32[3]:ones") == "`ones` is no way to fill a buffer");
  CHECK(shown("f32[]:zeros") == "the buffer has neither a length nor a list of values");
  CHECK(shown("f64[4294967296,4294967296]") == "a buffer may have 32 GiB at most");
}

TEST_CASE_FIXTURE(Workspace, ".npy is read in any version, order and byte order") {
  const auto read_back = [&](const std::string& file, const std::string& type = "") {
    return shown(type + '@' + write("x.npy", file));
  };
  const std::string fortran =
      npy(2, "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0});
  CHECK(read_back(fortran) == "i16[2,3] 1 2 3 4 5 256");
  CHECK(read_back(fortran, "f32") == "f32[2,3] 1 2 3 4 5 256");
  CHECK(read_back(fortran, "u8") == "256 does not fit in u8");
  CHECK(read_back(npy(3, R"({"shape":(),"fortran_order":False,"descr":"|b1"})", {1})) == "u8[] 1");
  CHECK(contains(read_back(npy(1, "{'descr': '<f4', 'fortran_order': False, 'shape': (999999999L,), }", "")),
                 "cut short"));
  CHECK(contains(read_back(npy(1, "{'descr': '<U4', 'fortran_order': False, 'shape': (1,), }", "")), "`<U4`"));
  CHECK(contains(read_back(npy(1, "{}", "")), "malformed"));
  CHECK(read_back("1,2,3,4,5") == "this is not a .npy file");
  for (std::size_t size = 0; size < fortran.size(); ++size)
    CHECK(!read_back(fortran.substr(0, size)).starts_with("i16"));
  CHECK(shown("u16@" + write("x.BIN", std::string{1, 0, 0, 1})) == "u16[2] 1 256");
  CHECK(contains(shown("u16@" + write("x.bin", "odd")), "no whole number of u16"));
}

TEST_CASE_FIXTURE(Workspace, "CSV is read as people save it") {
  for (const char* text : {"1.5,2\n3,-4\n", "\ufeff1.5,2\r\n3,-4", "1.5,2\r3,-4\r", "a;b\n1,5;2\n3;-4\n",
                           "1.5\t2\n3\t-4\n", "Results for 2024,,\n\n\"x, m\",y\n\"1.5\", 2,\n,,\n3,-4,\n\n",
                           "sep=;\n1.5;2\n3;-4\n", "# x y\n 1.5e0   2\n 3  -4\n", "\"1,5\",2\n3,-4\n"}) {
    CHECK_MESSAGE(shown("f32@" + write("x.csv", text)) == "f32[2,2] 1.5 2 3 -4", std::string(text));
  }
  CHECK(shown("i32@" + write("x.csv", "1,5\n2.000e+00,5\n")) == "i32[2,2] 1 5 2 5");
  CHECK(shown("f32@" + write("x.csv", "x,y\n1,5\n2,5\n")) == "f32[2,2] 1 5 2 5");
  CHECK(shown("i32@" + write("x.csv", "\u6e2c\u5b9a\n\"\"\n\u5024\n1\n2\n\"\"\n")) == "i32[2] 1 2");
  CHECK(shown("i32@" + write("x.csv", "1,2,3\n4\n")) == "i32[4] 1 2 3 4");
}

TEST_CASE_FIXTURE(Workspace, "a CSV header may have cells of several lines, and a title that is a number") {
  for (const char* top :
       {"\"Sales\n2024\",\"Sales\n2025\"\n", "\"a \"\"b\"\"\r\n(kg)\",y\r\n", "2024\nx,y\n",
        "2024-05-01,\n,\nLab 3,\nx,y\n", "\"Unclosed title\nx,y\n", "5\" pipes\nx,\"y\"\n", "# a,\"b\nx,y\n"}) {
    CHECK_MESSAGE(shown("f32@" + write("x.csv", std::string(top) + "1,2\n3,\"4\"\n")) == "f32[2,2] 1 2 3 4",
                  std::string(top));
  }
  CHECK(shown("i32@" + write("x.csv", "\"Sales\r\n2024\"\r\n1\r\nx\r\n")) == "line 4: `x` is not a number");
  CHECK(shown("i32@" + write("x.csv", "1\nx\n2\n")) == "line 2: `x` is not a number");
  CHECK(shown("i32@" + write("x.csv", "1\nx\n2,3\n")) == "line 3: this row has 2 cells, but the first has 1");
}

TEST_CASE_FIXTURE(Workspace, "CSV that is wrong or ambiguous is refused by line") {
  const auto refusal = [&](const std::string& text) { return shown("f32@" + write("x.csv", text)); };
  CHECK(refusal("1,5\n2,25\n") == "line 1: the comma may be a decimal mark or may separate two columns");
  CHECK(refusal("value\n1\n2,5\n") == "line 2: the comma may be a decimal mark or may separate two columns");
  CHECK(refusal("1;2\n1,234;5\n") == "line 2: a comma in a number may be a decimal mark or may group thousands");
  CHECK(refusal("1,2,3\n4,,6\n") == "line 2: this cell is empty");
  CHECK(refusal("1,2,3\n4,5\n6,7,8\n") == "line 2: this row has 2 cells, but the first has 3");
  CHECK(refusal("1,2,x\n4,5,6\n") == "line 1: `x` is not a number");
  CHECK(refusal("x,2.5\n4,5.5\n") == "line 1: `x` is not a number, but this row may be data");
  CHECK(refusal("value\nabout 2\n3\n") == "line 2: `about` is not a number, but this row may be data");
  CHECK(refusal("value\n#DIV/0!\n3\n") == "line 2: `#DIV/0!` is not a number");
  CHECK(refusal("7;9.000\n") == "line 1: a point in a number may be a decimal mark or may group thousands");
  CHECK(refusal("NA\n1\n") == "line 1: `NA` is not a number");
  CHECK(refusal("value\n\u22124\n3\n") == "line 2: `\u22124` is not a number");
  CHECK(refusal("value\n\uff14\n3\n") == "line 2: `\uff14` is not a number");
  CHECK(refusal("value\n\u20ac4\n3\n") == "line 2: `\u20ac4` is not a number");
  CHECK(refusal("value\n\"\"\n3\n") == "line 2: this cell is empty");
  CHECK(refusal("1\n\"\"\n3\n") == "line 2: this cell is empty");
  CHECK(refusal(",x\n0,1.5\n1,2.5\n") == "line 1: the first column has no name, so it may only number the rows");
  CHECK(refusal("\n") == "the file holds no numbers");
  CHECK(contains(refusal({'\xff', '\xfe', '1', 0}), "UTF-16"));
}

TEST_CASE_FIXTURE(Workspace, "what is saved reads back the same") {
  for (const char* value : {"f32[3,2]:iota", "f64[5]:random=1", "i64[2,3]:random=2", "f16[9]:random=3"}) {
    sim::Device device;
    const data::Buffer buffer = data::make_buffer(device, "x", value);
    for (const bool as_text : {false, true}) {
      support::OutputFile file(path(as_text ? "x.csv" : "x.npy"));
      (as_text ? data::write_csv : data::write_npy)(buffer, buffer.contents(device), file);
      file.commit();
      CHECK(shown(std::string(data::element_type_name(buffer.type)) + '@' + file.path()) == shown(value));
    }
    CHECK((read("x.npy").size() - buffer.bytes()) % 64 == 0);
  }
}

}  // namespace warpsim::cli
