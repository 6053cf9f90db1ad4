#include "frontend/report/formats/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

using Json = nlohmann::ordered_json;
using sim::FlowCounts;
using sim::MemoryCounts;

constexpr int schema = 1;

template <class Counts>
using Key = std::pair<const char*, std::uint64_t Counts::*>;

constexpr std::array<Key<FlowCounts>, 4> flow_keys{{
    {"warp_instructions", &FlowCounts::warp_instructions},
    {"lane_instructions", &FlowCounts::lane_instructions},
    {"branches", &FlowCounts::branches},
    {"divergent_branches", &FlowCounts::divergent_branches},
}};

constexpr std::array<Key<MemoryCounts>, 9> memory_keys{{
    {"global_load_requests", &MemoryCounts::global_load_requests},
    {"global_load_sectors", &MemoryCounts::global_load_sectors},
    {"global_store_requests", &MemoryCounts::global_store_requests},
    {"global_store_sectors", &MemoryCounts::global_store_sectors},
    {"shared_load_requests", &MemoryCounts::shared_load_requests},
    {"shared_load_wavefronts", &MemoryCounts::shared_load_wavefronts},
    {"shared_store_requests", &MemoryCounts::shared_store_requests},
    {"shared_store_wavefronts", &MemoryCounts::shared_store_wavefronts},
    {"bank_conflicts", &MemoryCounts::bank_conflicts},
}};

constexpr std::array<std::string_view, 7> action_names{"executes", "reads", "writes",  "updates-atomically",
                                                       "waits",    "spins", "shuffles"};

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

Json encode(sim::Dim3 at) { return Json::array({at.x, at.y, at.z}); }

sim::Dim3 decode_dim3(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }

Json encode_frames(const Label& label) {
  Json frames = Json::array();
  for (const isa::CallFrame& frame : label.site.frames) {
    Json json{{"function", frame.function}, {"file", frame.source.file}, {"line", frame.source.line}};
    const std::size_t index = frames.size();
    if (index < label.frame_texts.size() && !label.frame_texts[index].empty())
      json["source"] = label.frame_texts[index];
    frames.push_back(std::move(json));
  }
  return frames;
}

Json encode(const Label& label) {
  const sim::Site& site = label.site;
  return {{"file", site.source.file},
          {"line", site.source.line},
          {"column", site.source.column},
          {"ptx_line", site.ptx_line},
          {"block", encode(site.block)},
          {"thread", encode(site.thread)},
          {"warp", site.warp},
          {"lane", site.lane},
          {"label", label.text},
          {"source", label.source_text},
          {"ptx", label.ptx_text},
          {"action", action_names.at(static_cast<std::size_t>(site.action))},
          {"frames", encode_frames(label)}};
}

// Traces hold findings too, and those of the first release have no actions and frames.
Label decode_label(const Json& json) {
  Label label{.site = {.source = {json.at("file"), json.at("line"), json.at("column")},
                       .ptx_line = json.at("ptx_line"),
                       .block = decode_dim3(json.at("block")),
                       .thread = decode_dim3(json.at("thread")),
                       .warp = json.at("warp"),
                       .lane = json.at("lane")},
              .text = json.at("label"),
              .source_text = json.at("source"),
              .ptx_text = json.at("ptx")};
  const auto action = std::ranges::find(action_names, json.value("action", ""));
  if (action != action_names.end()) label.site.action = static_cast<sim::Action>(action - action_names.begin());
  for (const Json& frame : json.value("frames", Json::array())) {
    label.site.frames.push_back({frame.at("function"), {frame.at("file"), frame.at("line")}});
    label.frame_texts.push_back(frame.value("source", ""));
  }
  return label;
}

Json encode(const HostLaunch& launch) {
  if (launch.file.empty()) return {{"number", launch.number}};
  return {{"number", launch.number}, {"file", launch.file}, {"line", launch.line}};
}

template <class Item>
Json encode_all(const std::vector<Item>& items);

Json encode(const Diagnostic& diagnostic) {
  Json json{{"kind", diagnostic.kind},   {"severity", name_of(diagnostic.severity)}, {"kernel", diagnostic.kernel},
            {"count", diagnostic.count}, {"message", diagnostic.headline},           {"hint", diagnostic.help},
            {"notes", diagnostic.notes}, {"sites", encode_all(diagnostic.labels)}};
  if (!diagnostic.memory.empty()) json["memory"] = diagnostic.memory;
  if (!diagnostic.cause.empty()) json["cause"] = diagnostic.cause;
  if (diagnostic.launch) json["launch"] = encode(*diagnostic.launch);
  if (!diagnostic.processes.empty()) json["processes"] = diagnostic.processes;
  return json;
}

template <class Item>
Json encode_all(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(encode(item));
  return list;
}

Diagnostic decode_diagnostic(const Json& json) {
  Diagnostic diagnostic{.kind = json.at("kind"),
                        .severity = json.at("severity") == "error" ? sim::Severity::error : sim::Severity::warning,
                        .kernel = json.at("kernel"),
                        .count = json.at("count"),
                        .headline = json.at("message"),
                        .notes = json.at("notes").get<std::vector<std::string>>(),
                        .help = json.at("hint"),
                        .memory = json.value("memory", ""),
                        .cause = json.value("cause", ""),
                        .processes = json.value("processes", std::vector<std::string>())};
  if (const auto launch = json.find("launch"); launch != json.end())
    diagnostic.launch = HostLaunch{launch->at("number"), launch->value("file", ""), launch->value("line", 0U)};
  for (const Json& site : json.at("sites")) diagnostic.labels.push_back(decode_label(site));
  return diagnostic;
}

