# An installed tree works after it is moved, and so do its programs.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

make -s -C "$BUILD" install DESTDIR="$PWD/staged"
prefix=$(make -s -C "$BUILD" print-exec_prefix)
cp -a "staged$prefix" 'moved tree'
make -s -C "$BUILD" uninstall DESTDIR="$PWD/staged"
[[ ! $(find staged ! -type d) ]]

eval "$('moved tree/bin/heddle' env)"
is_silent gcc -O2 -fopenmp -foffload=nvptx,emulator "$TOP/examples/nbody.c" -o nbody -lm
prints 'moved tree/lib/heddle/libheddle' ldd nbody
offloads ./nbody 100

# On another machine, the program needs only the run-time library beside it.
mkdir node
cp "$(heddle which libgomp-plugin)" node
rm -r 'moved tree'
LD_LIBRARY_PATH=$PWD/node prints '/node/libheddle' ldd nbody
LD_LIBRARY_PATH=$PWD/node offloads ./nbody 100
