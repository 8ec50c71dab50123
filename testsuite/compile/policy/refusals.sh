# shellcheck shell=bash source=testsuite/compile/policy/parts/yardstick.sh
# Each ground on which a forced scheme or width is refused gives a warning at
# the region's line, and no other region gets one.
. "$TOP/testsuite/compile/policy/parts/yardstick.sh"

source=$TOP/testsuite/compile/policy/parts/refusals.c
heddle-gcc -fopenmp -O2 -c "$source"
objcopy --dump-section .heddle.ir=units refusals.o

# A comment of "FLAGS: reason" stands for the region that follows it.
for flags in scheme={serial,if-master,busy-wait,split,dynamic} \
  width=64 scheme={serial,split},width=64; do
  IFS=, read -r -a options <<<"-fheddle-${flags/,/,-fheddle-}"
  awk -v flags="$flags" -F ': ' '
    /^ *\/\/ .*: / && index($1 " ", " " flags " ") { reasons[++count] = $2 }
    /pragma omp target/ { for (; count; count--) print NR, reasons[count] }
  ' "$source" | sort >expected
  lower --output=. "${options[@]}" units 2>&1 |
    sed -nE "s/.*refusals.c:([0-9]+)[0-9:]* warning: ${options[-1]} does not apply here:/\1/p" |
    sort >found
  diff -u expected found || fail "under $flags"
done
