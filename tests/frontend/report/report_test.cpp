#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "fixture.h"
#include "frontend/report/formats/json.h"

namespace warpsim::report {

TEST_CASE_FIXTURE(Fixture, "a suppression names a kind, the end of a path and either line") {
  Diagnostic diagnostic = worded(race());
  for (Label& label : diagnostic.labels) label.site.source.file = "/src/./gpu/reverse.cu";
  for (const char* rule : {"race", "race:reverse.cu", "race:gpu/reverse.cu:3", "RACE:/src/gpu/reverse.cu:2"}) {
    CHECK_MESSAGE(Suppression::parse(rule).matches(diagnostic), std::string(rule));
  }
  for (const char* rule : {"lockstep-race", "race:verse.cu", "race:reverse.cu:4"}) {
    CHECK_MESSAGE(!Suppression::parse(rule).matches(diagnostic), std::string(rule));
  }
  for (const char* rule : {"rase", "race:", "race:12", "race:a.cu:0", "race:a.cu:x"}) {
    CHECK_THROWS_AS(Suppression::parse(rule), isa::InputError);
  }
}

TEST_CASE_FIXTURE(Fixture, "a report counts repeats, and shows only what is new or graver") {
  Diagnostic warning = worded(race());
  warning.severity = sim::Severity::warning;
  Report report;
  CHECK(report.add(warning));
  CHECK(!report.add(warning));
  CHECK(!report.add_from_rerun(warning));
  CHECK(!report.fails(false));
  CHECK(report.fails(true));
  CHECK(report.add(worded(race())));
  REQUIRE(report.findings().size() == 1);
  CHECK(report.findings()[0].count == 768);
  CHECK(report.fails(false));

  Report quiet({Suppression::parse("race")});
  quiet.add(report);
  quiet.add(sim::Stats{});
  CHECK(!quiet.fails(true));
  CHECK(quiet.summary() == "warpsim: no findings, 1 suppressed\n");
}

TEST_CASE_FIXTURE(Fixture, "the JSON report has the documented fields, and reads back") {
  Report report;
  sources.add("reverse.cu", "\nLatin-1 \xe9\nx\n");
  report.add(worded(race()));
  report.add(
      sim::Stats{.seconds = 0.5, .flow = {160, 5120, 3, 1}, .max_stack_depth = 2, .memory = sim::MemoryCounts{7}});
  const std::string text = to_json(report);
  const nlohmann::json json = nlohmann::json::parse(text), &finding = json["findings"][0];
  CHECK(json["schema"] == 1);
  CHECK(finding["kind"] == "race");
  CHECK(finding["severity"] == "error");
  CHECK(finding["kernel"] == "reverse");
  CHECK(finding["count"] == 256);
  CHECK(finding["sites"][1]["line"] == 3);
  CHECK(finding["sites"][0]["thread"].dump() == "[255,0,0]");
  CHECK(json["stats"]["lane_instructions"] == 5120);
  CHECK(json["stats"]["global_load_requests"] == 7);
  CHECK(to_json(report_from_json(text)) == text);
  CHECK_THROWS_AS(report_from_json("{}"), isa::InputError);
}

TEST_CASE_FIXTURE(Fixture, "SARIF has both sides of a race, and marks what is suppressed") {
  Report report({Suppression::parse("race")});
  Diagnostic diagnostic = worded(race());
  diagnostic.labels[1].site.source.file = "my kernels/b.cu";
  report.add(diagnostic);
  const nlohmann::json log = nlohmann::json::parse(to_sarif(report)), &result = log["runs"][0]["results"][0];
  CHECK(log["version"] == "2.1.0");
  CHECK(log["runs"][0]["tool"]["driver"]["rules"][0]["id"] == "race");
  CHECK(result["locations"][0]["physicalLocation"]["region"]["startLine"] == 2);
  CHECK(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20kernels/b.cu");
  CHECK(result["suppressions"][0]["kind"] == "external");
}

}  // namespace warpsim::report
