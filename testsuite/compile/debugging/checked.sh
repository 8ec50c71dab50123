# What -fheddle-check reports.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"
# shellcheck source=testsuite/compile/debugging/parts/faults.sh
. "$TOP/testsuite/compile/debugging/parts/faults.sh"

# The object remembers the flag, which overrides the target and the scheme.
heddle-gcc -fopenmp -O2 -fheddle-check -c "$parts/checked.c"
heddle-gcc -fopenmp -fheddle-scheme=serial checked.o -o checked
is_silent env -u HEDDLE_DEVICE ./checked right

past="is out of bounds: it ends"
reports checked.c past "a read through 'a' $past 8 bytes past .* section of 512"
reports checked.c before "a write through 'p' .* 16 bytes before .* of 64 bytes"
reports checked.c entered "a write through 'p' $past 1 byte past .* of 200 bytes"
reports checked.c global "a write of 'table' $past 8 bytes past .* of 256 bytes"
reports checked.c allocated "a write $past 4 bytes past .* allocation of 12"

never="uses device memory that was never written"
reports checked.c unwritten "a read through 'a' $never"
reports checked.c reduced "a read through 'sum' $never"
reports checked.c copied "a read through 'second' $never"

reports checked.c neighbours "data race: a read through 'a'" "the other write"
reports checked.c teams "data race: .* of team 1" "the other write, .* of team 0"
reports checked.c iterations "data race between iterations" "the other write"
reports checked.c scratch "data race: a write, by thread 1" "the other"
reports checked.c nowait "data race: .* by thread 3" "the other write, by thread 0"
reports checked.c two_locks "data race: a write through 'total'" "the other write"
reports checked.c relaxed "data race: a read through 'a'" "the other write"

build heddle-gfortran arrays.f90 -fheddle-check
reports arrays.f90 past "a read through 'field' $past 4 bytes past"
reports arrays.f90 unwritten "a read through 'next' $never"
reports arrays.f90 race "data race: .* through 'field'" "the other"
