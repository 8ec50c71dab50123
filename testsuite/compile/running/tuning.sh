# Tuning while a program runs, its cache, "heddle tune" and tuning files.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >rows.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static float a[64][96], sums[64];
int main(int count, char **arguments) {
  int length = 94 + count;
  for (int step = 0; step < atoi(arguments[1]); step++) {
#pragma omp target teams distribute
    for (int j = 0; j < 64; j++) {
      int hits = 0;
#pragma omp parallel for reduction(+ : hits)
      for (int i = 0; i < length; i++)
        hits += (a[j][i] += 0.1f * (i + j)) > step;
      sums[j] = sums[j] * 0.9f + hits;
    }
  }
  printf("%a\n", sums[7]);
}
END
compile=(heddle-gcc -O2 -fopenmp -foffload=emulator)
"${compile[@]}" rows.c -o rows
export HEDDLE_CACHE_DIR=$PWD/cache

# The emulator is tuned only on request, and no result changes.
HEDDLE_TRACE=1 ./rows 400 2>trace >untuned
if grep tuning: trace; then fail "tuned unasked"; fi
HEDDLE_TUNE=1 HEDDLE_TRACE=1 ./rows 400 2>trace | cmp - untuned
prints 'rows.c:7: tuning: plan=.* took .* us against .*, and is' cat trace
prints '^  rows.c:7: tried plan=.*: .* against' \
  env HEDDLE_TUNE=1 HEDDLE_CACHE_DIR="$PWD/other" heddle profile ./rows 200
HEDDLE_TUNE=' Random' ./rows 400 | cmp - untuned
refuses "HEDDLE_TUNE is 'thorough'; set it to" env HEDDLE_TUNE=thorough ./rows 1

# Later runs go on from there, side by side too, until nothing is left to try.
for _ in 1 2 3 4; do HEDDLE_TUNE=1 ./rows 400 | cmp - untuned & done
wait
for _ in {1..10}; do
  HEDDLE_TUNE=1 HEDDLE_TRACE=1 ./rows 400 2>trace | cmp - untuned
  grep -q tuning: trace || break
done
if grep tuning: trace; then fail "the search never ends"; fi

# A cache that is damaged, or cannot be written, is only no cache.
for entry in cache/*; do
  [[ ! -f $entry ]] || printf x | dd of="$entry" bs=1 seek=150 conv=notrunc status=none
done
HEDDLE_TUNE=1 ./rows 400 2>&1 | cmp - untuned
HEDDLE_TUNE=1 HEDDLE_CACHE_DIR=/dev/null/none ./rows 400 2>&1 | cmp - untuned

# On a GPU, ptxas makes copies of a kernel with fewer registers.
for partition in one max; do
  heddle-gcc -O2 -fopenmp -fheddle-partition=$partition rows.c -o on-gpu
  prints 'rows.c:7: device=gpu0 .* registers=(96|80)' \
    env HEDDLE_TUNE=random HEDDLE_DEVICE=gpu HEDDLE_TRACE=1 STAND_IN_CUDA_HEAVY=1 \
    LD_LIBRARY_PATH="$BUILD/testsuite/unit/parts" ./on-gpu 10
done

# A region that runs once is tuned over several runs.
heddle tune ./rows 1 >report 2>progress
prints 'after run 3,' cat progress
prints '^rows.c:7: .* is the best, at ' cat report
prints '^heddle tuning 1$' cat rows.tuning
refuses 'false has ended with status 1, so false.tuning is not written' heddle tune false
refuses 'usage: heddle tune' heddle tune
has_no_temporaries

# Which candidate has won depends on the clock, so the test names its own.
entry=$(grep -o '^code=[0-9a-f]* sizes=[0-9a-f]*' rows.tuning)
file='My tuning é.txt'
printf '\xef\xbb\xbfHeddle Tuning 1\r\n\r\n%s  PLAN=2 width=128 # mine\r\n' "$entry" >"$file"
is_silent "${compile[@]}" rows.c -fheddle-tuning="$file" -o tuned
prints 'scheme=if-master width=128 ' env HEDDLE_TRACE=1 ./tuned 1
./tuned 400 | cmp - untuned

# An entry belongs to the region's code, and not to its line.
(echo && cat rows.c) >moved.c
is_silent "${compile[@]}" moved.c -fheddle-tuning="$file" -o moved
sed 's/0.9f/0.9f * sums[0]/' rows.c >changed.c
prints "$file:3: no region has this code any more" \
  "${compile[@]}" changed.c -fheddle-tuning="$file" -o changed
offloads ./changed 1

printf 'heddle tuning 1\n%s width=wide\n%s plan=60000 width=3\n' "$entry" "$entry" >damaged
prints 'damaged:2: this entry is damaged' "${compile[@]}" rows.c -fheddle-tuning=damaged -o tuned
./tuned 400 | cmp - untuned
echo 'heddle tuning 2' >newer
refuses 'newer is a tuning file of version 2' "${compile[@]}" rows.c -fheddle-tuning=newer
refuses 'rows.c is not a tuning file' "${compile[@]}" rows.c -fheddle-tuning=rows.c
refuses 'cannot read the tuning file none' "${compile[@]}" rows.c -fheddle-tuning=none
