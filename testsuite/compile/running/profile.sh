# heddle profile: the table, repeated copies and the timeline.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

source='a "quoted" é.c'
cat >"$source" <<'END'
#include <stdio.h>
#include <stdlib.h>
double kept[50000], large[25000], small[100];
int main(int count, char **arguments) {
#pragma omp target enter data map(to : kept)
  for (int step = 0; step < 5; step++) {
#pragma omp target teams distribute parallel for map(large) map(to : small)
    for (int i = 0; i < 1000; i++)
      large[i] += kept[i] + small[i % 100];
  }
#pragma omp target update from(kept[:1000]) nowait
#pragma omp taskwait
  puts(arguments[1]);
  fflush(stdout);
  if (count > 2)
    abort();
  return 3;
}
END
heddle-gcc -O2 -g -fopenmp -foffload=nvptx,emulator -foffload-options=-march=sm_90 \
  "$source" -o steps
export HEDDLE_DEVICE=emulator

refuses '^two  words$' heddle profile ./steps 'two  words'
heddle profile ./steps words >report || [[ $? == 3 ]]
prints 'é.c:7 +5 +[0-9.]+ [mun]s +flat +[0-9]+ +[0-9]+ +- +1.00 MB +1.00 MB ' cat report
prints 'é.c:5( +-){6} +400 kB +- ' cat report
prints 'é.c:11( +-){7} +8.00 kB ' cat report
prints '200 kB at 0x.*: 5 times to the device and 5 back, 2.00 MB in all.*é.c:7$' cat report
prints '800 B at 0x.*: 5 times to the device and 0 back' cat report
[[ $(grep -c 'times to the device' report) == 2 ]]
python3 - <<'END'
import json
events = json.load(open("steps.timeline.json", encoding="utf-8"))["traceEvents"]
kernels = [event for event in events if event["cat"] == "kernel"]
assert [event["name"] for event in kernels] == ['a "quoted" é.c:7'] * 5
assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(kernels, kernels[1:]))
assert sum(event["args"].get("bytes", 0) for event in events) == 2412000
END

# Every process counts, and one that crashes too.
prints 'é.c:7 +10 ' heddle profile -o both.json sh -c './steps a; ./steps b c; :'
[[ -s both.json ]]
HEDDLE_DEVICE=gpu LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts \
  refuses 'é.c:7 +5 +1.25 ms +flat +[0-9]+ +[0-9]+ +24 ' heddle profile ./steps a
prints 'true ran no region on a device' heddle profile true
refuses 'cannot run steps.*write ./steps' heddle profile steps
refuses 'cannot write nowhere/t.json' heddle profile -o nowhere/t.json ./steps
refuses 'usage: heddle profile' heddle profile
heddle-gcc -O2 -fopenmp -fheddle-check "$source" -o checked
refuses 'é.c:7 +5 .* 1.00 MB +1.00 MB ' heddle profile ./checked a
has_no_temporaries

# CUDA's tools find the lines in the cubin.
prints 'nv_debug_line_sass' strings steps
