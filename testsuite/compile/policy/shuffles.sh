# shellcheck shell=bash
# Reductions go by shuffles, with no lock or floating-point atomic, and under
# if-master nothing of the runtime is left as a call.
. "$TOP/testsuite/harness/scenario.sh"

for name in dot prop1_nested spmv_simd; do
  heddle-gcc -fopenmp -O2 -save-temps -fheddle-scheme=if-master \
    "$TOP/bench/yardstick/$name.c" -o "$name" -lm
  grep -q 'shfl\.sync' "$name.ptx" || fail "$name has no shuffle"
  ! grep -E '^\s*call|\.local|(atom|red)\..*(cas|exch|f32|f64)' "$name.ptx" ||
    fail "$name has a call, a stack or an atomic merge"
done
