#pragma once

#include <string>

#include "frontend/report/diagnostic.h"
#include "frontend/report/render.h"
#include "isa/ptx/parser.h"

namespace warpsim::report {

/// A module and its source, for findings that are written by hand.
struct Fixture {
  Fixture() {
    sources.add("reverse.cu",
                "__global__ void reverse(int* data) {\r\n"
                "  tile[t] = data[t];  // stage\r\n"
                "\tdata[t] = tile[255 - t];\r\n"
                "  more();\r\n"
                "  last();\r\n");
  }

  static sim::Site site(std::uint32_t line, std::uint32_t thread, sim::Action action = sim::Action::executes) {
    return {.source = {"reverse.cu", line},
            .ptx_line = 3,
            .thread = {thread, 0, 0},
            .warp = thread / 32,
            .lane = thread % 32,
            .action = action};
  }

  static sim::Finding race() {
    return {.kernel = "_Z7reversePi",
            .count = 256,
            .sites = {site(2, 255, sim::Action::writes), site(3, 0, sim::Action::reads)},
            .place = sim::MemoryPlace{isa::Space::shared, "_ZZ7reversePiE4tile", 1020, 1024, 4, 4}};
  }

  Diagnostic worded(const sim::Finding& finding, std::optional<Language> language = {}) {
    return describe(finding, {module, sources, sim::Model::stack, language});
  }
  std::string text(const sim::Finding& finding) { return render(worded(finding), false); }

  isa::Module module = isa::parse_ptx(".entry _Z7reversePi()\n{\n  trap;\n}\n", "reverse.ptx");
  SourceFiles sources{module};
};

}  // namespace warpsim::report
