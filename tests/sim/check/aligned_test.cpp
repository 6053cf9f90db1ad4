// What matrix instructions, named barriers and printf ask of their users.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;
using sim::Cause;

namespace {

const std::string transpose = "movmatrix.sync.aligned.m8n8.trans.b16 %r1, %t;";
const std::string low_half = "setp.lt.u32 %p0, %laneid, 16;";
const std::string first_warp = "setp.lt.u32 %p0, %t, 32;";

/// The findings, which must be the same under both models and several seeds. A deadlock that follows is left out.
std::string verdict(const std::string& body, unsigned threads = 64) {
  const auto summary_with = [&](const sim::Options& options) {
    Run run = run_body(body, {.block = {threads}, .options = options});
    if (run.findings.size() > 1)
      std::erase_if(run.findings, [](const auto& finding) { return finding.kind == sim::FindingKind::deadlock; });
    return run.summary();
  };
  std::string plain = summary_with({.threads = 1});
  for (unsigned seed = 0; seed < 6; ++seed)
    CHECK(summary_with({.model = sim::Model::independent, .threads = 1, .seed = seed}) == plain);
  return plain;
}

std::vector<sim::Finding> wmma_findings(const std::string& form, const std::string& operands) {
  return run_body(fmt::format("wmma.load.{} {};", form, operands)).findings;
}

/// What is said of a printf whose arguments are all zero.
std::string lacking_in(const std::string& format) {
  std::string letters;
  for (const char letter : format) letters += fmt::format("{}, ", int{letter});
  const Run run = run_ptx(kernel_around("mov.u64 %rd0, format; call (%r0), vprintf, (%rd0, %data);",
                                        ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);"
                                        ".global .b8 format[] = {" +
                                            letters + "0};"));
  return run.findings.empty() ? "" : run.findings[0].text;
}

}  // namespace

TEST_CASE("a matrix instruction in part of a warp is found, wherever the other lanes go") {
  CHECK(verdict(low_half + "@%p0 ret;\n" + transpose + "\n" + transpose) == "error:warp-sync 2");
  CHECK(verdict(low_half + "@%p0 bra ON;\n" + transpose + "\nON: bar.sync 0;") == "error:warp-sync 2");
  CHECK(verdict(low_half + "\n@%p0 " + transpose + "\nbar.warp.sync -1;") == "error:warp-sync 2");
  CHECK(verdict(low_half + "@%p0 bra B;\n" + transpose + "ret;\nB: " + transpose) ==
        "error:warp-sync 2; error:warp-sync 3");
  CHECK(verdict(transpose, 48) == "error:warp-sync 1");
  CHECK(run_body(low_half + "@%p0 ret;" + transpose).findings.at(0).sites[0].mask == 0xffff0000);
}

TEST_CASE("lanes that are only late, and whole warps that stay away, are no fault") {
  const std::string late =
      "mul.lo.u32 %r0, %laneid, 70; LAP: sub.s32 %r0, %r0, 1; setp.gt.s32 %p1, %r0, 0; @%p1 bra LAP;";
  CHECK(verdict(late + transpose + "bar.sync 1, 64;").empty());
  CHECK(verdict(late + "bar.sync 1, 64;" + transpose).empty());
  CHECK(verdict(late + first_warp + "@%p0 bar.arrive 1, 64; @!%p0 bar.sync 1, 64;").empty());
  CHECK(verdict(first_warp + "@%p0 ret;" + transpose + "bar.sync 1, 32;").empty());
  CHECK(verdict("bar.sync 1, 64;", 48).empty());
}

