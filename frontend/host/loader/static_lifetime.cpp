// Programs launch kernels from their exit handlers and from the destructors of their globals. By then the simulator's
// own static tables, which are made at first use, would have been destroyed. So the linker sends this library's
// requests to destroy an object at exit here (see CMakeLists.txt), and its objects live as long as the process.

extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
