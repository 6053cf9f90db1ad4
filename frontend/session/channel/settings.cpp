#include "frontend/session/channel/settings.h"

#include <type_traits>

namespace warpsim::session {
namespace {

template <class Settings, class Visitor>
void visit_fields(Settings& settings, Visitor& visit) {
  auto& machine = settings.machine;
  [&](auto&... fields) {
    (visit(fields), ...);
  }(machine.model, machine.warp_size, machine.threads, machine.checks, machine.seed, machine.resident_blocks,
    machine.max_steps, machine.profile, machine.shortcuts, machine.tolerates_lockstep, settings.kernel, settings.colour,
    settings.trace, settings.compress_trace, settings.trace_filter, settings.debug, settings.debug_batch,
    settings.debug_command_files);
}

struct Encoder {
  template <class Field>
  void operator()(const Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    } else {
      (*this)(field.size());
      for (const auto& element : field) (*this)(element);
    }
  }
  std::string bytes;
};

struct Decoder {
  template <class Field>
  void operator()(Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&field), sizeof field));
    } else {
      std::size_t size = 0;
      (*this)(size);
      field.resize(size);
      for (auto& element : field) (*this)(element);
    }
  }
  std::string_view bytes;
};

}  // namespace

std::string encode(const RuntimeSettings& settings) {
  Encoder encoder;
  visit_fields(settings, encoder);
  return encoder.bytes;
}

RuntimeSettings decode_settings(std::string_view bytes) {
  RuntimeSettings settings;
  Decoder decoder{bytes};
  visit_fields(settings, decoder);
  return settings;
}

}  // namespace warpsim::session
