/* Device options given when compiling are stored whole. */
// STAGE: compile
// FLAGS: -fheddle-scheme=Serial -fheddle-width=32 -fopt-info-omp
// FLAGS: -foffload-options=-misa=sm_90
// IR: ="-fheddle-scheme=serial -fheddle-width=32 -fopt-info-omp -foffload=emulator -march=sm_90"
void clear(int *x) {
#pragma omp target map(from : x[0])
  x[0] = 0;
}
