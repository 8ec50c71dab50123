# "heddle doctor" names what is wrong, and its cure.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

# A driver of the given version, which can only name its GPU.
install_driver() {
  gcc -shared -fPIC -DVERSION="$1" -x c - -o libcuda.so.1 <<'END'
#include <string.h>
int cuDriverGetVersion(int *version) { *version = VERSION; return 0; }
int cuInit(unsigned flags) { return 0; }
int cuDeviceGet(int *gpu, int number) { return *gpu = number; }
int cuDeviceGetName(char *name, int size, int gpu) { return !strcpy(name, "a toy"); }
END
}

export LD_LIBRARY_PATH=$PWD
install_driver 10020
heddle doctor >report
prints '^ok +Fortran +GCC [0-9]' cat report
prints '^ok +emulator +a kernel gave the right answer' cat report
prints '^note +driver .*older than CUDA 11.3; update' cat report
prints 'runs only on the emulator' cat report

install_driver 13000
heddle doctor >report && fail 'it found no problem'
prints '^ +gpu0 is a toy$' cat report
prints '^PROBLEM GPU .*NVIDIA driver' cat report

install_driver 10020
HEDDLE_DEVICE=GPU HEDDLE_LLC=echo HEDDLE_LIBGOMP=/bin/sh heddle doctor >report &&
  fail 'it found no problem'
prints '^PROBLEM LLVM .*apt install llvm-22' cat report
prints '^PROBLEM libgomp +HEDDLE_LIBGOMP is' cat report
prints '^PROBLEM driver' cat report
prints '^3 problems' cat report
HEDDLE_GCC=gcc-10 refuses '^PROBLEM C +cannot find gcc-10; install' heddle doctor
has_no_temporaries
