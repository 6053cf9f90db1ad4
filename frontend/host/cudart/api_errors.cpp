// The names of errors.
#include <algorithm>

#include "frontend/host/cudart/call.h"

namespace {

struct ErrorText {
  cudaError_t error;
  const char *name, *text;
};

constexpr std::array error_texts{
#define WARPSIM_ERROR(name, value, text) ErrorText{name, #name, text},
#include <warpsim/errors.def>
#undef WARPSIM_ERROR
};

ErrorText text_of(cudaError_t error) {
  if (error != cudaSuccess) warpsim::host::note_error_read();
  const auto* const at = std::ranges::find(error_texts, error, &ErrorText::error);
  return at != error_texts.end() ? *at : ErrorText{error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).text; }
