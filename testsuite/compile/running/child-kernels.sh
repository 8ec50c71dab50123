# A program that launches kernels from the device carries CUDA's library for it.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >rows.c <<'END'
static int cells[4][40000];
int main(void) {
#pragma omp target teams distribute
  for (int row = 0; row < 4; row++)
#pragma omp parallel for
    for (int i = 0; i < 10000 * (row + 1); i++)
      cells[row][i] = row + i;
  __builtin_printf("corner %d\n", cells[3][39999]);
}
END
heddle-gcc -fopenmp -O2 -foffload=nvptx,emulator -fheddle-scheme=dynamic rows.c -o rows
export HEDDLE_TRACE=1
prints 'corner 40002' env HEDDLE_DEVICE=emulator ./rows
prints 'child kernel: depth=' env HEDDLE_DEVICE=emulator ./rows
export LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts
prints 'device=gpu0 scheme=dynamic' ./rows
refuses 'cannot load the device code' env STAND_IN_CUDA_FAIL=cuLinkComplete:209 ./rows
