# Device code that is damaged, or from a later Heddle, stops the link.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
heddle-gcc -fopenmp -c main.c
objcopy --dump-section .heddle.ir=units main.o

# refuses_after PATTERN FILTER...
refuses_after() {
  "${@:2}" <units >damaged
  objcopy --update-section .heddle.ir=damaged main.o damaged.o
  refuses "$1" heddle-gcc -fopenmp damaged.o
  [[ ! -e a.out ]]
}
refuses_after 'of main.c is corrupt; compile it again' sed '0,/store i32/s//store i16/'
refuses_after 'of main.c is corrupt' sed '1s/^;/:/'
refuses_after 'of main.c has format 2, .* upgrade Heddle' sed '1s/ir 1/ir 2/'
refuses_after 'is truncated' head -c 400
refuses_after 'holds no device code' tr -c '\0' '\0'
# Heddle 0.1.0 wrote no checksum.
refuses_after 'of main.c cannot be read' sed '1s/ [0-9]*$//; s/^define/refine/'
has_no_temporaries

events=$TOP/testsuite/compile/released/parts/0.2.0/events
profile_of() {
  # shellcheck disable=SC2016
  heddle profile sh -c '"$@" >>"$HEDDLE_PROFILE_EVENTS"' - "$@" "$events"
}
prints 'steps.c:[0-9]+ +5 ' profile_of cat
prints 'steps.c:[0-9]+ +[1-4] ' profile_of head -c 1000
refuses 'profile has format 2, and not 1' profile_of sed '1s/^\x01/\x02/'
refuses 'profile is damaged' profile_of sed 's/emulator0\x00*/emulator0.......\x00/'
