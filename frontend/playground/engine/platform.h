#pragma once

// Comes before every file that is compiled to WebAssembly, and makes Emscripten's C++ library behave as g++'s does.
// The rest of what differs is in platform.cpp.

#ifdef __wasm__
#include <version>
// The iterators of arrays and string views are then pointers.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace std {

/// This library reads only integers.
inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  string text(first, last);
  text.resize(min(text.find_first_of("xX"), text.size()));  // strtod would read hexadecimal numbers too.
  char* end = nullptr;
  errno = 0;
  const double read = strtod(text.c_str(), &end);
  const char* const stop = first + (end - text.c_str());
  if (stop == first) return {first, errc::invalid_argument};
  if (errno == ERANGE && (read == 0 || isinf(read))) return {stop, errc::result_out_of_range};
  value = read;
  return {stop, errc{}};
}

}  // namespace std
#endif
