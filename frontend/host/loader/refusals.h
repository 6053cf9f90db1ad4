#pragma once

// How the stand-ins and the auditor have the runtime tell warpsim of something unsupported. Each ends the process.
extern "C" {
[[gnu::visibility("default")]] int __warpsimRefuseFunction(const char* name);
/// For a version that we have no stand-in for, such as `libcudart.so.11`.
[[gnu::visibility("default")]] int __warpsimRefuseLibrary(const char* name);
/// For a process that has found a stand-in without the auditor.
[[gnu::visibility("default")]] int __warpsimRefuseUnaudited();
}
