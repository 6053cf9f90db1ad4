// What the page can ask of warpsim. A question and its answer are JSON, which page/types.js describes. The files that
// they name are in Emscripten's file system, in memory.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "frontend/cli/commands.h"
#include "frontend/course/judge.h"
#include "frontend/course/lesson.h"
#include "frontend/data/elements.h"
#include "frontend/playground/engine/limits.h"
#include "frontend/report/render.h"
#include "frontend/report/statistics.h"
#include "frontend/session/run.h"
#include "frontend/support/errors.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "frontend/viewer/page.h"

namespace warpsim::playground {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t most_elements_shown = 1024;
constexpr const char* trace_file = "/tmp/picture.jsonl";

Request request_of(const Words& words) {
  Request request = cli::run_request(words);
  check_limits(request.launch);
  return request;
}

Json buffer_json(const data::Buffer& buffer, const sim::Device& device) {
  const std::span<const std::byte> bytes = buffer.contents(device);
  const unsigned width = isa::bytes_of(buffer.type);
  Json values = Json::array();
  for (std::uint64_t index = 0; index < std::min(buffer.count(), most_elements_shown); ++index) {
    const bool is_set = course::is_written(device, buffer, index);
    values.push_back(is_set ? Json(data::format_element(buffer.type, &bytes[index * width])) : Json());
  }
  return {{"name", buffer.name}, {"type", buffer.description()}, {"count", buffer.count()}, {"values", values}};
}

Json finding_json(const report::Diagnostic& finding) {
  std::vector<std::uint32_t> lines(finding.labels.size());
  std::ranges::transform(finding.labels, lines.begin(), [](const report::Label& label) { return label.site.ptx_line; });
  return {{"severity", sim::name_of(finding.severity)},
          {"kind", finding.kind},
          {"headline", finding.headline},
          {"text", report::render(finding, /*colour=*/false)},
          {"lines", lines}};
}

Json run(const Words& words) {
  Request request = request_of(words);
  const support::CapturedStreams streams;
  std::string printed;
  request.machine.profile = true;
  request.machine.print = [&](std::string_view text) {
    printed += text.substr(0, most_printed_bytes - printed.size());
  };
  const session::KernelRun run = session::run_kernel(request);
  const sim::Stats& stats = run.result.stats;
  Json findings = Json::array(), buffers = Json::array();
  for (const report::Diagnostic& finding : run.report.findings()) findings.push_back(finding_json(finding));
  for (const data::Buffer& buffer : run.prepared->buffers)
    buffers.push_back(buffer_json(buffer, *run.prepared->device));
  const unsigned warp_size = request.machine.warp_size;
  return {{"status", run.status},
          {"printed", printed},
          {"output", streams.output},
          {"errors", streams.errors},
          {"summary", run.report.summary()},
          {"findings", findings},
          {"buffers", buffers},
          {"instructions", stats.flow.warp_instructions},
          {"statistics", report::render_totals(stats, warp_size) +
                             report::render_lines(stats, warp_size, run.prepared->launch.kernel,
                                                  run.prepared->context(request.machine.model))}};
}

Json view(const std::string& trace) { return {{"html", viewer::page_of({trace}).html}}; }

/// Runs the launch again, and records it. That takes far longer, so `instructions` of the first run say how much to.
Json picture(const Words& words, std::uint64_t instructions) {
  Request request = request_of(words);
  if (instructions / request.launch.grid.volume() > most_recorded) {
    throw isa::InputError(
        fmt::format("the playground draws {} warp instructions of a block at most, and the launch has {}",
                    support::grouped(most_recorded), support::grouped(instructions)));
  }
  if (instructions > most_recorded && request.recording.filter.empty()) request.recording.filter = {"block=0"};
  request.recording.trace_file = trace_file;
  request.machine.print = [](std::string_view) {};
  request.explore = 0;
  request.warp_sizes.clear();
  const support::CapturedStreams unwanted;
  session::run_kernel(request);
  return view(trace_file);
}

Json lesson(const std::string& folder) {
  constexpr std::array kinds{"heading", "prose", "code", "command"};
  const course::Lesson lesson = course::read_lesson(folder);
  Json parts = Json::array(), exercise;
  for (const course::Lesson::Part& part : lesson.parts) {
    Json listings = Json::array();
    for (const course::Listing& listing : part.listings)
      listings.push_back({{"file", listing.file}, {"text", listing.text}});
    parts.push_back({{"kind", kinds.at(static_cast<std::size_t>(part.kind))},
                     {"text", part.text},
                     {"words", part.words},
                     {"listings", listings}});
  }
  if (course::has_exercise(folder)) {
    const course::Exercise read = course::read_exercise(folder);
    exercise = {{"starter", read.starter}, {"words", read.trials.front().words}, {"terms", course::terms_of(read)}};
  }
  return {{"question", lesson.question}, {"parts", parts}, {"exercise", exercise}};
}

Json judge(const std::string& folder, const std::string& file) {
  const course::Verdict verdict = course::judge(course::read_exercise(folder), file, request_of);
  return {{"isRight", verdict.is_right}, {"text", verdict.text}};
}

Json answer(const Json& question) {
  const std::string kind = question.at("ask");
  if (kind == "run") return run(question.at("words"));
  if (kind == "picture") return picture(question.at("words"), question.at("instructions"));
  if (kind == "view") return view(question.at("file"));
  if (kind == "lesson") return lesson(question.at("folder"));
  return judge(question.at("folder"), question.at("file"));
}

Json refusal(const support::Failure& failure) {
  const isa::Position& place = failure.error.position();
  return {{"refusal",
           {{"status", failure.status},
            {"headline", failure.error.what()},
            {"text", report::render(failure.error, /*colour=*/false)},
            {"file", place.file},
            {"line", place.line}}}};
}

}  // namespace
}  // namespace warpsim::playground

/// The answer lasts until the next question.
extern "C" const char* warpsim_answer(const char* question) {
  using namespace warpsim::playground;
  static std::string text;
  // A kernel may print any bytes.
  const auto written = [](const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); };
  try {
    text = written(answer(Json::parse(question)));
  } catch (const std::exception&) {
    text = written(refusal(warpsim::support::current_failure()));
  }
  return text.c_str();
}
