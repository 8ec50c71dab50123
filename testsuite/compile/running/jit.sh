# -fheddle-jit's cache, its limits, and what happens without it or LLVM.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >steps.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#pragma omp declare target
int offset = 1;
#pragma omp end declare target
int main(int count, char **arguments) {
  int divisor = atoi(arguments[1]), total = 0;
  for (int step = 0; step < 100; step++)
#pragma omp target map(total)
    total += (step + offset) / divisor;
  printf("total %d\n", total);
}
END
heddle-gcc -O2 -fopenmp -fheddle-jit -c steps.c
heddle-gcc -fopenmp -foffload=nvptx,emulator steps.o -o steps
export HEDDLE_DEVICE=emulator HEDDLE_TRACE=1 HOME="$PWD/a hôme"
unset XDG_CACHE_HOME HEDDLE_CACHE_DIR
cache=$HOME/.cache/heddle

# runs COMPILATIONS SPECIALISED_LAUNCHES [DIVISOR TOTAL]
runs() {
  ./steps "${3:-7}" >output 2>trace
  [[ $(<output) == "total ${4:-679}" &&
    $(grep -c 'jit: compiled' trace) == "$1" &&
    $(grep -c ' jit=1$' trace) == "$2" ]] ||
    fail "not $1 and $2: $(cat output && uniq -c trace)"
}

HEDDLE_LLC=/nowhere/llc runs 0 0
[[ $(grep -c 'running the built-in kernels.*LLVM' trace) == 1 ]]
HEDDLE_JIT_LAUNCHES=0 runs 0 0

# The step is given up at its fifth value, and four launches follow.
runs 1 93
entry=$(echo "$cache"/*)
[[ $(stat -c %a "$cache" "$entry") == $'700\n600' ]]
HEDDLE_LLC=/nowhere/llc runs 0 93
prints 'steps.c:9: jit: read from the cache' cat trace
cp "$entry" whole

printf X | dd of="$entry" bs=1 seek=3000 conv=notrunc status=none
runs 1 93
cmp whole "$entry"
truncate -s 20 "$entry"
runs 1 93
sed -i '1s/kernel 1/kernel 2/' "$entry"
runs 1 93

# A sound entry under another's name is not taken for it.
runs 1 93 9 517
for other in "$cache"/*; do cp whole "$other"; done
runs 1 93 9 517

chmod 777 "$cache"
runs 1 93
prints 'not keeping kernels.*HEDDLE_CACHE_DIR' cat trace
chmod 700 "$cache"

# For a GPU, the division is gone from the PTX.
HEDDLE_DEVICE=gpu HEDDLE_CACHE_DIR=gpu LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts \
  prints 'device=gpu0 .* jit=1' ./steps 7
tr '\0' '\n' <"$(echo gpu/*)" | sed -n '/^\.version/,$p' >kernel.ptx
prints 'mul\.(hi|wide)' cat kernel.ptx
! grep -E 'div\.s' kernel.ptx || fail 'it still divides'
"$(heddle which ptxas)" -arch=sm_90 kernel.ptx -o kernel.cubin
has_no_temporaries
