// Compiled for each stand-in, so that programs can link and look up every function of NVIDIA's library.
#include "frontend/host/loader/refusals.h"

// The auditor points each name elsewhere, so this runs only in a process that has none.
extern "C" int warpsim_placeholder() { return __warpsimRefuseUnaudited(); }

// They are weak, so that the functions of cudart/versioned.cpp take their place.
#define WARPSIM_PLACEHOLDER(name) \
  extern "C" [[gnu::weak, gnu::alias("warpsim_placeholder"), gnu::visibility("default")]] int name();
#include "placeholders.inc"
