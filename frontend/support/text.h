#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "sim/launch.h"

namespace warpsim::support {

/// Replaces control characters other than tab, direction overrides and invalid UTF-8 with visible stand-ins.
std::string terminal_safe(std::string_view text);
/// As terminal_safe, but line feeds stay.
std::string terminal_safe_lines(std::string_view text);
/// One word of a shell command, quoted if need be.
std::string shell_word(std::string_view text);

/// `1 block`, `1,024 blocks`.
std::string counted(std::uint64_t count, std::string_view noun);
/// `1,024`
std::string grouped(std::uint64_t number);
/// `(1,0,0)`
std::string coordinates(sim::Dim3 at);
/// `0-3, 8, 10`
std::string lane_ranges(sim::LaneMask lanes);
/// `lane 3`, `lanes 0-15`.
std::string lanes_named(sim::LaneMask lanes);

/// Decimal, or hexadecimal after `0x`, with nothing but spaces around it. The error is as from std::from_chars.
std::errc read_number(std::string_view text, std::uint64_t& number);

std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Empty parts are kept.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string_view trim_end(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::string lower_case(std::string_view text);
/// A path from any system, without its folders.
std::string_view base_name(std::string_view path);
/// In lower case, with its dot.
std::string extension_of(std::string_view path);

}  // namespace warpsim::support
