// The product of two ints is an int, whatever it is stored in.
//
// $ warpsim run overflow.cu --kernel faulty --block 1 --arg 'area=i64[1]' --arg side=50000 --check all,source
//   error[overflow]
// $ warpsim run overflow.cu --kernel repaired --block 1 --arg 'area=i64[1]' --arg side=50000 --check all,source
//   warpsim: no findings

__global__ void faulty(long long* area, int side) {
  *area = side * side;
}

__global__ void repaired(long long* area, int side) {
  *area = static_cast<long long>(side) * side;
}