TEST_CASE("a counted barrier needs the whole warp at one instruction only if it is aligned") {
  CHECK(verdict(low_half + "\n@%p0 bar.sync 1, 64;\n@!%p0 bar.sync 1, 64;") == "error:warp-sync 2; error:warp-sync 3");
  CHECK(verdict(low_half + "@%p0 ret;\nbar.sync 1, 64;") == "error:warp-sync 2");
  CHECK(verdict(low_half + "\n@%p0 bar.sync 1, 64;\nbar.sync 0;", 32) == "error:warp-sync 2");
  CHECK(verdict(low_half + "@%p0 barrier.sync 1, 64; @!%p0 barrier.sync 1, 64;").empty());
  CHECK(verdict(low_half + "@%p0 barrier.sync 1, 64; @!%p0 barrier.arrive 1, 64;" + transpose).empty());
}

TEST_CASE("the users of one round of a named barrier must agree") {
  const auto meeting = [](const std::string& a, const std::string& b) {
    return fmt::format("{}\n@%p0 {};\n@!%p0 {};", first_warp, a, b);
  };
  CHECK(verdict(meeting("bar.sync 1, 96", "bar.sync 1, 64")) == "error:barrier-divergence 2,3");
  CHECK(verdict(meeting("bar.sync 1", "bar.arrive 1, 96")) == "error:barrier-divergence 2,3");
  CHECK(verdict(meeting("bar.red.or.pred %p1, 1, 64, %p0", "bar.sync 1, 64")) == "error:barrier-divergence 2,3");
  CHECK(verdict(meeting("barrier.red.or.pred %p1, 1, %p0", "barrier.sync 1")) == "error:barrier-divergence 2,3");
  CHECK(verdict(meeting("bar.sync 1", "bar.sync 1, 64")).empty());
  CHECK(verdict("bar.sync 1, 64; bar.red.or.pred %p1, 1, 64, 1; bar.sync 1; bar.sync 1, 32;").empty());
}

TEST_CASE("a warp may arrive at a named barrier once in a round") {
  CHECK(verdict(first_warp + "@%p0 bar.arrive 1, 64;\n@%p0 bar.arrive 1, 64;") == "warning:undefined 2");
  const std::string turn = "@%p0 bar.arrive 1, 64; @!%p0 bar.sync 1, 64; @!%p0 bar.arrive 2, 64; @%p0 bar.sync 2, 64;";
  CHECK(verdict(first_warp + turn + turn + turn).empty());
}

TEST_CASE("each line of a wmma matrix starts at a multiple of 16 bytes, or of its length if that is less") {
  const std::string floats = "c.sync.aligned.row.m16n16k16.f32", eight = "{%f0, %f1, %f2, %f3, %f4, %f5, %f6, %f7}, ";
  CHECK(wmma_findings(floats, eight + "[%data+16], 20").empty());
  CHECK(wmma_findings(floats, eight + "[%data], 0").empty());
  CHECK(wmma_findings(floats, eight + "[%data+8], 16").at(0).cause == Cause::off_alignment);
  const sim::Finding stride = wmma_findings(floats, eight + "[%data], 18").at(0);
  CHECK(stride.cause == Cause::off_stride);
  CHECK(stride.number == 72);
  CHECK(wmma_findings("b.sync.aligned.row.m32n8k16.s8", "{%r0}, [%data]").empty());
  CHECK(run_body("wmma.store.d.sync.aligned.row.m8n8k4.f64 [%data], {1.0, 1.0}, 9;").summary() == "error:misaligned 1");
}

TEST_CASE("printf warns of the formats that an H100 gets wrong") {
  for (const std::string format : {"%zu", "%td", "%jd", "%hhd", "%Lf", "%llf", "%5.*f", "%lc", "%'", "%1$", "%n"})
    CHECK(lacking_in("a " + format) == "`" + format + "`");
  CHECK(lacking_in("%hd %lu %llx %lf %*d %-8.3s %F %a %p %c %%zu 100%\n").empty());
  std::string many;
  for (unsigned count = 0; count < 32; ++count) many += "%d";
  CHECK(lacking_in(many).empty());
  CHECK(lacking_in(many + "%d") == "33 arguments");
}
