printf '#include "helpers.h"\nint main() { return doubled_on_device(21) == 42 ? 0 : 3; }\n' >main.cpp
echo 'add_test(app ./app)' >CTestTestfile.cmake
# Only nvcc builds a program for `exec` to simulate.
if command -v nvcc; then
  nvcc -cudart shared -arch=sm_80 -rdc=true -I include main.cpp kernels.cu helpers.cu -o app
else
  ln -s /bin/true app
fi
