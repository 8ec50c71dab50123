# shellcheck shell=bash
. "$TOP/testsuite/harness/scenario.sh"

# read_kernel NAME: leaves a yardstick program's neutral IR in NAME.units.
read_kernel() {
  heddle-gcc -fopenmp -O2 -c "$TOP/bench/yardstick/$1.c"
  objcopy --dump-section ".heddle.ir=$1.units" "$1.o"
}

lower() {
  "$BUILD/lib/heddle/heddle-lower" --runtime="$BUILD/lib/heddle" "$@"
}
