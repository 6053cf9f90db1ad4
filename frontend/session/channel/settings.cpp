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
  auto& [command_files, batch] = options;
  return std::tie(command_files, batch);
}

auto fields_of(LaunchWindow& window) {
  auto& [skip, count] = window;
  return std::tie(skip, count);
}

auto fields_of(RuntimeSettings& settings) {
  auto& [machine, kernel, window, colour, trace, compress_trace, trace_filter, debugging, architecture, devices,
         stderr_identity] = settings;
  return std::tie(machine, kernel, window, colour, trace, compress_trace, trace_filter, debugging, architecture,
                  devices, stderr_identity);
}

auto fields_of(RegisterQuestion& question) {
  auto& [ptx, kernel, architecture, most_registers] = question;
  return std::tie(ptx, kernel, architecture, most_registers);
}

template <class Value>
Json pack(Value value) {
  if constexpr (requires { fields_of(value); }) {
    return std::apply([](auto&... fields) { return Json::array({pack(fields)...}); }, fields_of(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? pack(*value) : Json();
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
std::string encode(const RegisterQuestion& question) { return to_bytes(question); }
RegisterQuestion decode_register_question(std::string_view bytes) { return from_bytes<RegisterQuestion>(bytes); }

}  // namespace warpsim::session
