# A CUDA error ends the program with its cause and cure, also where libgomp
# holds its lock, and keeps the output so far.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >errors.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
  size_t size = atol(arguments[1]);
  char *bytes = calloc(size, 1);
  puts("started");
#pragma omp parallel num_threads(3)
#pragma omp target map(bytes[:size])
  bytes[0] = 1;
}
END
heddle-gcc -fopenmp errors.c -o errors
export LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts

# fails_in CALL:ERROR PATTERN [BYTES]
fails_in() {
  local status=0
  STAND_IN_CUDA_FAIL=$1 timeout 20 ./errors "${3:-100000}" >output 2>messages ||
    status=$?
  [[ $status == 1 && $(<output) == started && $(wc -l <messages) == 1 ]] ||
    fail "$1 gave status $status: $(cat output messages)"
  prints "$2" cat messages
}

fails_in kernel:700 "^heddle: errors.c:8: error: gpu0: .*the driver's words.* is mapped"
fails_in cuLaunchKernel:701 'errors.c:8: .*cannot launch the region.*thread_limit'
fails_in cuDevicePrimaryCtxRetain:46 'cannot open the GPU.*OMP_DEFAULT_DEVICE'
fails_in cuModuleLoadDataEx:222 'cannot load the device code.*update the NVIDIA driver'
fails_in cuMemcpyHtoDAsync_v2:999 'cannot copy to the GPU.*nvidia-smi'
fails_in cuMemcpyDtoHAsync_v2:1 'cannot copy from the GPU'
fails_in none 'gpu0 has no room for [0-9]+ more bytes' 100000000

# A region has stopped the program, but the driver says that it is still busy.
cat >stopped.c <<'END'
#include "image.h"
#include <stdlib.h>
struct heddle_device heddle_device;
int main(void) {
#pragma omp target enter data map(alloc : heddle_device)
  *heddle_device.stop = (struct heddle_stop){HEDDLE_STOP_ERROR, 1, "its words"};
#pragma omp target
#pragma omp critical
  abort();
}
END
heddle-gcc -fopenmp -rdynamic -I"$TOP/include" stopped.c -o stopped
STAND_IN_CUDA_FAIL=cuStreamQuery:600 \
  refuses 'stopped.c:7: error: its words' timeout 20 ./stopped
