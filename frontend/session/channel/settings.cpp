// Structured bindings take each struct apart, so a field that is added and not named here fails to compile. Otherwise
// whole programs would ignore a new option in silence.
#include "frontend/session/channel/settings.h"

#include <nlohmann/json.hpp>
#include <tuple>

namespace warpsim::session {
namespace {

using Json = nlohmann::json;

auto fields_of(sim::Checks& checks) {
  return std::tie(
#define WARPSIM_CHECKER(name, is_default) checks.name,
#define WARPSIM_STRICTER(name, checker) checks.name,
#define WARPSIM_PROGRAM_CHECK(name, is_default) checks.name,
#include "sim/checks.def"
      checks.race);  // Again, to end the list.
}

auto fields_of(sim::Options& options) {
  auto& [model, warp_size, threads, checks, seed, resident_blocks, max_steps, profile, observers, print, progress,
         shortcuts, tolerates_lockstep, stack_bytes] = options;
  return std::tie(model, warp_size, threads, checks, seed, resident_blocks, max_steps, profile, shortcuts,
                  tolerates_lockstep, stack_bytes);
}

auto fields_of(DebugOptions& options) {
  auto& [command_files, batch, editor] = options;
  return std::tie(command_files, batch, editor);
}

auto fields_of(LaunchWindow& window) {
  auto& [skip, count] = window;
  return std::tie(skip, count);
}

auto fields_of(RuntimeSettings& settings) {
  auto& [machine, kernel, window, colour, trace, compress_trace, trace_filter, debugging, architecture, devices,
         stderr_identity, suppress] = settings;
  return std::tie(machine, kernel, window, colour, trace, compress_trace, trace_filter, debugging, architecture,
                  devices, stderr_identity, suppress);
}

auto fields_of(RegisterQuestion& question) {
  auto& [ptx, kernel, architecture, most_registers] = question;
  return std::tie(ptx, kernel, architecture, most_registers);
}

auto fields_of(isa::SourceLine& value) {
  auto& [file, line, column, in_user_code] = value;
  return std::tie(file, line, column, in_user_code);
}

auto fields_of(isa::debug::Member& value) {
  auto& [name, type, offset, first_bit, bits] = value;
  return std::tie(name, type, offset, first_bit, bits);
}

auto fields_of(isa::debug::Type& value) {
  auto& [kind, name, bytes, element, count, stride, members, enumerators] = value;
  return std::tie(kind, name, bytes, element, count, stride, members, enumerators);
}

auto fields_of(isa::debug::Range& value) {
  auto& [function, begin, end] = value;
  return std::tie(function, begin, end);
}

auto fields_of(isa::debug::Home& value) {
  auto& [kind, name, offset, range] = value;
  return std::tie(kind, name, offset, range);
}

auto fields_of(isa::debug::Variable& value) {
  auto& [name, type, is_parameter, homes] = value;
  return std::tie(name, type, is_parameter, homes);
}

auto fields_of(isa::debug::Scope& value) {
  auto& [parent, function, ranges, call, variables] = value;
  return std::tie(parent, function, ranges, call, variables);
}

auto fields_of(isa::debug::Info& value) {
  auto& [types, scopes] = value;
  return std::tie(types, scopes);
}

template <class Value>
Json pack(Value value) {
  if constexpr (requires { fields_of(value); }) {
    return std::apply([](auto&... fields) { return Json::array({pack(fields)...}); }, fields_of(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? pack(*value) : Json();
  } else if constexpr (requires { fields_of(value.front()); }) {
    Json items = Json::array();
    for (auto& item : value) items.push_back(pack(std::move(item)));
    return items;
  } else {
    return value;
  }
}

template <class Value>
void unpack(const Json& json, Value& value) {
  if constexpr (requires { fields_of(value); }) {
    auto next = json.begin();
    std::apply([&](auto&... fields) { (unpack(*next++, fields), ...); }, fields_of(value));
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) unpack(json, value.emplace());
  } else if constexpr (requires { fields_of(value.front()); }) {
    value.clear();
    for (const Json& item : json) unpack(item, value.emplace_back());
  } else {
    json.get_to(value);
  }
}

// CBOR, unlike JSON's text, carries file names that are not UTF-8.
template <class Value>
std::string to_bytes(const Value& value) {
  std::string bytes;
  Json::to_cbor(pack(value), bytes);
  return bytes;
}

template <class Value>
Value from_bytes(std::string_view bytes) {
  Value value;
  unpack(Json::from_cbor(bytes), value);
  return value;
}

}  // namespace

std::string encode(const RuntimeSettings& settings) { return to_bytes(settings); }
RuntimeSettings decode_settings(std::string_view bytes) { return from_bytes<RuntimeSettings>(bytes); }
std::string encode(const isa::debug::Info& info) { return to_bytes(info); }
isa::debug::Info decode_debug_info(std::string_view bytes) { return from_bytes<isa::debug::Info>(bytes); }
std::string encode(const RegisterQuestion& question) { return to_bytes(question); }
RegisterQuestion decode_register_question(std::string_view bytes) { return from_bytes<RegisterQuestion>(bytes); }

}  // namespace warpsim::session
