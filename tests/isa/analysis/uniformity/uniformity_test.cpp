#include "isa/analysis/uniformity.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "isa/ptx/parser.h"
#include "sim/bits.h"
#include "sim/device.h"
#include "sim/observer.h"

namespace warpsim::isa {
namespace {

using Source = Variation::Source;

Module kernel_of(const std::string& body, const std::string& before = "") {
  return parse_ptx(before + R"(.entry k(.param .u32 n) {
    .reg .u32 %t, %n, %r<6>, %i<200>; .reg .u64 %a; .reg .pred %p, %q;
    mov.u32 %t, %tid.x; ld.param.u32 %n, [n];)" +
                       body + "}",
                   "k.ptx");
}

struct Analysed {
  explicit Analysed(const std::string& body, const std::string& before = "")
      : module(kernel_of(body, before)), uniformity(module, module.functions.size() - 1) {}

  std::optional<Source> source_of(std::string_view name) const {
    const auto& registers = module.functions.back().registers;
    const auto& cause =
        uniformity.registers.at(std::ranges::find(registers, name, &Register::name) - registers.begin());
    return cause ? std::optional(cause->source) : std::nullopt;
  }
  std::ptrdiff_t varying_branches() const {
    return std::ranges::count_if(uniformity.branches, [](const auto& cause) { return cause.has_value(); });
  }
  std::ptrdiff_t barrier_notes() const {
    return std::ranges::count_if(uniformity.barrier_under, [](const auto& branch) { return branch.has_value(); });
  }

  Module module;
  Uniformity uniformity;
};

TEST_CASE("variation has its sources, and passes through operands, guards and the carry") {
  const Analysed analysed(R"(.shared .u32 s; .local .u32 l;
    mov.u32 %r0, %ctaid.x; ld.shared.u32 %r1, [s]; ld.local.u32 %r2, [l]; atom.shared.add.u32 %r3, [s], 1;
    setp.eq.u32 %p, %t, 0; @%p mov.u32 %r4, 1; vote.sync.ballot.b32 %r5, %p, -1;
    add.cc.u32 %i0, %t, %n; addc.u32 %i1, %n, 0; shfl.sync.up.b32 %i2, %n, 1, 0, -1;)");
  for (const char* uniform : {"%n", "%r0", "%r1", "%r5"}) CHECK_MESSAGE(!analysed.source_of(uniform), uniform);
  for (const char* by_thread : {"%t", "%p", "%r4", "%i1"})
    CHECK(analysed.source_of(by_thread) == Source::special_register);
  CHECK(analysed.source_of("%r2") == Source::own_memory);
  CHECK(analysed.source_of("%r3") == Source::atomic);
  CHECK(analysed.source_of("%i2") == Source::other_lanes);
}

TEST_CASE("constants vary where the sides of a varying branch meet, and only there") {
  const Analysed analysed(R"(setp.eq.u32 %p, %t, 0; mov.u32 %r0, 0; @%p bra JOIN;
    mov.u32 %r0, 1; mov.u32 %r1, 0;
    LAP: add.u32 %r1, %r1, 1; setp.lt.u32 %q, %r1, %n; @%q bra LAP;
    JOIN: add.u32 %r2, %r0, 1;)");
  CHECK(analysed.source_of("%r2") == Source::paths);
  CHECK(!analysed.source_of("%r1"));
  CHECK(analysed.varying_branches() == 1);
}

TEST_CASE("a counter varies if it is read after lanes leave its loop at different times") {
  const std::string loop = "mov.u32 %r0, 0; LAP: add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, %t; @%p bra LAP;";
  CHECK(!Analysed(loop).source_of("%r0"));
  CHECK(Analysed(loop + "add.u32 %r1, %r0, 1;").source_of("%r0") == Source::paths);
}

TEST_CASE("a barrier is noted under a varying branch, but not after one or under a uniform one") {
  CHECK(Analysed("setp.eq.u32 %p, %t, 0; @%p bra END; bar.sync 0; END: ret;").barrier_notes() == 1);
  CHECK(Analysed("setp.eq.u32 %p, %t, 0; @%p ret; bar.sync 0;").barrier_notes() == 1);
  CHECK(Analysed("setp.eq.u32 %p, %t, 0; @%p bar.sync 0;").barrier_notes() == 1);
  CHECK(
      Analysed("setp.eq.u32 %p, %t, 0; @%p bra END; call f; END: ret;", ".func f() { bar.sync 0; }").barrier_notes() ==
      1);
  CHECK(Analysed("setp.eq.u32 %p, %t, 0; @%p bra END; mov.u32 %r0, 1; END: bar.sync 0;").barrier_notes() == 0);
  CHECK(Analysed("setp.eq.u32 %p, %n, 0; @%p bra END; bar.sync 0; END: ret;").barrier_notes() == 0);
}

TEST_CASE("a call is noted if a barrier lies behind other calls, recursion or a pointer") {
  const auto notes = [](const std::string& functions) {
    return Analysed("setp.eq.u32 %p, %t, 0; @%p bra END; call f; END: ret;", functions).barrier_notes();
  };
  const std::string waits = ".func waits() { bar.sync 0; }";
  const std::string by_pointer = "{ .reg .u64 %f; mov.u64 %f, g; P: .callprototype _ (); call %f, (), P; }";
  CHECK(notes(waits + ".func g() { call waits; } .func f() { call g; }") == 1);
  CHECK(notes(waits + ".func f() { call f; call waits; }") == 1);
  CHECK(notes(waits + ".func f() { call f; }") == 0);
  CHECK(notes(waits + ".func g() { call waits; } .func f()" + by_pointer) == 1);
  CHECK(notes(waits + ".func g() { ret; } .func f()" + by_pointer) == 0);
}

TEST_CASE("of the varying branches that decide a barrier, the nearest above it is named") {
  const Analysed analysed(
      "setp.eq.u32 %p, %t, 0; LAP: @%p bra OUTER; @%p bra INNER; bar.sync 0; INNER: add.u32 %r0, %t, 1; OUTER: "
      "bar.sync 0; @%p bra LAP;");
  CHECK(analysed.uniformity.barrier_under[5] == 4);
  CHECK(analysed.uniformity.barrier_under[7] == 8);
}

/// Nested branches, loops, breaks and returns over a few registers that are written again and again.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string body() {
    std::string text;
    for (int reg = 0; reg < 6; ++reg) text += fmt::format("mov.u32 %r{}, {};", reg, reg);
    return text + statements(3, "");
  }

 private:
  std::string value() { return random_() % 9 == 0 ? "%t" : fmt::format("%r{}", random_() % 6); }

  std::string statements(int depth, const std::string& loop_exit) {
    std::string text;
    for (unsigned count = 1 + random_() % 3; count > 0; --count) text += statement(depth, loop_exit);
    return text;
  }

  std::string statement(int depth, const std::string& loop_exit) {
    const unsigned id = next_id_++ % 200, kind = random_() % (depth == 0 ? 4 : 8);
    const std::string test =
        fmt::format("{{ .reg .u32 %b; .reg .pred %c; and.b32 %b, {}, 1; setp.eq.u32 %c, %b, 0; @%c", value());
    const std::string label = fmt::format("L{}", next_id_);
    if (kind == 0 && !loop_exit.empty()) return fmt::format("{} bra {}; }}", test, loop_exit);
    if (kind == 1 && random_() % 4 == 0) return test + " ret; }";
    if (kind < 4) {
      const std::string source = value();
      return fmt::format("add.u32 %r{}, {}, 1;", random_() % 6, source);
    }
    if (kind < 6) {
      const std::string first = statements(depth - 1, loop_exit), second = statements(depth - 1, loop_exit);
      return fmt::format("{0} bra {1}a; }} {2} bra {1}b; {1}a: {3} {1}b:", test, label, first, second);
    }
    const std::string bound = value(), inside = statements(depth - 1, label + "b");
    return fmt::format(
        "and.b32 %i{0}, {1}, 3; {2}a: {3} sub.u32 %i{0}, %i{0}, 1; "
        "{{ .reg .pred %c; setp.lt.u32 %c, %i{0}, 3; @%c bra {2}a; }} {2}b:",
        id, bound, label, inside);
  }

  std::mt19937 random_;
  unsigned next_id_ = 0;
};

