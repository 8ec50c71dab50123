# The image survives each way of linking.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
heddle-gcc -fopenmp -fPIC -ffunction-sections -fdata-sections -c main.c
for flag in -s -no-pie -rdynamic -Wl,--gc-sections "-fuse-ld=$GOLD"; do
  is_silent heddle-gcc -fopenmp -foffload=emulator "$flag" main.o -o main
  offloads ./main
done

is_silent heddle-gcc -O2 -flto -fopenmp -foffload=emulator main.c -o optimised
offloads ./optimised

is_silent heddle-gcc -r main.o -o partial.o
is_silent heddle-gcc -foffload=emulator partial.o -o without-fopenmp
offloads ./without-fopenmp

is_silent heddle-gcc -fopenmp -foffload=emulator -shared main.o -o libmain.so
link_plainly -L. -lmain -Wl,-rpath,"$PWD" -o from-library
offloads ./from-library
for flag in -fuse-ld={bfd,mold} -foffload=disable; do
  is_silent heddle-gcc "$flag" -L. -lmain -Wl,-rpath,"$PWD" -o from-library
  offloads ./from-library
done

LD_RUN_PATH=/site/lib heddle-gcc -fopenmp main.o -o main
# conda's GCC gives an -rpath of its own, and the variable then has no effect.
[[ $(gcc -print-sysroot) ]] || prints 'RUNPATH.*/lib/heddle:/site/lib' readelf -d main

heddle-gcc -fopenmp main.o -Wl,--dependency-file=main.d -o main
[[ $(head -n 1 main.d) == main:* && $(<main.d) != *.heddle-* ]]

for input in main.c main.o; do
  is_silent heddle-gcc -fopenmp -foffload=disable $input -o disabled
  prints 'on the host' ./disabled
  [[ $(readelf -d disabled) != *libheddle* ]]
done

refuses 'cannot be linked with -static.*-foffload=disable' \
  heddle-gcc -fopenmp -static main.o -o static
[[ ! -e static ]]

gcc -fopenmp -foffload=disable -c main.c -o stock.o
prints 'regions that Heddle did not compile' heddle-gcc -fopenmp stock.o
has_no_temporaries