Json encode(const sim::Stats& stats) {
  Json json{{"seconds", stats.seconds}};
  for (const auto& [key, member] : flow_keys) json[key] = stats.flow.*member;
  json["max_stack_depth"] = stats.max_stack_depth;
  if (!stats.memory) return json;
  const MemoryCounts& memory = *stats.memory;
  for (const auto& [key, member] : memory_keys) json[key] = memory.*member;
  return json;
}

sim::Stats decode_stats(const Json& json) {
  sim::Stats stats{.seconds = json.at("seconds"), .max_stack_depth = json.at("max_stack_depth")};
  for (const auto& [key, member] : flow_keys) stats.flow.*member = json.at(key);
  if (!json.contains(memory_keys.front().first)) return stats;
  MemoryCounts& memory = stats.memory.emplace();
  for (const auto& [key, member] : memory_keys) memory.*member = json.at(key);
  return stats;
}

Report decode_report(const Json& json) {
  Report report;
  for (const Json& finding : json.at("findings")) report.add(decode_diagnostic(finding));
  for (const Json& finding : json.at("suppressed")) report.add_suppressed(decode_diagnostic(finding));
  report.add(decode_stats(json.at("stats")), json.at("launches"));
  if (json.at("interrupted")) report.mark_interrupted();
  return report;
}

template <class Result>
Result parse_with(Result (*decode)(const Json&), std::string_view text) {
  try {
    return decode(Json::parse(text));
  } catch (const Json::exception& error) {
    throw isa::InputError(fmt::format("malformed report: {}", error.what()));
  }
}

/// Code scanning matches a relative URI against the repository.
std::string uri_of(const std::string& file) {
  const std::string path = support::short_path(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char c : path) {
    const bool plain = std::isalnum(c) != 0 || std::string_view("/._-~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Json sarif_location(const isa::SourceLine& source) {
  Json location;
  location["physicalLocation"]["artifactLocation"]["uri"] = uri_of(source.file);
  if (source.line != 0) location["physicalLocation"]["region"]["startLine"] = source.line;
  return location;
}

Json sarif_stack(const Label& label) {
  Json stack;
  stack["message"]["text"] = label.text;
  for (const isa::CallFrame& frame : label.site.frames) {
    Json location = sarif_location(frame.source);
    if (!frame.function.empty()) location["logicalLocations"][0]["fullyQualifiedName"] = frame.function;
    stack["frames"].push_back(Json{{"location", location}});
  }
  return stack;
}

Json sarif_result(const Diagnostic& diagnostic, bool suppressed) {
  std::vector<std::string> paragraphs{diagnostic.headline};
  for (const std::string& note : diagnostic.notes) paragraphs.push_back("note: " + note);
  if (!diagnostic.help.empty()) paragraphs.push_back("help: " + diagnostic.help);
  Json result{{"ruleId", diagnostic.kind}, {"level", name_of(diagnostic.severity)}};
  result["message"]["text"] = support::join(paragraphs, "\n");
  result["occurrenceCount"] = diagnostic.count;
  result["locations"] = Json::array();
  for (std::size_t index = 0; index < diagnostic.labels.size(); ++index) {
    const Label& label = diagnostic.labels[index];
    if (label.site.frames.size() > 1) result["stacks"].push_back(sarif_stack(label));
    Json location = sarif_location(label.site.source);
    location["message"]["text"] = label.text;
    location["id"] = index;
    result[index == 0 ? "locations" : "relatedLocations"].push_back(location);
  }
  if (suppressed) result["suppressions"][0]["kind"] = "external";
  return result;
}

}  // namespace

std::string to_json(const Report& report) {
  const Json json{{"schema", schema},
                  {"findings", encode_all(report.findings())},
                  {"suppressed", encode_all(report.suppressed())},
                  {"launches", report.launches()},
                  {"interrupted", report.interrupted()},
                  {"stats", encode(report.stats())}};
  return dump(json, 2) + '\n';
}

std::string to_json(const Diagnostic& diagnostic) { return dump(encode(diagnostic), -1); }

Report report_from_json(std::string_view text) { return parse_with(decode_report, text); }

Diagnostic diagnostic_from_json(std::string_view text) { return parse_with(decode_diagnostic, text); }

std::string to_sarif(const Report& report) {
  Json results = Json::array(), rules = Json::array();
  std::set<std::string> kinds;
  for (const bool suppressed : {false, true}) {
    for (const Diagnostic& diagnostic : suppressed ? report.suppressed() : report.findings()) {
      results.push_back(sarif_result(diagnostic, suppressed));
      if (kinds.insert(diagnostic.kind).second) rules.push_back(Json{{"id", diagnostic.kind}});
    }
  }
  Json run;
  run["tool"]["driver"] = {{"name", "warpsim"}, {"version", WARPSIM_VERSION}, {"rules", rules}};
  run["results"] = results;
  const Json log{
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  return dump(log, 2) + '\n';
}

}  // namespace warpsim::report
