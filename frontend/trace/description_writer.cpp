// The rare lines of a trace, which describe the code, the launch and the findings.

#include <nlohmann/json.hpp>

#include "frontend/report/formats/json.h"
#include "frontend/support/text.h"
#include "frontend/trace/event_writer.h"
#include "frontend/trace/json_text.h"

namespace warpsim::trace {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of(sim::Dim3 shape) { return {shape.x, shape.y, shape.z}; }

Json json_of(const SourceFile& file) {
  Json json{{"name", file.name}};
  if (file.text) json["text"] = *file.text;
  return json;
}

Json json_of(const CodeFunction& function) {
  return {{"name", function.name}, {"begin", function.begin}, {"end", function.end}};
}

Json json_of(const CodeLine& code) {
  Json json{{"text", code.text}, {"ptx_line", code.ptx_line}, {"file", code.file}, {"line", code.line}};
  if (!code.label.empty()) json["label"] = code.label;
  if (code.is_branch) json["branch"] = true;
  for (const Result& result : code.results) json["results"][result.name] = isa::name_of(result.type);
  for (const Result& result : code.results) {
    if (!result.variable.empty()) json["variables"][result.name] = result.variable;
  }
  return json;
}

Json json_of(const CodeBlock& block) {
  Json json{{"begin", block.begin}, {"end", block.end}, {"successors", block.successors}};
  if (block.reconvergence) json["reconvergence"] = *block.reconvergence;
  return json;
}

Json json_of(const Site& site) {
  return {{"block", site.block}, {"warp", site.warp}, {"lane", site.lane}, {"pc", site.pc}};
}

Json json_of(const std::map<std::string, Layout>& layouts) {
  Json json = Json::object();
  for (const auto& [name, layout] : layouts) {
    Json members = Json::array();
    for (const Layout::Member& member : layout.members)
      members.push_back({{"name", member.name}, {"offset", member.offset}, {"bytes", member.bytes}});
    json[name] = {{"shape", layout.shape}, {"element", layout.element_bytes}, {"members", std::move(members)}};
  }
  return json;
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(json_of(item));
  return array;
}

void add_finding(Json& json, const Finding& finding) {
  json["finding"] = Json::parse(report::to_json(finding.diagnostic));
  json["at"] = json_of(finding.sites);
  if (finding.is_suppressed) json["suppressed"] = true;
  if (finding.name.empty()) return;
  json["name"] = finding.name;
  json["offset"] = finding.offset;
}

}  // namespace

std::string json_string(std::string_view text) { return text_of(text); }

std::string json_list(const std::vector<std::string>& items) { return "[" + support::join(items, ",") + "]"; }

std::string header_line() {
  return text_of({{"type", "header"}, {"format", format_name}, {"version", format_version}});
}

std::string program_line(const Program& program, std::uint64_t id) {
  return text_of({{"type", "program"},
                  {"id", id},
                  {"files", json_of(program.files)},
                  {"functions", json_of(program.functions)},
                  {"code", json_of(program.code)},
                  {"blocks", json_of(program.blocks)},
                  {"layouts", json_of(program.layouts)}});
}

std::string launch_line(const Launch& launch, std::uint64_t program_id) {
  return text_of({{"type", "launch"},
                  {"program", program_id},
                  {"kernel", launch.kernel},
                  {"grid_size", json_of(launch.grid)},
                  {"block_size", json_of(launch.block)},
                  {"warp_size", launch.warp_size},
                  {"model", word_for(model_names, launch.model)},
                  {"filtered", launch.filtered}});
}

std::string findings_line(const Event& event) {
  Json json{{"type", word_for(kind_names, event.kind)}};
  if (event.kind == Kind::finding) {
    add_finding(json, event.findings.front());
  } else {
    json["outcome"] = event.outcome;
    Json& findings = json["findings"] = Json::array();
    for (const Finding& finding : event.findings) add_finding(findings.emplace_back(), finding);
  }
  return text_of(json);
}

}  // namespace warpsim::trace
