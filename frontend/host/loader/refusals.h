#pragma once

// How the stub libraries have the runtime tell warpsim of something unsupported. Both end the process.
extern "C" {
[[gnu::visibility("default")]] int __warpsimRefuseFunction(const char* name);
[[gnu::visibility("default")]] int __warpsimRefuseDriver();
}
