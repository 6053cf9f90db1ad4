// Everything of this name is declared in one place.
#pragma once

#include "cuda_runtime.h"