struct PromiseChecker : sim::Observer {
  explicit PromiseChecker(const Uniformity& uniformity) : uniformity(uniformity) {}

  void before_instruction(const sim::WarpEvent& event) override {
    const bool parts = event.executed != 0 && event.executed != event.active;
    if (is_decision(event.instruction)) {
      const bool is_uniform = !uniformity.branches[event.code.instruction];
      uniform_branches += is_uniform;
      divergences += parts;
      broken += is_uniform && parts;
    }
    for (const Operand& operand : event.instruction.operands) {
      if (operand.kind != Operand::Kind::reg || operand.written || uniformity.registers[operand.index]) continue;
      const auto read = [&](unsigned lane) {
        return event.block.read_register(0, operand.index, event.warp * 32 + lane);
      };
      for (const unsigned lane : sim::SetBits{event.active}) broken += read(lane) != read(*sim::SetBits{event.active});
    }
  }

  const Uniformity& uniformity;
  unsigned uniform_branches = 0, divergences = 0, broken = 0;
};

TEST_CASE("in random kernels, nothing that is called uniform ever differs between lanes") {
  unsigned uniform_branches = 0, divergences = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    const auto module = std::make_shared<const Module>(kernel_of(Generator(seed).body()));
    const Uniformity uniformity(*module, 0);
    PromiseChecker checker(uniformity);
    sim::Device device;
    device.launch({.module = &device.load(module), .arguments = {std::vector<std::byte>(4)}},
                  {.model = seed % 2 == 0 ? sim::Model::stack : sim::Model::independent, .observers = {&checker}});
    CHECK_MESSAGE(checker.broken == 0, "seed ", seed);
    uniform_branches += checker.uniform_branches;
    divergences += checker.divergences;
  }
  CHECK(uniform_branches > 500);
  CHECK(divergences > 200);
}

}  // namespace
}  // namespace warpsim::isa
