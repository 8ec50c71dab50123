# The host runs ahead of the device only where no program could tell.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

parts=$TOP/testsuite/compile/running/parts
export LD_LIBRARY_PATH=$BUILD/testsuite/unit/parts HEDDLE_DEVICE=gpu
compile=(heddle-g++ -fopenmp -I"$TOP/testsuite")
"${compile[@]}" -O0 -c "$parts/ahead-elsewhere.cc"
"${compile[@]}" -O2 ahead-elsewhere.o "$parts/ahead.cc" \
  "$LD_LIBRARY_PATH/libcuda.so.1" -o ahead
is_silent ./ahead
refuses 'waits_of\(plain_loop\) is 40' env HEDDLE_ALWAYS_WAIT=1 ./ahead

# Across files, of which some have no region. A function is known for a relay
# once it has run.
for lto in -fno-lto '-flto=1 -flto-partition=max -fno-inline'; do
  read -ra flags <<<"$lto"
  "${compile[@]}" -O2 "${flags[@]}" ahead-elsewhere.o \
    "$parts"/relay-{loop,middle,step}.cc "$LD_LIBRARY_PATH/libcuda.so.1" -o relays
  is_silent ./relays
done

# Files with no region still need nothing of Heddle's.
echo 'void step(void); int main(void) { step(); step(); }' >caller.c
echo 'void leaf(void); void step(void) { leaf(); leaf(); }' >middle.c
echo 'void leaf(void) {}' >leaf.c
heddle-gcc -fopenmp -O2 -c caller.c middle.c leaf.c
gcc caller.o middle.o leaf.o -o plain
is_silent ./plain

# A fault comes to light late, so each region that may be the cause is named.
cat >two.c <<'END'
int main(void) {
  static int cell;
#pragma omp target data map(cell)
  for (int i = 0; i < 100; i++) {
#pragma omp target map(cell)
    cell++;
#pragma omp target map(cell)
    cell *= 2;
  }
}
END
heddle-gcc -fopenmp -O2 two.c -o two
export STAND_IN_CUDA_FAIL=kernel:700:2
refuses 'two.c:5: ' ./two
refuses 'two.c:7: .*HEDDLE_ALWAYS_WAIT' ./two
refuses 'two.c:7: error' env HEDDLE_ALWAYS_WAIT=1 ./two

heddle-gcc -fopenmp -O2 -c two.c
heddle-gcc -fopenmp -foffload=disable two.o -o on-host
is_silent ./on-host
