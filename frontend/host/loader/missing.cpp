// Defining them lets a program start that has such calls but does not make them.
#include "frontend/host/loader/refusals.h"

#define WARPSIM_MISSING(name) \
  extern "C" [[gnu::visibility("default")]] int name() { return __warpsimRefuseFunction(#name); }
#include "missing_functions.inc"
