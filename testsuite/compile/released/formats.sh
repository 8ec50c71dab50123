# What earlier releases made still links and runs.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

gives_the_old_answers() {
  HEDDLE_DEVICE=emulator "$1" | diff - "$release/expected"
}

release=$TOP/testsuite/compile/released/parts/0.1.0
LD_LIBRARY_PATH=$BUILD/lib/heddle gives_the_old_answers "$release/program"

is_silent heddle-gcc -fopenmp -foffload=nvptx,emulator \
  -foffload-options=-march=sm_80 "$release"/{main.o,libparts.a} -lm -o relinked
gives_the_old_answers ./relinked

# Old device code calls new.
heddle-g++ -O2 -fopenmp -fno-exceptions -c "$release/norm.cc"
heddle-gcc -fopenmp -foffload=emulator "$release/main.o" norm.o "$release/libparts.a" -lm -o mixed
gives_the_old_answers ./mixed

release=$TOP/testsuite/compile/released/parts/0.2.0
HEDDLE_CACHE_DIR=cache HEDDLE_TRACE=1 LD_LIBRARY_PATH=$BUILD/lib/heddle \
  gives_the_old_answers "$release/program" 2>trace
prints ' jit=1$' cat trace
is_silent heddle-gcc -fopenmp -foffload=emulator "$release"/*.o -o relinked
gives_the_old_answers ./relinked
