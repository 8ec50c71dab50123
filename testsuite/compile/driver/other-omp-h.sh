# A compiler that searches its environment's headers first, as conda's does,
# still gets its own omp.h.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

mkdir -p environment/{bin,include}
echo '#error this is not for libgomp' >environment/include/omp.h
printf '#!/bin/sh\nexec %q "$@" -isystem %q\n' "$(command -v "${HEDDLE_GCC:-gcc}")" \
  "$PWD/environment/include" >environment/bin/gcc
chmod +x environment/bin/gcc
export HEDDLE_GCC=$PWD/environment/bin/gcc

write_program main.c
refuses 'not for libgomp' "$HEDDLE_GCC" -fopenmp -c main.c
is_silent heddle-gcc -fopenmp -foffload=emulator -Wall -pedantic main.c
offloads ./a.out
is_silent heddle-gcc -fopenmp -isystem environment/include -c main.c
