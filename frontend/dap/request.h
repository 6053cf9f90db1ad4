#pragma once

#include <nlohmann/json.hpp>

#include "frontend/dap/framing.h"

namespace warpsim::dap {

using Json = nlohmann::json;

/// A request whose `seq` and `command` are sound, or else what is wrong with it.
struct Request {
  static Request of(const Framing::Frame& frame);

  /// With no error, it says that all went well.
  Json response(const std::string& error = {}, Json body = Json::object()) const;

  std::int64_t seq = 0;
  std::string command{}, problem{};
  Json arguments = Json::object();
};

}  // namespace warpsim::dap
