#include <fmt/core.h>

#include "workspace.h"

namespace warpsim::cli {
namespace {

// The sanitizer reserves terabytes of addresses, and the emulator that runs the Arm build needs its own share.
#if defined(__SANITIZE_ADDRESS__) || !defined(__x86_64__)
constexpr std::string_view memory_cap;
#else
constexpr std::string_view memory_cap = "ulimit -v 2097152; ";
#endif

struct Capped : Workspace {
  Outcome warpsim(const std::string& words) const { return shell(fmt::format("{}warpsim {}", memory_cap, words)); }

  void check_refusal(const std::string& words, std::string_view cause) const {
    const Outcome outcome = warpsim(words);
    INFO(words, "\n", outcome.err);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, cause));
  }

  /// A sparse file, which takes no room.
  void write_zeros(const std::string& name, std::uintmax_t bytes) const {
    std::filesystem::resize_file(write(name, ""), bytes);
  }
};

std::string scale(const std::string& data, const std::string& options = "") {
  return fmt::format("run scale.ptx --arg 'data={}' --arg factor=2 {}", data, options);
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE_FIXTURE(Capped, "a file past the limit of its kind is refused") {
  for (const std::string name : {"a.cu", "a.comp", "a.hlsl", "a.spv"}) {
    write_zeros(name, (64 << 20) + 1);
    check_refusal("run " + name, name == "a.cu" ? "64 MiB" : "16 MiB");
  }
  write_zeros("a.ptx", (256 << 20) + 1);
  check_refusal("run a.ptx", "256 MiB at most");
  write_zeros("a.csv", (1 << 30) + 1);
  check_refusal(scale("f32@a.csv"), "1,024 MiB at most");
  write("a.npy", std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12));
  check_refusal(scale("@a.npy"), "1 MiB at most");
}

TEST_CASE_FIXTURE(Capped, "an endless stream, a pipe in place of a file, and a folder are refused") {
  REQUIRE(shell("ln -s /dev/zero endless.ptx && mkfifo pipe.npy && mkdir folder.csv").status == 0);
  check_refusal("run endless.ptx", "a pipe or device may have 128 MiB at most");
  check_refusal("view /dev/zero", "a line is longer than 128 MiB");
  check_refusal(scale("@pipe.npy"), "not a pipe or device");
  check_refusal("view pipe.npy --html page.html", "not a pipe or device");
  check_refusal(scale("f32@folder.csv"), "Is a directory");
}

TEST_CASE_FIXTURE(Capped, "a launch past a limit is refused") {
  check_refusal(scale("f32[32]", "--grid 2147483648"), "limit of 2147483647");
  check_refusal(scale("f32[32]", "--block 32,33"), "1024");
  check_refusal(scale("f32[32]", "--shared 1000000000000"), "limit of 232448");
  check_refusal(scale("u8[34359738369]"), "32 GiB at most");
  write("statements.ptx", ".entry k() {" + std::string((1 << 23) + 1, ';') + "}");
  check_refusal("run statements.ptx", "at most 8388608 statements");
  if (!memory_cap.empty()) check_refusal(scale("u8[3000000000]:zeros"), "no memory for its 3,000,000,000 bytes");
}

TEST_CASE_FIXTURE(Capped, "a trace that starts too many threads is refused") {
  REQUIRE(warpsim(scale("f32[1024]:iota", "--block 1024 --trace t.jsonl")).status == 0);
  std::string text = read("t.jsonl");
  text.resize(text.find(R"({"type":"block")"));
  text.replace(text.find("[1,1,1]"), 7, "[9999,1,1]");
  for (unsigned block = 0; block <= 4096; ++block) text += fmt::format("{{\"type\":\"block\",\"block\":{}}}\n", block);
  write("t.jsonl", text);
  check_refusal("view t.jsonl", "at most 4,194,304 threads");
}

TEST_CASE_FIXTURE(Capped, "a kernel may allocate and free more in all than fits at once") {
  write("heap.ptx", R"(.extern .func (.reg .b64 %m) malloc(.reg .b64 %s); .extern .func free(.reg .b64 %m);
    .entry k() { .reg .b64 %at; call (%at), malloc, (1000000); st.u32 [%at], 1; call free, (%at); })");
  const Outcome outcome = warpsim("run heap.ptx --grid 3000 --block 1 --threads 2");
  CHECK(outcome.status == 0);
  CHECK(outcome.err == "warpsim: no findings\n");
}

TEST_CASE_FIXTURE(Capped, "an ordinary run fits in 2 GB of addresses, on many threads too") {
  write("wide.ptx", ".entry k(.param .u64 data) { .reg .b32 %r; .reg .b64 %at; ld.param.u64 %at, [data];" +
                        repeated("mov.u32 %r, %ctaid.x;", 100) +
                        "mad.wide.u32 %at, %r, 4, %at; st.global.u32 [%at], %r; }");
  const Outcome outcome =
      warpsim("run wide.ptx --grid 5000 --block 1 --threads 16 --arg 'data=u32[5000]' --print data");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.ends_with(" 4999\n]\n"));
}

}  // namespace warpsim::cli
