# What the emulator reports with no flag, and without -g.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"
# shellcheck source=testsuite/compile/debugging/parts/faults.sh
. "$TOP/testsuite/compile/debugging/parts/faults.sh"

build heddle-gcc pointers.c -O2
is_silent ./pointers right
host="uses a pointer to the host's"
reports pointers.c heap "a write through 'v.data' $host heap"
reports pointers.c stack "a write through 'v.data' $host stack"
reports pointers.c statics "a write through 'v.data' $host static memory"
reports pointers.c null "a write through 'v.data' uses a null pointer"
reports pointers.c wild "a write through 'v.data' uses a wild pointer"
reports pointers.c hoisted "a read through 'scale' $host"
reports pointers.c atomic "a write through 'total' $host"
reports pointers.c copy "a read through 'v.data' $host"
reports pointers.c library "a read.* $host"
reports pointers.c call "a call through 'v.function' .* host function that has no device version"
reports pointers.c far "an access is outside all device memory"
reports pointers.c divide "arithmetic fault"
reports pointers.c skipped "divergent barrier: thread [3-7] never reaches it"
reports pointers.c crossed "divergent barrier" "thread 1 waits at this other"
export HEDDLE_SPIN_SECONDS=1
reports pointers.c lock ".*deadlock"
reports pointers.c flag "deadlock"

build heddle-gfortran descriptor.f90
reports descriptor.f90 component "a read through 'grid%weights' $host heap"
