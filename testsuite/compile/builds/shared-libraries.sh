# Device code uses the functions and variables of other shared libraries.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

parts=$TOP/testsuite/compile/builds/parts/libraries
build() { is_silent make -s -f "$parts/Makefile" "$@"; }

build
for program in *.test; do
  offloads "./$program"
done

# Without pointers to functions, each image keeps its own regions.
mkdir apart debugged checked specialised divided gpu
(cd apart && build objects.test FLAGS='-O2 -DWITHOUT_SHAPES' && offloads ./objects.test)
(cd debugged && build modules.test FLAGS='-O0 -g' OFFLOAD=nvptx,emulator &&
  offloads ./modules.test)
(cd checked && build hooks.test FLAGS='-O2 -fheddle-check' && offloads ./hooks.test)
(cd specialised && build chain.test FLAGS='-O2 -fheddle-jit' &&
  XDG_CACHE_HOME=$PWD HEDDLE_JIT_LAUNCHES=1 prints ' jit=' env HEDDLE_DEVICE=emulator \
    HEDDLE_TRACE=1 ./chain.test)
(cd divided && build chain.test objects.test FLAGS='-O2 -fheddle-partition=max' &&
  offloads ./chain.test && offloads ./objects.test)

# An imported function is inlined, and its variables are in global memory.
cd gpu
build chain.test FLAGS='-O2 -save-temps' OFFLOAD=nvptx
grep -q 'ld.const.*heddle_bindings' chain.test.ptx
grep -q 'st.global' libmiddle.so.ptx
if grep -E '\.func.*device_(top|middle|scale)' chain.test.ptx; then
  fail 'a call is left'
fi
has_no_temporaries
